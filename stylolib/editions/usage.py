"""How often each author uses each word and mark."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.text.counts import Counts, Floats
from stylolib.text.documents import Document
from stylolib.text.tokens import Column

# Authors past this number, those with least text, have no say in what counts as a convention.
MOST_AUTHORS = 300


@dataclass(frozen=True)
class Usage:
    """`counts` has a row for each author and a column for each term, the commonest first."""

    authors: list[str]
    terms: list[str]
    counts: sparse.csc_array

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        """The known texts' tokens as they are written."""
        known = [text for text in documents if text.author is not None]
        forms = Counts.joined(Counts.of_stream(text.words["form"], [slice(None)]) for text in known)
        return cls.of_counts([text.author or "" for text in known], forms)

    @classmethod
    def of_counts(cls, authors: Sequence[str], counts: Counts) -> Self:
        """From a row for each text."""
        names, owners = np.unique(authors, return_inverse=True)
        kept = np.sort(np.argsort(-np.bincount(owners, counts.totals), kind="stable")[:MOST_AUTHORS])
        membership = sparse.csr_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))
        return cls._ranked(names[kept].tolist(), counts.terms, membership[kept] @ counts.matrix)

    @classmethod
    def _ranked(cls, authors: list[str], terms: list[str], counts: sparse.sparray) -> Self:
        totals = counts.sum(axis=0)
        alphabetical = np.array(sorted(range(len(terms)), key=terms.__getitem__), np.intp)
        order = alphabetical[np.argsort(-totals[alphabetical], kind="stable")][: np.count_nonzero(totals)]
        return cls(authors, [terms[n] for n in order.tolist()], sparse.csc_array(counts)[:, order])

    def as_terms(self, parts: Sequence[Sequence[str]]) -> Self:
        """With each term replaced by its own list of others, which may be empty."""
        terms = Column.of([part for own in parts for part in own])
        bounds = np.cumsum([0, *map(len, parts)])
        merging = sparse.csr_array((np.ones(len(terms)), terms.ids, bounds), (len(parts), len(terms.strings)))
        return self._ranked(self.authors, terms.strings, self.counts @ merging)

    @cached_property
    def sizes(self) -> Floats:
        return np.maximum(self.counts.sum(axis=1), 1)

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def rates(self, side: NDArray[np.bool_]) -> Floats:
        """Each term's share of the text of these authors together."""
        return side @ self.counts / (side @ self.sizes)

    def named(self, side: NDArray[np.bool_]) -> list[str]:
        return [author for author, inside in zip(self.authors, side, strict=True) if inside]
