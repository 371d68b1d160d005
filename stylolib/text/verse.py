"""Tells verse from prose in a text without markup, whose hard wraps have been undone."""

import re
from collections.abc import Iterator
from itertools import groupby

LONGEST_LINE = 90
FEWEST_LINES = 4
# A line is judged with so many on either side of it.
NEIGHBOURS = 6

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SENTENCE_ENDS = tuple('.!?…"—)。！？」')


def verse_lines(text: str) -> Iterator[tuple[int, int]]:
    """Runs of short lines that break off in mid-sentence. The short lines of a dialogue in prose do not."""
    lines = list(_LINE.finditer(text))
    is_short = [len(line[0]) <= LONGEST_LINE for line in lines]
    for wrapped in _wrapped_prose(text, lines):
        is_short[wrapped] = False
    for short, numbers in groupby(range(len(lines)), is_short.__getitem__):
        run = [lines[number] for number in numbers] if short else []
        if len(run) < FEWEST_LINES:
            continue
        runs_on = [not line[0].endswith(_SENTENCE_ENDS) and _is_worded(line[0]) for line in run]
        is_verse_throughout = 3 * sum(runs_on) >= len(run) > 4 * NEIGHBOURS
        for at, line in enumerate(run):
            if is_verse_throughout or sum(runs_on[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]) >= 2:
                yield line.span()


def _is_worded(line: str) -> bool:
    """Unlike a date, a greeting or a signature."""
    return line.count(" ") >= 3 or (len(line) >= 5 and line[0] > "\u2e7f")


def _wrapped_prose(text: str, lines: list[re.Match[str]]) -> Iterator[int]:
    """Where verse begins its lines with capitals, a paragraph that does not is prose that kept its wraps."""
    paragraphs: list[list[int]] = []
    for number, line in enumerate(lines):
        if not number or text.count("\n", lines[number - 1].end(), line.start()) > 1:
            paragraphs.append([])
        paragraphs[-1].append(number)
    lowered = [sum(lines[number][0][0].islower() for number in own[1:]) for own in paragraphs]
    if 2 * sum(lowered) < len(lines) - len(paragraphs):
        for own, count in zip(paragraphs, lowered, strict=True):
            yield from own if count and 2 * count >= len(own) - 1 else ()
