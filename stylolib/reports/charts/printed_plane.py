"""A plane on paper, where nothing is named on hover: every point has its name, or a number and a line in a key."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from stylolib.reports.charts.key import QUESTIONED, shortened
from stylolib.reports.charts.labels import Place, text_width
from stylolib.reports.charts.plane import Pixels

FONT_SIZE, LINE, LONGEST_NAME = 9, 11, 32
# Names on longer leaders are harder to follow than numbers with a key.
NAME_REACH, REACH = 45, 220
# The default size suits this many points, and grows with more, and then by these factors until every label has room.
ROOMY, GROWTH = 200, (1, 1.3, 1.7, 2.2)
# Retries are not worth their time while no more than this share of the labels has room.
RETRIES, HOPELESS = 4, 0.7
AXIS_HEIGHT, GUTTER, BOLD = 52, 8, 1.1
Spec = dict[str, Any]
Values = list[dict[str, Any]]
Places = dict[int, tuple[str, Place]]


def bare(chart: Spec) -> Spec:
    """Without labels, or anything that answers to the mouse."""
    lines, points = chart["layer"][:2]
    count = len(chart["data"]["values"])
    if "nearest" in chart["data"]["values"][0]:
        # Dotted, so as not to be taken for leaders.
        lines = {**lines, "mark": {**lines["mark"], "strokeDash": [1, 2], "opacity": 0.6}}
    mark = {**points["mark"], "size": 60 if count < 40 else 36 if count < 150 else 22}
    encoding = {**points["encoding"], "opacity": {"value": 0.9}}
    return {**chart, "layer": [lines, {"mark": mark, "encoding": encoding}]}


def identified(chart: Spec, *, may_grow: bool) -> Spec:
    values = [{"questioned": own.get("group") == QUESTIONED} | own for own in chart["data"]["values"]]
    least = max(len(values) / ROOMY, 1) ** 0.5
    for factor in [least * growth for growth in GROWTH] if may_grow else [1]:
        size = {side: round(chart[side] * factor) for side in ("width", "height")}
        pixels = Pixels({**chart, **size, "data": {"values": values}})
        numbers, places = _labelled(pixels, 1 if may_grow else RETRIES)
        if len(places) == len(values):
            break
    bold = {"expr": "datum.questioned ? 'bold' : 'normal'"}
    drawn = pixels.labelled(places, {"fontSize": FONT_SIZE, "fontWeight": bold}, {})
    drawn["layer"][2]["mark"] |= {"color": "black", "strokeWidth": 0.35}
    if numbers:
        drawn["layer"].append(_key(drawn, values, numbers, [row for row in numbers if row not in places]))
    return drawn


def _labelled(pixels: Pixels, retries: int) -> tuple[dict[int, str], Places]:
    """Names for all if they fit; failing that, for the questioned texts; failing that, numbers alone."""
    values = pixels.values
    order = sorted(range(len(values)), key=lambda row: not values[row]["questioned"])
    asked = [row for row in order if values[row]["questioned"]]
    queue = sorted(pixels.sheet().crowded_first(), key=lambda row: not values[row]["questioned"])
    # A text that is cut into many passages is named at its first.
    firsts = list({values[row].get("document"): row for row in reversed(asked)}.values())
    for named in (order, asked, firsts, []):
        whole = {row for row in named if len(values[row]["text"]) <= LONGEST_NAME and named is not firsts}
        numbers = _numbers({row: values[row]["text"] for row in order if row not in whole})
        labels = numbers | {
            row: f"{numbers.get(row, '')} {shortened(values[row]['text'], LONGEST_NAME)}".strip()
            for row in named
        }
        places = _places(pixels, labels, queue, set(named), NAME_REACH if named is order else REACH)
        if places.keys() >= set(named):
            break
    # The rest are tried again with labels kept out of crowds, and those that found no room going earlier.
    attempt = places
    for _ in range(retries if len(places) > len(values) * HOPELESS else 0):
        if len(places) < len(values):
            queue.sort(key=lambda row: (not values[row]["questioned"], row in attempt))
            attempt = _places(pixels, labels, queue, set(named), REACH, shun_crowds=True)
            places = max(places, attempt, key=lambda own: (own.keys() >= set(named), len(own)))
    return numbers, places


def _numbers(names: dict[int, str]) -> dict[int, str]:
    """Texts that are numbered already keep their numbers, since any others would be taken for them."""
    own = {row: _parted(name)[1].lstrip("0") or _parted(name)[1][:1] for row, name in names.items()}
    if all(own.values()) and len(set(own.values())) == len(own):
        return own
    return {row: str(number) for number, row in enumerate(names, 1)}


def _parted(name: str) -> tuple[str, str]:
    """A name's stem, and the number that ends it."""
    found = re.search(r"(?<![0-9])[0-9]{1,4}$", name)
    return (name[: found.start()], found[0]) if found else (name, "")


