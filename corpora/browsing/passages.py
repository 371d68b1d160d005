"""The reader: a page of a text with its tags, a stretch of it marked, and a search within it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
from django.core.paginator import Page, Paginator
from django.db.models.functions import Substr
from django.http import QueryDict
from django.utils.safestring import SafeString, mark_safe
from numpy.typing import NDArray

from corpora.models import Annotation, Version
from corpora.search import lines
from corpora.search.phrases import COLUMNS, Phrase, layer_for
from stylolib.errors import Refusal
from stylolib.text.tokens import Tokens

PAGE_CHARACTERS = 12_000
# A page runs on by up to this much, to end with a paragraph.
RUN_ON = 2_000
LINES_A_PAGE = 20
# They travel in the page's address.
MOST_MARKS = 200

# Of the markup that stands at one position, this is the order.
_END_WORD, _END_MARK, _TREE, _MARK, _WORD = range(5)
Markup = tuple[int, int, str]


@dataclass(frozen=True)
class Passage:
    """`start` and `end` are the page's place in the text."""

    html: SafeString
    start: int
    end: int
    number: int
    page_count: int


@dataclass(frozen=True)
class Search:
    """For a user who may not read the text, `lines` are a few snippets and there is no `page`."""

    lines: list[lines.Line]
    page: Page[Any] | None = None
    problem: str = ""


