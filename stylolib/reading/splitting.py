"""Splitting a text into its scenes, chapters, poems or speakers, and at places that the user marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from stylolib.errors import Refusal
from stylolib.reading.reading import Cut, Reading
from stylolib.text.structure import LETTER, Span, Structure
from stylolib.text.tokens import Tokens
from stylolib.wording import listed

Into = Literal["parts", "scenes", "acts", "chapters", "poems", "sections", "books", "speakers", "marks"]
MOST_PARTS = 2000

_LONGEST_STEM = 300
_START_OF_WORD = re.compile(r"(?<!\S)\S{0,40}\Z")


class Part(NamedTuple):
    name: str
    spans: Sequence[Span]


def ways_to_split(structure: Structure) -> dict[str, int]:
    """How many parts each would give, the best first."""
    ways = {f"{kind}s": len(structure.parts(kind)) for kind in structure.kinds}
    return ways | ({"speakers": len(structure.speakers)} if len(structure.speakers) > 1 else {})


def parts(title: str, structure: Structure, into: str = "parts", at: Iterable[int] = ()) -> list[Part]:
    """Named to sort in order. "parts" are the best divisions; `at` are characters at which others begin too."""
    text, ways = structure.text, ways_to_split(structure)
    marks = sorted({_start_of_word(text, place) for place in at})
    if into == "parts":
        into = next((way for way in ways if way != "speakers"), "marks" if marks else into)
    if into not in (*ways, "marks"):
        choices = f"choose {listed(list(ways)).replace(' and ', ' or ')}, or " if ways else ""
        raise Refusal(f"No {into} were found in “{title}”: {choices}mark where its parts begin.")
    if into == "speakers":
        if marks:
            raise Refusal("A speaker's words are not in one place, so they take no marks: remove the marks.")
        found = [Part(name, own) for name, own in structure.speakers.items()]
    else:
        spans = [Span(0, len(text), "")] if into == "marks" else structure.parts(into.removesuffix("s"))
        found = [part for span in spans for part in _at_marks(text, span, marks)]
    if len(found) < 2:
        raise Refusal("Mark at least one place inside the text at which a part begins.")
    if len(found) > MOST_PARTS:
        raise Refusal(f"“{title}” would make {len(found):,} parts, and {MOST_PARTS:,} is the most.")
    width = len(str(len(found)))
    return [
        Part(f"{title[-_LONGEST_STEM:]} {number:0{width}} {name.replace('/', ' ')}".strip(), spans)
        for number, (name, spans) in enumerate(found, 1)
    ]


def _start_of_word(text: str, place: int) -> int:
    if not 0 <= place < len(text):
        raise Refusal(f"A part cannot begin at character {place:,}: the text has {len(text):,}.")
    word = None if text[place].isspace() else _START_OF_WORD.search(text, max(place - 41, 0), place)
    return word.start() if word else place


def _at_marks(text: str, span: Span, marks: list[int]) -> Iterator[Part]:
    edges = [span.start]
    for mark in marks[bisect_right(marks, span.start) : bisect_left(marks, span.end)]:
        if LETTER.search(text, edges[-1], mark) and LETTER.search(text, mark, span.end):
            edges.append(mark)
    name = f"{span.name}: {span.title}" if span.title and span.kind not in ("scene", "act") else span.name
    for number, (start, end) in enumerate(pairwise([*edges, span.end]), 1):
        yield Part(f"{name}, part {number}" if name and edges[1:] else name, [Span(start, end, span.kind)])


def readings(structure: Structure, found: Iterable[Part], own_tokens: Tokens | None) -> Iterator[Reading]:
    """Each part as a text of its own, with its share of the structure and of the tokens that the file brought."""
    text, spans = structure.text, structure.settled()
    starts, ends = np.array([span[:2] for span in spans]).T
    for part in found:
        edges = [0, *(edge for span in part.spans for edge in span[:2]), len(text)]
        cuts = tuple(
            Cut(start, end, "") for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end
        )
        near = np.flatnonzero((starts < max(edges[:-1])) & (ends > edges[1])).tolist()
        own = Reading(text, cuts, source_tokens=own_tokens, marked=tuple(spans[number] for number in near))
        if tokens := own.tokens:
            tokens = replace(
                tokens, columns={key: column.compacted() for key, column in tokens.columns.items()}
            )
        yield Reading(own.text, source_tokens=tokens, marked=tuple(own.spans))
