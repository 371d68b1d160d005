"""Samples are stretches of documents: the rows that methods learn from and attribute."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from stylolib.text.counts import Counts, Extractor
from stylolib.text.documents import Document
from stylolib.text.works import Works, numbered

MANY_TEXTS = 20


@dataclass(frozen=True)
class Sample:
    document: Document
    start: int
    end: int

    @classmethod
    def whole(cls, document: Document) -> Self:
        return cls(document, 0, document.characters)

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == self.document.characters

    @cached_property
    def word_starts(self) -> NDArray[np.int32]:
        starts = self.document.word_starts
        return starts[slice(*starts.searchsorted(np.array([self.start, self.end], np.int32)))]

    @property
    def word_count(self) -> int:
        return self.document.word_count if self.is_whole else len(self.word_starts)

    def words(self, first: int, last: int) -> Sample:
        """From the word after `first` others up to the end of word `last`, with the marks that follow it."""
        start = int(self.word_starts[first]) if first else self.start
        return Sample(
            self.document, start, int(self.word_starts[last]) if last < self.word_count else self.end
        )


@dataclass(frozen=True)
class Bag(Sample):
    """So many words drawn at random from a stretch, without replacement."""

    size: int
    seed: tuple[int, ...]

    @property
    def is_whole(self) -> bool:
        return False

    @property
    def word_count(self) -> int:
        return self.size

    def drawn(self, counts: NDArray) -> NDArray[np.int64]:
        """Its share of the stretch's counts."""
        whole = counts.round().astype(np.int64)
        share = min(round(int(whole.sum()) * self.size / self.document.word_count), int(whole.sum()))
        return np.random.default_rng(self.seed).multivariate_hypergeometric(whole, share, method="count")


class Samples:
    """The `X` of every estimator. A subset shares its parent's counts and works, so folds never count again."""

    def __init__(self, samples: Iterable[Sample]) -> None:
        self._all = list(samples)
        self._rows = np.arange(len(self._all))
        self._counts: dict[Extractor, Counts] = {}
        self._works: list[NDArray[np.intp]] = []
        self._latest: tuple[Extractor, Counts] | None = None

    @classmethod
    def whole(cls, documents: Iterable[Document]) -> Self:
        return cls(map(Sample.whole, documents))

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Sample]:
        return map(self._all.__getitem__, self._rows.tolist())

    def take(self, rows: ArrayLike) -> Samples:
        """A subset, by positions or by a mask."""
        subset = Samples([])
        subset._all, subset._rows, subset._counts = self._all, self._rows[np.asarray(rows)], self._counts
        subset._works = self._works
        return subset

    @cached_property
    def authors(self) -> NDArray[np.str_]:
        return np.array([sample.document.author or "" for sample in self])

    @cached_property
    def works(self) -> NDArray[np.intp]:
        """A number for each sample's work, from 0."""
        if not self._works:
            documents = [sample.document for sample in self._all]
            self._works.append(Works(dict.fromkeys(documents)).numbers[numbered(documents)])
        return numbered(self._works[0][self._rows].tolist())

    @cached_property
    def documents(self) -> list[Document]:
        return list(dict.fromkeys(sample.document for sample in self))

    @cached_property
    def texts(self) -> NDArray[np.intp]:
        return numbered([sample.document for sample in self])

    @cached_property
    def share_words(self) -> bool:
        """Whether any two overlap, so that a test on one would be a test on part of another."""
        return any(one.document is other.document and one.end > other.start for one, other in pairwise(self))

    def counts(self, extractor: Extractor) -> Counts:
        """The table is shared between callers, so leave it as it is."""
        if extractor not in self._counts:
            self._counts[extractor] = _count(self._all, extractor)
        if self._latest is None or self._latest[0] != extractor:
            self._latest = extractor, self._counts[extractor][self._rows]
        return self._latest[1]


def _count(samples: Sequence[Sample], extractor: Extractor) -> Counts:
    if not any(isinstance(sample, Bag) for sample in samples):
        return _count_stretches(samples, extractor)
    stretches = [Sample(sample.document, sample.start, sample.end) for sample in samples]
    counts = _count_stretches(list(dict.fromkeys(stretches)), extractor)[numbered(stretches)]
    matrix, totals = sparse.csr_array(counts.matrix.sorted_indices()), counts.totals.copy()
    for row, sample in enumerate(samples):
        if isinstance(sample, Bag):
            own = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
            # A frequency table lists only some of a text's words; the rest are drawn too.
            drawn = sample.drawn(np.append(own, [max(totals[row] - own.sum(), 0)]))
            own[:], totals[row] = drawn[:-1], drawn.sum()
    matrix.eliminate_zeros()
    return Counts(counts.vocabulary, matrix, totals)


def _count_stretches(samples: Sequence[Sample], extractor: Extractor) -> Counts:
    rows: dict[Document, list[int]] = defaultdict(list)
    for row, sample in enumerate(samples):
        rows[sample.document].append(row)
    spans = {document: [(samples[r].start, samples[r].end) for r in own] for document, own in rows.items()}
    keys = {
        document: f"{extractor!r} v{extractor.version} {hashlib.sha256(repr(own).encode()).hexdigest()[:24]}"
        for document, own in spans.items()
    }
    store = samples[0].document.store

    def one_by_one() -> Counts:
        stored = store.remember(
            extractor.layer, keys, lambda text: extractor.count(text, spans[text]).to_bytes()
        )
        return Counts.stack(map(Counts.from_bytes, stored))

    def together() -> bytes:
        return (extractor.count_together(spans) or one_by_one()).to_bytes()

    # Joining many texts' vocabularies would be most of the work of a second question on them.
    many = len(keys) >= MANY_TEXTS
    counts = (
        Counts.from_bytes(store.remember_together(extractor.layer, keys, together)) if many else one_by_one()
    )
    return counts[np.argsort(np.concatenate(list(rows.values())))]