class Reader:
    """What a request's `part`, `start`, `end`, `search`, `by` and `page` ask to see of a version."""

    columns = COLUMNS

    def __init__(self, version: Version, language: str, query: Mapping[str, Any], *, can_read: bool) -> None:
        self.version, self.language, self.can_read, self._query = version, language, can_read, query
        self.typed: str = query.get("search", "").replace("\0", "").strip()
        self.column: str = query["by"] if query.get("by") in COLUMNS else "form"

    @cached_property
    def marks(self) -> list[int]:
        return marks_in(self._query, self.version) if isinstance(self._query, QueryDict) else []

    @cached_property
    def tagged(self) -> Tokens | None:
        return self._layer(Annotation.Layer.TAGGED, self.language)

    @cached_property
    def passage(self) -> Passage | None:
        if not self.can_read:
            return None
        start, end = (
            min(whole_number(self._query.get(key)), self.version.characters) for key in ("start", "end")
        )
        page_count = max(-(-(self.version.characters - RUN_ON) // PAGE_CHARACTERS), 1)
        asked = whole_number(self._query.get("part"))
        number = min(asked or start // PAGE_CHARACTERS + 1, page_count)
        first, shown = self._page(number, page_count)
        if not asked and start < first:
            number -= 1
            first, shown = self._page(number, page_count)
        stop = first + len(shown)
        marks = self._found_between(first, stop) if start >= end else [(start, end)]
        markup = [*self._tags(first, stop), *self._marks(marks, first, stop)]
        return Passage(_html(shown, first, markup), first, stop, number, page_count)

    @cached_property
    def search(self) -> Search | None:
        if not self.typed:
            return None
        try:
            tokens, firsts, lasts = self._found
        except Refusal as refusal:
            return Search([], problem=str(refusal))
        if not self.can_read:
            return Search(lines.lines(lines.snippet_spans(self.version.pk, tokens, firsts, lasts)))
        page = Paginator(range(len(firsts)), LINES_A_PAGE).get_page(self._query.get("page"))
        shown = list(page)
        return Search(lines.lines(lines.spans(self.version.pk, tokens, firsts[shown], lasts[shown])), page)

    @cached_property
    def _found(self) -> tuple[Tokens, NDArray[np.intp], NDArray[np.intp]]:
        phrase = Phrase.parse(self.typed, self.column)
        layer = layer_for(self.column)
        tokens = self.tagged if layer == Annotation.Layer.TAGGED else self._layer(layer, "")
        if tokens is None:
            raise Refusal("This text has no lemmas or tags: search by word form.")
        return tokens, *phrase.find(tokens)

    def _found_between(self, first: int, stop: int) -> list[tuple[int, int]]:
        if not self.search or self.search.problem:
            return []
        tokens, firsts, lasts = self._found
        starts, ends = tokens.starts[firsts], tokens.ends[lasts]
        here = (ends > first) & (starts < stop)
        return list(zip(starts[here].tolist(), ends[here].tolist(), strict=True))

    def _layer(self, layer: str, language: str) -> Tokens | None:
        found = self.version.annotations.filter(layer=layer, language=language, data__isnull=False).first()
        return found.tokens() if found else None

    def _page(self, number: int, page_count: int) -> tuple[int, str]:
        offset = (number - 1) * PAGE_CHARACTERS
        stretch = Substr("content", offset + 1, PAGE_CHARACTERS + RUN_ON)
        text = Version.objects.values_list(stretch, flat=True).get(pk=self.version.pk)
        first = _break_after(text, 0) if number > 1 else 0
        return offset + first, text[
            first : _break_after(text, PAGE_CHARACTERS) if number < page_count else None
        ]

    def _tags(self, first: int, stop: int) -> Iterator[Markup]:
        if (tokens := self.tagged) is None:
            return
        own = tokens.between(first, stop)
        lemmas, tags, classes = (tokens[n].values(own.start, own.stop) for n in ("lemma", "tag", "pos"))
        starts, ends = tokens.starts[own].tolist(), np.minimum(tokens.ends[own], stop).tolist()
        # The words of a contraction share one written form.
        notes: dict[tuple[int, int], list[str]] = {}
        for start, end, lemma, tag, pos in zip(starts, ends, lemmas, tags, classes, strict=True):
            notes.setdefault((start, end), []).append(
                " · ".join(filter(None, [lemma, pos, tag if tag != pos else ""]))
            )
        for (start, end), note in notes.items():
            yield start, _WORD, f'<span data-note="{escape(" + ".join(note))}">'
            yield end, _END_WORD, "</span>"
        lasts = np.append(tokens.sentences[1:], [len(tokens)]) - 1
        for last in lasts[(lasts >= own.start) & (lasts < own.stop)].tolist():
            link = f'<a class="tree" href="sentences/{tokens.starts[last]}/" aria-label="Tree of this sentence"></a>'
            yield ends[last - own.start], _TREE, link

    def _marks(self, marks: Sequence[tuple[int, int]], first: int, stop: int) -> Iterator[Markup]:
        """Widened to whole tagged tokens, so that the elements nest."""
        position, opening = first, '<mark id="marked">'
        for start, end in marks:
            if (tokens := self.tagged) is not None:
                a, b = int(np.searchsorted(tokens.ends, start, "right")), tokens.between(0, end).stop - 1
                if a <= b:
                    start, end = min(start, int(tokens.starts[a])), max(end, int(tokens.ends[b]))
            if (start := max(start, position)) < (end := min(end, stop)):
                yield start, _MARK, opening
                yield end, _END_MARK, "</mark>"
                position, opening = end, "<mark>"


def _break_after(text: str, position: int) -> int:
    for gap in ("\n", " "):
        if (found := text.find(gap, position, position + RUN_ON)) >= 0:
            return len(text[: position + RUN_ON]) - len(text[found : position + RUN_ON].lstrip())
    return position


def _html(text: str, offset: int, markup: list[Markup]) -> SafeString:
    pieces, position = [], 0
    for at, _, tag in sorted(markup):
        pieces += [escape(text[position : at - offset]), tag]
        position = at - offset
    return mark_safe("".join(pieces) + escape(text[position:]))


def marks_in(query: QueryDict, version: Version) -> list[int]:
    """Where the user would have parts begin. Those of another version are dropped."""
    marks = query.getlist("mark") if whole_number(query.get("seen")) == version.pk else []
    return sorted({mark for mark in map(whole_number, marks[:MOST_MARKS]) if mark < version.characters})


def whole_number(value: str | None) -> int:
    """From a query string, where anything else counts as 0."""
    return int(value[:15]) if value and value.isdecimal() else 0
