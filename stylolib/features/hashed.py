"""Counts of runs that are too many to spell out, such as every five letters of a novel. Each is hashed to a number."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.text.counts import Indices
from stylolib.text.tokens import Column, Ints, ranges

Hashes = NDArray[np.uint64]
# The distinct runs of some ranges: their hashes, their counts, and how many each range has.
Tally = tuple[NDArray[np.int32], NDArray[np.float32], Indices]

# 31 bits, so that a hash can serve as a column's number.
HASHES = 2**31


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
            hashes *= np.uint64(0x9E3779B97F4A7C15)
        return cls(hashes >> np.uint64(33), tokens[:length], tokens[len(streams) - 1 :])

    def touching(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which runs hold one of the marked tokens."""
        before = np.append(0, np.cumsum(marked))
        return before[self.lasts + 1] > before[self.firsts]

    def __getitem__(self, kept: NDArray) -> Runs:
        return Runs(self.hashes[kept], self.firsts[kept], self.lasts[kept])


def hashed(column: Column) -> Hashes:
    codes = np.fromiter(map(zlib.crc32, map(str.encode, column.strings)), np.uint64, len(column.strings))
    return codes[column.ids]


def tally(kinds: Sequence[Runs], edges: Indices) -> Tally:
    """Of the runs that lie wholly inside each range of tokens."""
    cells = [np.zeros(0, np.uint64)]
    for runs in kinds:
        starts = np.searchsorted(runs.firsts, edges[:, 0].astype(np.int32))
        lengths = np.maximum(np.searchsorted(runs.lasts, edges[:, 1].astype(np.int32)) - starts, 0)
        rows = np.repeat(np.arange(len(edges), dtype=np.uint64) * HASHES, lengths)
        cells.append(rows + runs.hashes[ranges(starts, lengths)])
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    widths = np.diff(np.searchsorted(distinct, np.arange(len(edges) + 1, dtype=np.uint64) * HASHES))
    return (distinct % HASHES).astype(np.int32), counts.astype(np.float32), widths


@dataclass(frozen=True)
class HashedCounts:
    """A row for each range, and a column for each of `terms`, which are sorted."""

    terms: NDArray[np.int32]
    values: sparse.csr_array

    @classmethod
    def of(cls, tallies: list[Tally]) -> Self:
        """It empties the list, whose arrays can be large."""
        hashes, counts, widths = map(np.concatenate, zip(*tallies, strict=True))
        tallies.clear()
        terms, columns = _numbered(hashes)
        bounds = np.append(0, np.cumsum(widths)).astype(np.int32)
        return cls(terms, sparse.csr_array((counts, columns, bounds), (len(widths), len(terms))))

    def take(self, rows: Indices) -> HashedCounts:
        return HashedCounts(self.terms, self.values[rows])

    def with_terms(self, terms: NDArray[np.int32]) -> sparse.csr_array:
        indices = columns_of(self.terms, terms)[self.values.indices]
        kept = np.flatnonzero(indices >= 0)
        bounds = np.searchsorted(kept, self.values.indptr).astype(np.int32)
        return sparse.csr_array(
            (self.values.data[kept], indices[kept], bounds), (len(bounds) - 1, len(terms))
        )


def columns_of(wanted: NDArray, terms: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where each wanted term is among the sorted terms, or -1."""
    columns = np.searchsorted(terms, wanted).astype(np.int32)
    return np.where(np.append(terms, [-1])[columns] == wanted, columns, np.int32(-1))


def _numbered(hashes: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """`np.unique` with its inverse, in a fraction of the time and memory: one sort of hashes with places."""
    pairs = np.column_stack([np.arange(len(hashes), dtype="<i4"), hashes.astype("<i4", copy=False)])
    pairs.view("<i8").sort(axis=0)
    places, ordered = pairs.T
    fresh = np.diff(ordered, prepend=np.int32(-1)) != 0
    columns = np.empty(len(hashes), np.int32)
    columns[places] = np.cumsum(fresh, dtype=np.int32) - 1
    return ordered[fresh], columns
