"""Raw counts: what an extractor finds in samples, before anything is learned from them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.documents import Document, Layer
from corpora.nlp.tokens import Column, pack, unpack

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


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
    # The last selection, since fitting asks for the same one several times.
    _selected: list[tuple[list[str], sparse.csr_array]] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def of_stream(cls, stream: Column, slices: Sequence[slice]) -> Self:
        """Count the items of a stream within each slice."""
        parts = [stream.ids[part] for part in slices]
        totals = np.array([len(part) for part in parts], np.int64)
        width = max(len(stream.strings), 1)
        cells = np.repeat(np.arange(len(parts)), totals) * width + np.concatenate(parts)
        cells, counts = np.unique(cells, return_counts=True)
        shape = (len(parts), len(stream.strings))
        return cls(
            Vocabulary(stream.strings), sparse.csr_array((counts, divmod(cells, width)), shape), totals
        )

    @classmethod
    def of_measures(cls, names: Sequence[str], values: Floats) -> Self:
        """Measures that need no denominator, such as a mean word length."""
        return cls(Vocabulary(list(names)), sparse.csr_array(values), np.ones(len(values), np.int64))

    @classmethod
    def stack(cls, parts: Sequence["Counts"]) -> Self:
        """Rows of several tables, with terms in alphabetical order so that ties fall the same way always."""
        # One look-up a term: each is numbered as it first comes, and renumbered once all are sorted.
        numbers: dict[str, int] = defaultdict(count().__next__)
        columns = [
            np.fromiter(map(numbers.__getitem__, part.terms), np.int32, len(part.terms)) for part in parts
        ]
        terms = sorted(numbers)
        places = np.argsort(np.fromiter(map(numbers.__getitem__, terms), np.int32, len(terms))).astype(
            np.int32
        )
        blocks = [
            sparse.csr_array(
                (part.matrix.data, places[own[part.matrix.indices]], part.matrix.indptr),
                (len(part), len(terms)),
            )
            for part, own in zip(parts, columns, strict=True)
        ]
        matrix = sparse.vstack(blocks, format="csr", dtype=np.float64)
        return cls(Vocabulary(terms), matrix, np.concatenate([part.totals for part in parts]))

    @property
    def terms(self) -> list[str]:
        return self.vocabulary.terms

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: Indices) -> "Counts":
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
        if self._selected and self._selected[0][0] == terms:
            return self._selected[0][1]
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
    def count(self, document: Document, spans: Sequence[tuple[int, int]]) -> Counts:
        """One row for each range of characters."""
