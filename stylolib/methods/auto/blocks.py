"""Texts cut into short blocks, and each block's counts in every view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.methods.auto.views import VIEWS, Runs, Scope, Stream
from stylolib.text.counts import Floats, Indices
from stylolib.text.cutting import equal_parts
from stylolib.text.samples import Sample

BLOCK_WORDS = 250
HASHES = 2**31


@dataclass(frozen=True)
class Table:
    """One view of some blocks: a row for each block, and a column for each of `terms`, which are sorted."""

    terms: NDArray[np.int32]
    values: sparse.csr_array

    def take(self, rows: Indices) -> "Table":
        return Table(self.terms, self.values[rows])

    def with_terms(self, terms: NDArray[np.int32]) -> sparse.csr_array:
        return _renumbered(self.values, columns_of(self.terms, terms), len(terms))


@dataclass(frozen=True)
class Blocks:
    """`sizes` are lengths, with 1 for a block of standard length. There is one table for each view."""

    sizes: Floats
    tables: list[Table]

    @classmethod
    def count(cls, blocks: Sequence[Sample], scope: Scope) -> Self:
        sizes = np.array([max(block.word_count, 1) for block in blocks]) / BLOCK_WORDS
        parts: list[list[tuple[NDArray, ...]]] = [[] for _ in VIEWS]
        for document, own in groupby(blocks, lambda block: block.document):
            spans = np.array([(block.start, block.end) for block in own], np.int32)
            stream = Stream(Sample(document, int(spans.min()), int(spans.max())), scope)
            edges = np.searchsorted(stream.starts, spans)
            for view, part in zip(VIEWS, parts, strict=True):
                part.append(_counted(view(stream), edges))
        return cls(sizes, [_table(parts.pop(0), sizes) for _ in VIEWS])

    def take(self, rows: Indices) -> "Blocks":
        return Blocks(self.sizes[rows], [table.take(rows) for table in self.tables])


def cut(samples: Iterable[Sample]) -> tuple[list[Sample], Indices]:
    """The samples' blocks, and the number of the sample that each came from."""
    parts = [equal_parts(sample, BLOCK_WORDS) for sample in samples]
    return [block for own in parts for block in own], np.repeat(np.arange(len(parts)), list(map(len, parts)))


def summing(groups: NDArray, weights: NDArray) -> sparse.csr_array:
    """The matrix that adds up weighted rows by group, with the groups in sorted order."""
    numbers = np.unique(groups, return_inverse=True)[1].astype(np.int32)
    return sparse.csr_array((weights, (numbers, np.arange(len(groups), dtype=np.int32))))


def averaging(groups: NDArray, sizes: Floats) -> sparse.csr_array:
    numbers = np.unique(groups, return_inverse=True)[1]
    return summing(numbers, sizes / np.bincount(numbers, sizes)[numbers])


def columns_of(wanted: NDArray, terms: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where each wanted term is among the sorted terms, or -1."""
    columns = np.searchsorted(terms, wanted).astype(np.int32)
    return np.where(np.append(terms, -1)[columns] == wanted, columns, np.int32(-1))


def _renumbered(values: sparse.csr_array, columns: NDArray[np.int32], width: int) -> sparse.csr_array:
    indices = columns[values.indices]
    kept = np.flatnonzero(indices >= 0)
    bounds = np.searchsorted(kept, values.indptr).astype(np.int32)
    return sparse.csr_array((values.data[kept], indices[kept], bounds), (values.shape[0], width))


def _counted(view: Sequence[Runs], edges: Indices) -> tuple[NDArray, ...]:
    """The distinct runs inside each range of tokens: their hashes, their counts, and how many each range has."""
    cells = [np.zeros(0, np.uint64)]
    for runs in view:
        starts = np.searchsorted(runs.firsts, edges[:, 0].astype(np.int32))
        lengths = np.maximum(np.searchsorted(runs.lasts, edges[:, 1].astype(np.int32)) - starts, 0)
        inside = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        cells.append(
            np.repeat(np.arange(len(edges), dtype=np.uint64) * HASHES, lengths) + runs.hashes[inside]
        )
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    widths = np.diff(np.searchsorted(distinct, np.arange(len(edges) + 1, dtype=np.uint64) * HASHES))
    return (distinct % HASHES).astype(np.int32), counts.astype(np.float32), widths


def _table(parts: list[tuple[NDArray, ...]], sizes: Floats) -> Table:
    hashes, counts, widths = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()
    # The root of the count that a standard block would have. A single occurrence says only how often
    # blocks have the term at all, so it is scaled in proportion.
    stretch = np.repeat((1 / sizes).astype(np.float32), widths)
    values = counts * stretch / np.sqrt(1 + (counts - 1) * stretch)
    terms, columns = _numbered(hashes)
    bounds = np.append(0, np.cumsum(widths)).astype(np.int32)
    return Table(terms, sparse.csr_array((values, columns, bounds), (len(sizes), len(terms))))


def _numbered(hashes: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """`np.unique` with its inverse, in a fraction of the time and memory: one sort of hashes with places."""
    pairs = np.column_stack([np.arange(len(hashes), dtype="<i4"), hashes.astype("<i4", copy=False)])
    pairs.view("<i8").sort(axis=0)
    places, ordered = pairs.T
    fresh = np.diff(ordered, prepend=np.int32(-1)) != 0
    columns = np.empty(len(hashes), np.int32)
    columns[places] = np.cumsum(fresh, dtype=np.int32) - 1
    return ordered[fresh], columns
