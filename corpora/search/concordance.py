"""Every occurrence of a phrase in a set of texts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from corpora.binary_rows import raw_rows
from corpora.models import Postings
from corpora.models.catalogue import TextQuerySet
from corpora.search import lines, postings
from corpora.search.phrases import Phrase, Slot, layer_for
from corpora.search.segments import Entry, index_entries, tokens_of

TEXTS_A_QUERY = 50
TEXTS_TRIED_FOR_SNIPPETS = 20


class Hits(NamedTuple):
    """The first tokens of a text's occurrences of `length` tokens are `places` less `offset`."""

    entry: Entry
    places: NDArray
    length: int | NDArray
    offset: int = 0


class AuthorCount(NamedTuple):
    author: str | None
    occurrences: int
    per_10000: float


@dataclass(frozen=True)
class Concordance:
    """A sequence of (entry, line) that fetches only the slices asked for, so it can be paginated."""

    searched: list[Entry]
    readable: list[Hits]
    closed: list[Hits]

    def __len__(self) -> int:
        return self._line_count

    def __getitem__(self, part: slice) -> list[tuple[Entry, lines.Line]]:
        chosen, start, stop = [], part.start, part.stop
        for entry, places, length, offset in self.readable:
            if stop <= 0:
                break
            if len(own := places[max(start, 0) : stop]):
                lengths = np.broadcast_to(length, places.shape)[max(start, 0) : stop]
                chosen.append(Hits(entry, own, lengths, offset))
            start, stop = start - len(places), stop - len(places)
        groups = (chosen[first : first + TEXTS_A_QUERY] for first in range(0, len(chosen), TEXTS_A_QUERY))
        return [line for group in groups for line in self._lines(group)]

    @property
    def total(self) -> int:
        return len(self) + sum(len(hits.places) for hits in self.closed)

    @property
    def text_count(self) -> int:
        return len({hits.entry.annotation for hits in (*self.readable, *self.closed)})

    @cached_property
    def _line_count(self) -> int:
        return sum(len(hits.places) for hits in self.readable)

    def snippets(self) -> list[tuple[Entry, lines.Line]]:
        found = self._lines(self.closed[:TEXTS_TRIED_FOR_SNIPPETS], closed=True)
        return list(islice(found, lines.MOST_SNIPPETS))

    def by_author(self) -> list[AuthorCount]:
        counts: Counter[str | None] = Counter()
        words: Counter[str | None] = Counter()
        for entry in self.searched:
            words[entry.author] += entry.words
        for hits in (*self.readable, *self.closed):
            counts[hits.entry.author] += len(hits.places)
        rates = [
            AuthorCount(name, counts[name], 10_000 * counts[name] / (size or 1))
            for name, size in words.items()
        ]
        return sorted(rates, key=lambda rate: -rate.per_10000)

    def _lines(self, found: Sequence[Hits], *, closed: bool = False) -> Iterator[tuple[Entry, lines.Line]]:
        entries = {hits.entry.version: hits.entry for hits in found}
        layers = tokens_of(entries.values())
        spans_in = lines.snippet_spans if closed else lines.spans
        spans = [
            span
            for entry, places, length, offset in found
            if entry.annotation in layers
            for span in spans_in(
                entry.version, layers[entry.annotation], places - offset, places - offset + length - 1
            )
        ]
        return ((entries[line.span.version], line) for line in lines.lines(spans))


def concordance(texts: TextQuerySet, phrase: Phrase, *, closed: Collection[int] = ()) -> Concordance:
    """`closed` are the corpora that the user may not read.

    They are searched for single words only: a phrase's count would confirm each guess at the next word.
    """
    if len(phrase) > 1:
        texts = texts.exclude(corpus__in=closed)
    with index_entries(texts, layer_for(phrase.column)) as entries:
        scanned = [entry for entry in entries if phrase.characters and entry.corpus not in closed]
        indexed = [entry for entry in entries if not phrase.characters or entry.corpus in closed]
        found = {
            hits.entry.annotation: hits
            for hits in (*_scanned(scanned, phrase), *_hits(indexed, phrase))
            if len(hits.places)
        }
    ordered = [found[entry.annotation] for entry in entries if entry.annotation in found]
    if len(phrase.characters) > 1:
        # A closed corpus that lacks it as one word may have it as several, so its count is unknown.
        unknown = set(closed) - {hits.entry.corpus for hits in ordered}
        entries = [entry for entry in entries if entry.corpus not in unknown]
    return Concordance(
        entries,
        [hits for hits in ordered if hits.entry.corpus not in closed],
        [hits for hits in ordered if hits.entry.corpus in closed],
    )


def _scanned(entries: Sequence[Entry], phrase: Phrase) -> Iterator[Hits]:
    """The index knows only whole words."""
    for first in range(0, len(entries), TEXTS_A_QUERY):
        layers = tokens_of(some := entries[first : first + TEXTS_A_QUERY])
        for entry in some:
            firsts, lasts = phrase.find(layers[entry.annotation])
            yield Hits(entry, firsts, lasts - firsts + 1)


def _hits(entries: Sequence[Entry], phrase: Phrase) -> Iterator[Hits]:
    segments = defaultdict(list)
    for entry in entries:
        segments[entry.segment].append(entry)
    loose = segments.pop(None, [])
    layers = tokens_of(loose)
    yield from (Hits(entry, phrase.firsts(layers[entry.annotation]), len(phrase)) for entry in loose)

    slots = {slot for slot in phrase.slots if not slot.is_free}
    stored = Postings.objects.filter(_prefixes(slots), segment__in=segments, column=phrase.column)
    rows, lengths = defaultdict(list), {}
    for segment, length, *row in raw_rows(
        stored.values_list("segment", "segment__length", *postings.Row._fields)
    ):
        rows[segment].append(postings.Row(*row))
        lengths[segment] = length
    for segment, length in lengths.items():
        masks = {slot: postings.mask_of(slot, rows[segment], length) for slot in slots}
        places = phrase.starts(map(masks.get, phrase.slots), length)
        own = segments[segment]
        # An occurrence must end within the text in which it begins.
        bounds = np.searchsorted(places, [(e.start, e.start + e.length - len(phrase) + 1) for e in own])
        for entry, (first, stop) in zip(own, bounds.tolist(), strict=True):
            yield Hits(entry, places[first:stop], len(phrase), entry.start)


def _prefixes(slots: Collection[Slot]) -> Q:
    condition = Q(prefix__in={term[: postings.PREFIX] for slot in slots for term in slot.terms})
    for stem in {stem[: postings.PREFIX] for slot in slots for stem in slot.stems}:
        condition |= Q(prefix__startswith=stem)
    return condition
