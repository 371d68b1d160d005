"""Counts of runs that are too many to spell out, such as every five letters of a novel. Each is hashed to a number."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.text.counts import Indices
from stylolib.text.tokens import Column, Ints, ranges

Hashes = NDArray[np.uint64]
# For each run in some ranges, its hash and its range's number as one integer; and how many ranges there are.
Tally = tuple[Hashes, int]

MIXER = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Runs:
    """Run i reaches from token `firsts[i]` to token `lasts[i]`, inclusive."""

    hashes: Hashes
    firsts: Ints
    lasts: Ints

    @classmethod
    def of(cls, streams: Sequence[Hashes], tokens: Ints) -> Self:
        """Runs whose k-th item comes from the k-th stream. `tokens` says which token each item belongs to."""
        length = max(len(tokens) - len(streams) + 1, 0)
        hashes = np.zeros(length, np.uint64)
        for shift, stream in enumerate(streams):
            hashes ^= stream[shift : shift + length]
            hashes *= np.uint64(MIXER)
        # 31 bits are left, so that a hash can serve as a column's number.
        hashes >>= np.uint64(33)
        return cls(hashes, tokens[:length], tokens[len(streams) - 1 :])

    def touching(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which runs hold one of the marked tokens."""
        before = np.append(0, np.cumsum(marked))
        return before[self.lasts + 1] > before[self.firsts]

    def __getitem__(self, kept: NDArray) -> Runs:
        return Runs(self.hashes[kept], self.firsts[kept], self.lasts[kept])


def hash_of(string: str) -> int:
    return zlib.crc32(string.encode())


def hashed(column: Column) -> Hashes:
    codes = np.fromiter(map(zlib.crc32, map(str.encode, column.strings)), np.uint64, len(column.strings))
    return codes[column.ids]


def tally(kinds: Sequence[Runs], edges: Indices) -> Tally:
    """Of the runs that lie wholly inside each range of tokens."""
    cells = [np.zeros(0, np.uint64)]
    for runs in kinds:
        starts = np.searchsorted(runs.firsts, edges[:, 0].astype(np.int32))
        lengths = np.maximum(np.searchsorted(runs.lasts, edges[:, 1].astype(np.int32)) - starts, 0)
        cells.append(runs.hashes.take(ranges(starts, lengths)))
        cells[-1] <<= np.uint64(32)
        cells[-1] |= np.repeat(np.arange(len(edges), dtype=np.uint64), lengths)
    return np.concatenate(cells), len(edges)


@dataclass(frozen=True)
class HashedCounts:
    """A row for each range, and a column for each of `terms`, which are sorted.

    The cells lie column by column. There are far fewer rows than terms, so sums over a column stay in the cache.
    """

    terms: NDArray[np.int32]
    values: sparse.csc_array

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> Self:
        parts, height = [], 0
        for own, count in tallies:
            own += np.uint64(height)
            parts.append(own)
            height += count
        cells = np.concatenate(parts, dtype="<u8")
        del parts
        cells.sort()
        bounds = _bounds_of_equals(cells)
        rows, hashes = cells.take(bounds[:-1]).view("<i4").reshape(-1, 2).T
        del cells
        counts, columns = np.diff(bounds).astype(np.float32), _bounds_of_equals(hashes).astype(np.int32)
        values = sparse.csc_array((counts, rows.copy(), columns), (height, len(columns) - 1))
        return cls(hashes[columns[:-1]], values)

    def take(self, rows: Indices) -> HashedCounts:
        return HashedCounts(self.terms, self.values[rows])

    def only(self, columns: Indices) -> HashedCounts:
        return HashedCounts(self.terms[columns], self.values[:, columns])

    def with_terms(self, terms: NDArray[np.int32]) -> sparse.csc_array:
        own, theirs = self.shared_with(terms)
        values, bounds = self.values[:, own], np.zeros(len(terms) + 1, np.int32)
        bounds[theirs + 1] = np.diff(values.indptr)
        parts = values.data, values.indices, np.cumsum(bounds, dtype=np.int32)
        return sparse.csc_array(parts, (values.shape[0], len(terms)))

    def shared_with(self, terms: NDArray[np.int32]) -> tuple[Indices, NDArray[np.int32]]:
        """The columns whose terms are among these sorted ones, and their places there."""
        places = columns_of(self.terms, terms)
        own = np.flatnonzero(places >= 0)
        return own, places[own]


def columns_of(wanted: NDArray, terms: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where each wanted term is among the sorted terms, or -1."""
    columns = np.searchsorted(terms, wanted).astype(np.int32)
    return np.where(np.append(terms, [-1])[columns] == wanted, columns, np.int32(-1))


def _bounds_of_equals(ordered: NDArray) -> Indices:
    """Where each run of equal values begins, and where the last ends."""
    differs = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=differs[1:-1])
    return np.flatnonzero(differs)