def _places(
    pixels: Pixels,
    labels: dict[int, str],
    queue: list[int],
    named: set[int],
    reach: int,
    *,
    shun_crowds: bool = False,
) -> Places:
    """It gives up as soon as a name finds no room."""
    sheet, places = pixels.sheet(), {}
    for row in queue:
        size = FONT_SIZE * (BOLD if pixels.values[row]["questioned"] else 1)
        if place := sheet.place(row, labels[row], size, reach=reach, shun_crowds=shun_crowds):
            places[row] = labels[row], place
        elif row in named:
            break
    return places


def _abridged(values: Values, numbers: dict[int, str]) -> Iterator[tuple[str, bool]]:
    """For a key that would dwarf the plot: names that differ only in their numbers share an entry."""

    def series(row: int) -> tuple[str, int | None, bool]:
        stem, ending = _parted(values[row]["text"])
        return stem, int(ending) - int(numbers[row]) if ending else None, values[row]["questioned"]

    for (_, offset, is_questioned), group in groupby(numbers, key=series):
        rows = list(group)
        name, endings = values[rows[0]]["text"], [_parted(values[row]["text"])[1] for row in rows]
        if offset is None or len(rows) == 1:
            yield from ((f"{numbers[row]}: {values[row]['text']}", is_questioned) for row in rows)
        elif offset or all(int(after) - int(before) == 1 for before, after in pairwise(endings)):
            yield f"{numbers[rows[0]]}–{numbers[rows[-1]]}: {name} to {endings[-1]}", is_questioned
        else:
            yield ", ".join([name, *endings[1:]]), is_questioned


def _key(chart: Spec, values: Values, numbers: dict[int, str], unplaced: list[int]) -> Spec:
    width, has_axes = chart["width"], bool(chart["encoding"]["x"]["axis"])
    whole = [
        (f"{number}: {values[row]['text']}", values[row]["questioned"]) for row, number in numbers.items()
    ]
    for entries in (whole, list(_abridged(values, numbers))):
        widths = sorted(BOLD * text_width(text, FONT_SIZE) + GUTTER for text, _ in entries)
        columns = max(int(width // widths[len(widths) * 9 // 10]), 1)
        lines = [
            (line, is_bold) for text, is_bold in entries for line in _wrapped(text, width / columns - GUTTER)
        ]
        if (rows := math.ceil(len(lines) / columns)) * LINE <= min(chart["height"], width) * 0.75:
            break
    top = chart["height"] + (AXIS_HEIGHT if has_axes else LINE)
    cells = [
        {"line": line, "bold": is_bold, "left": n // rows * width / columns, "top": top + n % rows * LINE}
        for n, (line, is_bold) in enumerate(lines)
    ]
    cells += [
        {"line": line, "left": 0, "top": top + (rows + n + 0.5) * LINE}
        for n, line in enumerate(_wrapped(_positions(chart, values, numbers, unplaced), width))
    ]
    at = {"x": {"expr": "datum.left"}, "y": {"expr": "datum.top"}}
    return {
        "data": {"values": cells},
        "mark": {
            "type": "text",
            "align": "left",
            "fontSize": FONT_SIZE,
            "fontWeight": {"expr": "datum.bold ? 'bold' : 'normal'"},
            "aria": False,
        },
        "encoding": {**{axis: {"value": place} for axis, place in at.items()}, "text": {"field": "line"}},
    }


def _positions(chart: Spec, values: Values, numbers: dict[int, str], rows: Sequence[int]) -> str:
    """Points in too dense a crowd for a label are found by where they lie."""

    def along(axis: str, row: int) -> str:
        low, high = chart["encoding"][axis]["scale"]["domain"]
        if not chart["encoding"][axis]["axis"]:
            return f"{(values[row][axis] - low) / (high - low):.1%}"
        places = 2 - math.floor(math.log10(high - low))
        if chart["encoding"][axis]["axis"]["format"].endswith("%"):
            return f"{values[row][axis]:.{max(places - 2, 0)}%}"
        return f"{values[row][axis]:.{max(places, 0)}f}"

    told = [f"{numbers[row]}\xa0({along('x', row)},\xa0{along('y', row)})" for row in rows]
    return f"Too crowded to label, and so given by place (across, up): {'; '.join(told)}." if rows else ""


def _wrapped(text: str, width: float) -> list[str]:
    letters = len(text) * width / max(BOLD * text_width(text, FONT_SIZE), 1)
    return textwrap.wrap(text, max(math.ceil(letters), 8), break_on_hyphens=False)
