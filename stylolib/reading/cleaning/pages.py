"""Takes out running heads and page numbers, which stand in the middle of sentences and even of words."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from stylolib.reading.cleaning.characters import fold
from stylolib.reading.cleaning.headings import heading_title
from stylolib.reading.cleaning.wrapping import HYPHENS, SENTENCE_ENDS

RUNNING_HEADS = "running heads and page numbers"

Page = list[str]

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|seite|p\.) ?)?(?:\d{1,4}(?: ?(?:/|of|sur|von) ?\d+)?|[ivx]{1,6})\W*"
)
_NEARBY_PAGES = 4
_NUMBERED_LINE = re.compile(r"\W{0,3}(\d{1,4})\b(.{0,70})|(.{1,70}?)\b(\d{1,4})\W{0,3}")
_LINE_EDGE_WITH_DIGIT = re.compile(r"\n(?:(?<=\d\n)|(?<=\d[^\w\n]\n)|(?<=\d[^\w\n]{2}\n)|[^\w\n]{0,80}+\d)")
_SAMPLE = 12_000  # several pages
_FEWEST_HEADS = 3
_FEWEST_LINES_A_PAGE = 4


def strip_margins(pages: list[Page]) -> bool:
    """For pages whose bounds are known. Whether anything was taken out."""
    before = sum(map(len, pages))
    for edge in (0, -1, 0, -1):
        _strip_margin(pages, edge)
    return sum(map(len, pages)) < before


def _strip_margin(pages: list[Page], edge: int) -> None:
    """Remove each page's first or last line if it is a number, or recurs there on the pages around."""
    places = defaultdict(list)
    for number, page in enumerate(pages):
        while page and not page[edge]:
            del page[edge]
        if page and _PAGE_NUMBER.fullmatch(page[edge]):
            del page[edge]
        elif page and len(page[edge]) < 150:
            places[re.sub(r"\d+", "", fold(page[edge]))].append(number)
    for numbers in places.values():
        for at, number in enumerate(numbers):
            around = numbers[max(at - 2, 0) : at + 3]
            nearby = sum(abs(other - number) <= _NEARBY_PAGES for other in around)
            line = pages[number][edge]
            is_speech = line.endswith(('"', "”", "’", "»", "«", "?", "!"))
            # Numbered headings look alike without their digits; they are cut later, where users see it.
            if nearby >= (3 if is_speech else 2) and heading_title(line) != "":
                pages[number][edge] = ""
    for page in pages:
        while page and not page[edge]:
            del page[edge]


def join_pages(pages: list[Page]) -> str:
    """A page that ends a sentence is taken to end a paragraph, unless the next goes on in lower case."""
    pieces: list[str] = []
    for page, following in pairwise([*filter(None, pages), [""]]):
        pieces += ("\n".join(page), _gap(page[-1], following[0]))
    return "".join(pieces)


def _gap(above: str, below: str) -> str:
    return "\n\n" if above.endswith(SENTENCE_ENDS) and not below[:1].islower() else "\n"


class _Numbered(NamedTuple):
    """A short line that begins or ends with a number. `place` counts the lines that are not blank."""

    place: int
    number: int
    words: str


def without_running_heads(text: str) -> str:
    """For a text whose pages are not marked. It comes back as it was unless its numbered lines prove them."""
    start = max(len(text) - _SAMPLE, 0) // 2
    if len(_LINE_EDGE_WITH_DIGIT.findall(text, start, start + _SAMPLE)) < _FEWEST_HEADS - 1:
        return text
    lines = text.split("\n")
    places = [at for at, line in enumerate(lines) if line and not line.isspace()]
    filled = [lines[at].strip() for at in places]
    heads = _heads(filled)
    if not heads:
        return text
    kept = [place for place in range(len(filled)) if place not in heads]
    pieces: list[str] = []
    for above, below in pairwise(kept):
        gap = (
            "\n" * (places[below] - places[above])
            if below == above + 1
            else _gap(filled[above], filled[below])
        )
        pieces += (filled[above], gap)
    return "".join([*pieces, filled[kept[-1]]])


def _heads(lines: list[str]) -> set[int]:
    numbered = [
        _Numbered(place, int(match[1] or match[4]), fold(match[2] or match[3] or ""))
        for place, line in enumerate(lines)
        if len(line) < 80 and (match := _NUMBERED_LINE.fullmatch(line))
    ]
    alike = defaultdict(list)
    for line in numbered:
        alike[line.words].append(line)
    # A head may have a line of its own beside the number.
    beside = [at for line in alike[""] for at in (line.place - 1, line.place + 1) if 0 <= at < len(lines)]
    counts = Counter(lines[at] for at in beside if len(lines[at]) < 70 and not lines[at][0].islower())
    titles = {at for at in beside if counts[lines[at]] >= _FEWEST_HEADS}

    heads = {line.place for group in alike.values() if _mark_pages(group, lines, titles) for line in group}
    # A head that changes with the chapter may occur only once, but it continues the count of the pages.
    for order in (numbered, numbered[::-1]):
        for known, line in pairwise(order):
            follows = abs(line.number - known.number) == 1 and (line.number > known.number) == (line > known)
            is_apart = abs(line.place - known.place) > _FEWEST_LINES_A_PAGE
            if known.place in heads and follows and is_apart and _may_be_head(lines[line.place]):
                heads.add(line.place)
    return heads | {at for at in titles if at - 1 in heads or at + 1 in heads}


def _may_be_head(line: str) -> bool:
    words = [word for word in line.split() if word[0].isalpha()]
    is_display = not words or (words[0][0].isupper() and sum(w[0].islower() for w in words) <= 4)
    return is_display and (not words or heading_title(line) != "")


def _mark_pages(group: list[_Numbered], lines: list[str], titles: set[int]) -> bool:
    """They count upwards, a page apart, and interrupt sentences, as no heading or stanza number does."""
    if len(group) < _FEWEST_HEADS or not _may_be_head(lines[group[0].place]):
        return False
    steps = sum(
        0 < b.number - a.number <= 2 and b.place - a.place > _FEWEST_LINES_A_PAGE for a, b in pairwise(group)
    )
    interruptions = 0
    for line in group:
        above, below = (
            line.place - 1 - (line.place - 1 in titles),
            line.place + 1 + (line.place + 1 in titles),
        )
        if above >= 0 and below < len(lines):
            breaks_off = lines[above][-1].islower() or lines[above][-1] in f",{HYPHENS}"
            # Verse and messages break off too, but not in lines as long as a page's.
            is_prose = line.words and len(lines[above]) > 55 and lines[above][0].islower()
            interruptions += breaks_off and bool(lines[below][0].islower() or is_prose)
    return steps >= 0.6 * (len(group) - 1) and interruptions >= len(group) / 3
