"""Feature sets turn samples into dense vectors, with columns chosen from the training samples alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.features.counts import Extractor, Floats
from analysis.samples import Samples
from projects.errors import Refusal


@dataclass(frozen=True)
class FeatureSet:
    """The relative frequencies of an extractor's commonest terms."""

    extractor: Extractor
    top: int | None = None
    skip: int = 0
    min_samples: int = 1

    def choose(self, samples: Samples) -> list[str]:
        counts = samples.counts(self.extractor)
        return counts.most_frequent(self.top, skip=self.skip, min_samples=self.min_samples)


class Vectoriser:
    def __init__(self, sets: Sequence[FeatureSet]) -> None:
        self.sets = sets

    def fit(self, samples: Samples) -> Self:
        self.terms_ = [(features.extractor, features.choose(samples)) for features in self.sets]
        self.names_ = [term for _, terms in self.terms_ for term in terms]
        if not self.names_:
            raise Refusal("The known texts have nothing to count with these options: no term is left.")
        return self

    def transform(self, samples: Samples) -> Floats:
        return np.hstack([samples.counts(extractor).frequencies(terms) for extractor, terms in self.terms_])

    def pooled(self, samples: Samples, groups: Floats) -> Floats:
        """A row for each group of samples, as if its texts were joined. `groups` is groups by samples."""
        parts = []
        for extractor, terms in self.terms_:
            counts = samples.counts(extractor)
            parts.append((groups @ counts.select(terms)) / np.maximum(groups @ counts.totals, 1)[:, None])
        return np.hstack(parts)
