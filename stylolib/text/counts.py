"""Raw counts: what an extractor finds in samples, before anything is learned from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.text.documents import Document, Layer
from stylolib.text.tokens import Column, Numbering, pack, unpack

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Spans = Sequence[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    terms: list[str]

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))


@dataclass(frozen=True, eq=False)
class Counts:
    """One row a sample and one column a term. `totals` are the rows' lengths, rare terms included.

    Rows taken from a larger table keep its columns, so a column of zeros is not part of their vocabulary.
    """

    vocabulary: Vocabulary
    matrix: sparse.csr_array
    totals: NDArray
    # The last selection, since fitting asks for the same one several times, and a sweep for its beginning.
    _selected: list[tuple[list[str], sparse.csr_array]] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def of_stream(cls, stream: Column, slices: Sequence[slice]) -> Self:
        """Count the items of a stream within each slice."""
        parts = [stream.ids[part] for part in slices]
        totals = np.array([len(part) for part in parts], np.int64)
        width = max(len(stream.strings), 1)
        firsts = np.arange(len(parts) + 1) * width
        cells = np.repeat(firsts[:-1], totals) + np.concatenate(parts, dtype=np.intp)
        if firsts[-1] <= len(cells):
            tally = np.bincount(cells)
            cells, counts = np.flatnonzero(tally), tally[tally > 0]
        else:
            cells, counts = np.unique(cells, return_counts=True)
        rows = counts.astype(np.int32), cells % width, np.searchsorted(cells, firsts)
        return cls(
            Vocabulary(stream.strings), sparse.csr_array(rows, (len(parts), len(stream.strings))), totals
        )

    @classmethod
    def of_measures(cls, names: Sequence[str], values: Floats) -> Self:
        """Measures that need no denominator, such as a mean word length."""
        return cls(Vocabulary(list(names)), sparse.csr_array(values), np.ones(len(values), np.int64))

    @classmethod
    def stack(cls, parts: Iterable[Counts]) -> Counts:
        """Rows of several tables, with terms in alphabetical order so that ties fall the same way always."""
        return cls.joined(parts).alphabetical()

    @classmethod
    def joined(cls, parts: Iterable[Counts]) -> Self:
        """Rows of several tables, of which only one need be in memory at a time."""
        numbers = Numbering()
        pieces = []
        for part in parts:
            own, matrix = numbers.of(part.terms), part.matrix
            pieces.append((matrix.data, own.take(matrix.indices), np.diff(matrix.indptr), part.totals))
        data, columns, widths, totals = map(np.concatenate, zip(*pieces, strict=True))
        bounds = np.append(0, np.cumsum(widths)).astype(np.int32)
        matrix = sparse.csr_array((data, columns, bounds), (len(totals), len(numbers)))
        return cls(Vocabulary(list(numbers)), matrix, totals)

    def alphabetical(self) -> Counts:
        order = sorted(range(len(self.terms)), key=self.terms.__getitem__)
        places = np.argsort(order).astype(np.int32)
        parts = self.matrix.data, places.take(self.matrix.indices), self.matrix.indptr
        terms = list(map(self.terms.__getitem__, order))
        return Counts(Vocabulary(terms), sparse.csr_array(parts, self.matrix.shape), self.totals)

    @property
    def terms(self) -> list[str]:
        return self.vocabulary.terms

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: Indices) -> Counts:
        if np.array_equal(rows, np.arange(len(self))) and rows.dtype != bool:
            return self
        return Counts(self.vocabulary, self.matrix[rows], self.totals[rows])

    def ranked(self, *, min_samples: int = 1) -> Indices:
        """The columns found in enough samples, the most frequent first."""
        if min_samples <= 1:
            return self._ranking
        holders = np.bincount(self.matrix.indices, minlength=len(self.terms))
        return self._ranking[holders[self._ranking] >= min_samples]

    @cached_property
    def _ranking(self) -> Indices:
        sums = np.bincount(self.matrix.indices, self.matrix.data, len(self.terms))
        columns = np.flatnonzero(sums)
        return columns[np.argsort(-sums[columns], kind="stable")]

    def most_frequent(self, limit: int | None = None, *, skip: int = 0, min_samples: int = 1) -> list[str]:
        return list(map(self.terms.__getitem__, self.ranked(min_samples=min_samples)[skip:][:limit].tolist()))

    def select(self, terms: Sequence[str]) -> sparse.csr_array:
        """These terms' counts; a term that the table lacks counts zero."""
        for latest, matrix in self._selected:
            if latest[: len(terms)] == terms:
                return matrix if len(terms) == len(latest) else matrix[:, : len(terms)]
        index = self.vocabulary.index
        columns = np.fromiter(map(index.get, terms, repeat(-1)), np.intp, len(terms))
        found = np.flatnonzero(columns >= 0)
        chosen = self.matrix[:, columns[found]]
        matrix = sparse.csr_array(
            (chosen.data, found[chosen.indices], chosen.indptr), (len(self), len(terms))
        )
        self._selected[:] = [(list(terms), matrix)]
        return matrix

    def frequencies(self, terms: Sequence[str]) -> Floats:
        return self.select(terms).toarray() / np.maximum(self.totals, 1)[:, None]

    def to_bytes(self) -> bytes:
        matrix = self.matrix
        return pack(
            {"terms": self.terms},
            data=matrix.data,
            columns=matrix.indices,
            rows=matrix.indptr,
            totals=self.totals,
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        strings, arrays = unpack(data)
        parts = (
            arrays["data"].astype(float),
            arrays["columns"].astype(np.int32),
            arrays["rows"].astype(np.int32),
        )
        matrix = sparse.csr_array(parts, (len(arrays["totals"]), len(strings["terms"])))
        return cls(Vocabulary(strings["terms"]), matrix, arrays["totals"].astype(np.int64))


class Extractor(ABC):
    """Counts one kind of thing. Subclasses are frozen dataclasses: their repr keys the stored counts."""

    # Raise it when the same parameters come to give other counts.
    version = 1

    @property
    @abstractmethod
    def layer(self) -> Layer: ...

    @abstractmethod
    def count(self, document: Document, spans: Spans) -> Counts:
        """One row for each range of characters."""

    def count_together(self, spans: Mapping[Document, Spans]) -> Counts | None:
        """The stack of the documents' counts, if there is a faster way to it than one by one."""
        return None
