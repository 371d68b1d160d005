"""Feature sets turn samples into dense vectors, with columns chosen from the training samples alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from stylolib.errors import Refusal
from stylolib.features.selection import TermFilter
from stylolib.text.counts import Counts, Extractor, Floats
from stylolib.text.samples import Samples

MOST_CELLS = 10**8


def require_room(samples: int, features: int) -> None:
    if samples * features > MOST_CELLS:
        raise Refusal(
            f"{samples:,} samples of {features:,} features make more than {MOST_CELLS:,} figures: "
            "choose longer blocks or fewer features."
        )


@dataclass(frozen=True)
class FeatureSet:
    """The relative frequencies of an extractor's commonest terms."""

    extractor: Extractor
    top: int | None = None
    skip: int = 0
    min_samples: int = 1
    # Goes before a term's name in reports, where the term alone would be unclear.
    kind: str = ""
    selection: TermFilter | None = None

    def choose(self, samples: Samples) -> list[str]:
        counts = by_sample = samples.counts(self.extractor)
        if self.min_samples > 1 and not all(sample.is_whole for sample in samples):
            # The blocks of one text count as one text.
            texts = sparse.csr_array((np.ones(len(samples)), (samples.texts, np.arange(len(samples)))))
            counts = Counts(counts.vocabulary, texts @ counts.matrix, texts @ counts.totals)
        if self.selection is None or self.selection == TermFilter():
            return counts.most_frequent(self.top, skip=self.skip, min_samples=self.min_samples)
        ranked = self.selection.keep(counts.most_frequent(min_samples=self.min_samples), samples, by_sample)
        return ranked[self.skip :][: self.top]

    def name(self, term: str) -> str:
        return f"{self.kind} {term}" if self.kind else term


class Vectoriser:
    def __init__(self, sets: Sequence[FeatureSet]) -> None:
        self.sets = sets

    def fit(self, samples: Samples) -> Self:
        self.terms_ = [(features.extractor, features.choose(samples)) for features in self.sets]
        self.names_ = [
            features.name(term)
            for features, (_, terms) in zip(self.sets, self.terms_, strict=True)
            for term in terms
        ]
        if not self.names_:
            raise Refusal("The known texts have nothing to count with these options: no term is left.")
        return self

    def transform(self, samples: Samples) -> Floats:
        require_room(len(samples), len(self.names_))
        return np.hstack([samples.counts(extractor).frequencies(terms) for extractor, terms in self.terms_])

    def pooled(self, samples: Samples, groups: Floats) -> Floats:
        """A row for each group of samples, as if its texts were joined. `groups` is groups by samples."""
        parts = []
        for extractor, terms in self.terms_:
            counts = samples.counts(extractor)
            parts.append((groups @ counts.select(terms)) / np.maximum(groups @ counts.totals, 1)[:, None])
        return np.hstack(parts)
