"""Carries spans over to another cleaning of the same text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, islice

from stylolib.reading.cleaning.characters import SEAM
from stylolib.text.structure import Span

_WORD_CHARACTER = re.compile(r"\w")
_MARK = re.compile(rf"[^\w\s{SEAM}]")
_NOT_OF_WORDS = re.compile(r"[\W_]+")


def carried(spans: Iterable[Span], old: str, new: str, *, same_lines: bool = False) -> Iterator[Span]:
    """A place is found again by its line, and by the letters and marks before it. Spans lose their outer spaces."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    old_starts, new_starts = (
        list(accumulate((len(line) + 1 for line in lines), initial=0)) for lines in (old_lines, new_lines)
    )
    is_parallel = old == new or (same_lines and len(old_lines) == len(new_lines))
    partners = range(len(old_lines)) if is_parallel else _partners(old_lines, new_lines)

    @lru_cache(maxsize=8)
    def letters(line: str) -> list[int]:
        return [found.start() for found in _WORD_CHARACTER.finditer(line)]

    def gap(line: str, passed: int) -> tuple[int, int]:
        """Where the spaces and marks after so many letters begin and end."""
        own = letters(line)
        passed = min(passed, len(own))
        return own[passed - 1] + 1 if passed else 0, own[passed] if passed < len(own) else len(line)

    def place(at: int) -> int:
        number = bisect_right(old_starts, at) - 1
        column, line, partner = at - old_starts[number], old_lines[number], new_lines[partners[number]]
        if column == len(line) and column:
            column = len(partner)
        elif column and line != partner:
            passed = bisect_left(letters(line), column)
            marks = len(_MARK.findall(line, gap(line, passed)[0], column))
            column, end = gap(partner, passed)
            for mark in islice(_MARK.finditer(partner, column, end), marks):
                column = mark.end()
        return new_starts[partners[number]] + column

    for span in spans:
        yield from trimmed(span._replace(start=place(span.start), end=place(min(span.end, len(old)))), new)


def trimmed(span: Span, text: str) -> Iterator[Span]:
    """Without its outer white space, or nothing if that is all it has."""
    start, end = span[:2]
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    if start < end:
        yield span._replace(start=start, end=end)


def _partners(old: list[str], new: list[str]) -> list[int]:
    """For each old line, the new one that has its words or, failing that, stands in its place."""
    old_keys, new_keys = ([_NOT_OF_WORDS.sub("", line) for line in lines] for lines in (old, new))
    return [
        min(first + step, max(last - 1, first), len(new) - 1)
        for _, start, end, first, last in SequenceMatcher(None, old_keys, new_keys).get_opcodes()
        for step in range(end - start)
    ]
