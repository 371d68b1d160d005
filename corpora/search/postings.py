"""The places of each term in a run of tokens, stored in rows by the terms' first letters.

A rare term's places are a list of positions, and a common one's a bitmap: whichever is smaller.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from corpora.search.phrases import Mask, Slot, term_of
from stylolib.text.tokens import Column

PREFIX = 3
_NUMBER = np.dtype("<u4")


class Row(NamedTuple):
    prefix: str
    terms: str
    counts: bytes
    places: bytes


def as_terms(columns: Iterable[Column]) -> Column:
    """The columns end to end, in lower case, with the terms in alphabetical order."""
    joined = Column.join(columns)
    spelt = list(map(term_of, joined.strings))
    numbers = {term: number for number, term in enumerate(sorted(set(spelt)))}
    return Column(list(numbers), np.array([numbers[term] for term in spelt], np.int32)[joined.ids])


def rows_of(terms: Column) -> Iterator[Row]:
    counts = np.bincount(terms.ids, minlength=len(terms.strings))
    bounds = [0, *np.cumsum(counts).tolist()]
    # NumPy sorts numbers of 16 bits or fewer by radix, many times faster.
    positions = np.argsort(terms.ids.astype(np.min_scalar_type(len(counts))), kind="stable").astype(_NUMBER)

    def places(number: int) -> bytes:
        own = positions[bounds[number] : bounds[number + 1]]
        is_listed = own.nbytes < _bitmap_size(len(terms))
        return (own if is_listed else np.packbits(terms.ids == number)).tobytes()

    for prefix, group in groupby(range(len(counts)), key=lambda number: terms.strings[number][:PREFIX]):
        numbers = list(group)
        span = slice(numbers[0], numbers[-1] + 1)
        names = "\n".join(terms.strings[span])
        yield Row(prefix, names, counts[span].astype(_NUMBER).tobytes(), b"".join(map(places, numbers)))


def mask_of(slot: Slot, rows: Iterable[Row], length: int) -> Mask:
    """Which of a segment's tokens fit the slot."""
    mask, bitmap = np.zeros(length, bool), _bitmap_size(length)
    for row in rows:
        sizes = np.minimum(np.frombuffer(row.counts, _NUMBER) * _NUMBER.itemsize, bitmap).tolist()
        offset = 0
        for term, size in zip(row.terms.split("\n"), sizes, strict=True):
            if slot.accepts(term):
                data = memoryview(row.places)[offset : offset + size]
                if size < bitmap:
                    mask[np.frombuffer(data, _NUMBER)] = True
                else:
                    mask |= np.unpackbits(np.frombuffer(data, np.uint8), count=length).view(bool)
            offset += size
    return mask


def _bitmap_size(length: int) -> int:
    return (length + 7) // 8
