"""A text from its first word to its last: its scenes, its hands, and under them how each passage leans."""

from collections.abc import Sequence
from typing import Any

from stylolib.reports.charts import palette
from stylolib.reports.schema import Chart

WIDTH = 720
OTHERS = "(others)"
Values = list[dict[str, Any]]
# In pixels, for the labels.
LETTER_WIDTH, LINE_HEIGHT = 6.5, 11


def band(
    title: str, stretches: Values, leanings: Values, authors: Sequence[str], parts: Values, kind: str
) -> Chart:
    """Values span the words `from` to `to`, and name an `author`; leanings reach from `low` to `high`.

    `parts` are the scenes, or the divisions of another `kind`, each named by its `part`.
    """
    shown = [*authors, *({OTHERS} & {value["author"] for value in leanings})]
    colour = palette.by_group("author", shown, title="Author", apart=OTHERS)["color"]
    along = {
        "field": "from",
        "type": "quantitative",
        "scale": {"domain": [0, stretches[-1]["to"]], "nice": False},
    }
    words = [{"field": key, "type": "quantitative", "format": ","} for key in ("from", "to")]

    def strip(values: Values, labels: dict[str, Any], height: int, heading: str) -> dict[str, Any]:
        tips = [*({"field": key} for key in ("part", "author", "verdict") if key in values[0]), *words]
        side = {"type": "text", "x": -6, "y": height / 2, "align": "right", "fontSize": 11, "aria": False}
        bars = {
            "data": {"values": values},
            "mark": {"type": "rect", "stroke": "white", "strokeWidth": 0.75},
            "encoding": {
                "x": {**along, "axis": None},
                "x2": {"field": "to"},
                "color": colour,
                "fillOpacity": {"condition": {"test": "datum.firm", "value": 1}, "value": 0.4},
                "tooltip": tips,
            },
        }
        layers = [bars, {**labels, "encoding": {"x": {**along, "axis": None}, "text": {"field": "label"}}}]
        if parts:
            layers.append({"data": {"values": [{}]}, "mark": {**side, "text": heading}})
        return {"width": WIDTH, "height": height, "layer": layers}

    roomy = [
        {
            **value,
            "from": (value["from"] + value["to"]) / 2,
            "label": value["author"] + "?" * (not value["firm"]),
        }
        for value in stretches
        if (value["to"] - value["from"]) / stretches[-1]["to"] * WIDTH
        > LETTER_WIDTH * (len(value["author"]) + 1)
    ]
    names = {"data": {"values": roomy}, "mark": {"type": "text", "y": -8, "fontSize": 11, "aria": False}}
    passages = {
        "data": {"values": leanings},
        "mark": {"type": "rect", "aria": False},
        "encoding": {
            "x": {**along, "title": "Words from the start", "axis": {"grid": False, "tickCount": 8}},
            "x2": {"field": "to"},
            "y": {
                "field": "low",
                "type": "quantitative",
                "title": "Leaning",
                "scale": {"domain": [0, 1]},
                "axis": {"format": "%", "grid": False, "tickCount": 2},
            },
            "y2": {"field": "high"},
            "color": colour,
            "tooltip": [
                {"field": "author"},
                *words,
                {"field": "share", "type": "quantitative", "format": ".0%"},
            ],
        },
    }
    rows, layers = [strip(stretches, names, 40, "Hands")], [passages]
    note = (
        "The hands; a faint stretch is not firmly attributed. Below them, how each passage leans when taken alone, "
        "which wavers even in one author's work. Each part opens its passage on the site."
    )
    if parts:
        rows.insert(0, strip(parts, _part_labels(parts), 26, f"{kind.capitalize()}s"))
        note = f"On top, each {kind} judged alone. Then t{note[1:]}"
        rule = {
            "type": "rule",
            "color": "white",
            "strokeWidth": 2 if len(parts) < 100 else 0.25,
            "aria": False,
        }
        edges = [{"from": part["from"]} for part in parts[1:]]
        layers.append({"data": {"values": edges}, "mark": rule, "encoding": {"x": along}})
    spec = {
        "vconcat": [*rows, {"width": WIDTH, "height": 130, "layer": layers}],
        "spacing": 8,
        "config": {"legend": {"orient": "bottom", "columns": 6}},
    }
    return Chart(title=title, spec=spec, note=note, holds="figures")


def _part_labels(parts: Values) -> dict[str, Any]:
    """As many as there is room for, the longest parts first. They stand on end unless all fit side by side."""
    scale = WIDTH / parts[-1]["to"]
    longest = sorted(parts, key=lambda part: part["from"] - part["to"])
    labels = [{"from": (part["from"] + part["to"]) / 2, "label": _short(part["part"])} for part in longest]
    lie_flat = all(
        (part["to"] - part["from"]) * scale > LETTER_WIDTH * len(own["label"])
        for part, own in zip(longest, labels, strict=True)
    )
    kept: Values = []
    for label in labels:
        if lie_flat or all(abs(label["from"] - other["from"]) * scale >= LINE_HEIGHT for other in kept):
            kept.append(label)
    posture = {"y": -8} if lie_flat else {"y": -4, "angle": 270, "align": "left", "baseline": "middle"}
    return {"data": {"values": kept}, "mark": {"type": "text", "fontSize": 10, "aria": False, **posture}}


def _short(name: str) -> str:
    """“Act 2, scene 1” is 2.1, and “Act 2, interlude” an interlude."""
    steps = [step.partition(" (")[0].split()[-1] for step in name.split(", ")]
    words = [step for step in steps if not step.isdigit()]
    return words[-1].capitalize() if words else ".".join(steps)
