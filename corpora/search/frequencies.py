"""How often each term occurs in a set of texts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

from corpora.binary_rows import raw_rows
from corpora.models import Shelving, Vocabulary
from corpora.models.catalogue import TextQuerySet
from corpora.search import postings, vocabulary
from corpora.search.phrases import layer_for
from corpora.search.segments import Entry, index_entries, tokens_of
from corpora.search.vocabulary import Tally


class Frequency(NamedTuple):
    term: str
    occurrences: int
    per_cent: float
    texts: int


class FrequencyList(NamedTuple):
    """`rows` are the ranks that were asked for; the figures cover all."""

    rows: list[Frequency]
    term_count: int
    token_count: int
    text_count: int


def frequencies(texts: TextQuerySet, column: str, ranks: slice) -> FrequencyList:
    with index_entries(texts, layer_for(column)) as entries:
        if not entries:
            return FrequencyList([], 0, 0, 0)
        tallies, terms = _tallies(entries, column)
        everything = vocabulary.added(list(tallies.values()))
        codes, counts, spread = (values[ranks] for values in everything)
        names = _names(codes, tallies, terms, column)
    total = int(everything.counts.sum())
    rows = [
        Frequency(names[code], count, 100 * count / total, having)
        for code, count, having in zip(codes.tolist(), counts.tolist(), spread.tolist(), strict=True)
    ]
    rows.sort(key=lambda row: (-row.occurrences, row.term))
    return FrequencyList(rows, len(everything.codes), total, len(entries))


def _tallies(entries: Sequence[Entry], column: str) -> tuple[dict[int | None, Tally], dict[int | None, str]]:
    """A tally for each segment. The loose texts make one more, and only its terms are known yet."""
    numbers = defaultdict(list)
    for entry in entries:
        numbers[entry.segment].append(entry.number)
    tallies: dict[int | None, Tally] = {}
    terms: dict[int | None, str] = {}
    if numbers.pop(None, None):
        layers = tokens_of(entry for entry in entries if entry.segment is None).values()
        joined = postings.as_terms(tokens[column] for tokens in layers)
        loose = vocabulary.stored(joined, [len(tokens) for tokens in layers], column)
        tallies[None], terms[None] = vocabulary.tally_of_all(loose.totals), loose.terms
    sizes = Shelving.objects.filter(segment__in=numbers).values_list("segment").annotate(Count("id"))
    whole = {segment for segment, size in sizes if size == len(numbers[segment])}
    stored = Vocabulary.objects.filter(column=column)
    for segment, data in raw_rows(stored.filter(segment__in=whole).values_list("segment", "totals")):
        tallies[segment] = vocabulary.tally_of_all(data)
    for segment, data in raw_rows(
        stored.filter(segment__in=numbers.keys() - whole).values_list("segment", "by_layer")
    ):
        tallies[segment] = vocabulary.tally_of_some(data, numbers[segment])
    return tallies, terms


def _names(
    codes: NDArray[np.uint64], tallies: dict[int | None, Tally], terms: dict[int | None, str], column: str
) -> dict[int, str]:
    """Each code is looked up in the first segment that has it, so most segments' terms are never fetched."""
    places = {}
    for segment, tally in tallies.items():
        if len(codes) and len(tally.codes):
            at = np.searchsorted(tally.codes, codes)
            if (here := tally.codes.take(at, mode="clip") == codes).any():
                places[segment] = dict(zip(codes[here].tolist(), at[here].tolist(), strict=True))
                codes = codes[~here]
    stored = Vocabulary.objects.filter(column=column, segment__in=places.keys() - {None})
    terms = terms | dict(stored.values_list("segment", "terms"))
    names: dict[int, str] = {}
    for segment, found in places.items():
        listed = terms[segment].split("\n")
        names |= {code: listed[number] for code, number in found.items()}
    return names
