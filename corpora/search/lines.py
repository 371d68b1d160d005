"""Occurrences with the words around them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Case, TextField, When
from django.db.models.functions import Substr
from numpy.typing import NDArray

from corpora.models import Version
from stylolib.text.tokens import Tokens

CONTEXT_TOKENS = 9
MOST_SNIPPETS = 5
SNIPPET_CHARACTERS = 120
MOST_OPENINGS = 20
# Snippets can uncover at most one part in this many of a text.
CLOSED_FOR_EACH_OPEN = 40


class Span(NamedTuple):
    """In characters: an occurrence from `start` to `end`, within a context from `left` to `right`."""

    version: int
    left: int
    start: int
    end: int
    right: int


class Line(NamedTuple):
    span: Span
    before: str
    found: str
    after: str


def spans(
    version: int, tokens: Tokens, firsts: NDArray, lasts: NDArray, within: slice | None = None
) -> list[Span]:
    within = within or slice(0, len(tokens))
    lefts = np.maximum(firsts - CONTEXT_TOKENS, within.start)
    rights = np.minimum(lasts + CONTEXT_TOKENS, within.stop - 1)
    edges = np.stack(
        [tokens.starts[lefts], tokens.starts[firsts], tokens.ends[lasts], tokens.ends[rights]], 1
    )
    return [Span(version, *row) for row in edges.tolist()]


def snippet_spans(version: int, tokens: Tokens, firsts: NDArray, lasts: NDArray) -> list[Span]:
    """For a text that the user may not read: only occurrences in its few fixed openings.

    Context that followed the search would let one snippet's last words find the next, and so the whole text.
    """
    found = []
    for opening in _openings(tokens):
        inside = (firsts >= opening.start) & (lasts < opening.stop)
        found += spans(version, tokens, firsts[inside][:1], lasts[inside][:1], opening)
    return found[:MOST_SNIPPETS]


def _openings(tokens: Tokens) -> Iterator[slice]:
    characters = int(tokens.ends[-1])
    width = min(SNIPPET_CHARACTERS, characters // CLOSED_FOR_EACH_OPEN)
    stride = max(SNIPPET_CHARACTERS * CLOSED_FOR_EACH_OPEN, characters // MOST_OPENINGS)
    count = max(characters // stride, 1)
    for start in range(min(stride, characters) // 2, characters, stride)[:count]:
        yield slice(
            tokens.between(start, start).start, int(np.searchsorted(tokens.ends, start + width, "right"))
        )


def lines(wanted: Sequence[Span]) -> list[Line]:
    """One query, which fetches only the stretch of each text that the spans cover."""
    covered: dict[int, tuple[int, int]] = {}
    for span in wanted:
        left, right = covered.get(span.version, (span.left, span.right))
        covered[span.version] = min(left, span.left), max(right, span.right)
    cases = (When(pk=pk, then=Substr("content", a + 1, b - a)) for pk, (a, b) in covered.items())
    stretches = dict(
        Version.objects.filter(pk__in=covered).values_list("pk", Case(*cases, output_field=TextField()))
    )

    def between(span: Span, start: int, end: int) -> str:
        offset = covered[span.version][0]
        return stretches.get(span.version, "")[start - offset : end - offset].replace("\n", " ")

    return [
        Line(s, between(s, s.left, s.start), between(s, s.start, s.end), between(s, s.end, s.right))
        for s in wanted
    ]
