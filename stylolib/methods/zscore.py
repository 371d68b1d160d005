"""Savoy's Z-score: how far each term's count lies from what the whole corpus leads one to expect."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.terms import TermOptions
from stylolib.methods.base import Method
from stylolib.methods.nearest import Compare, Nearest
from stylolib.methods.zscore_rows import ZScores
from stylolib.text.counts import Floats
from stylolib.text.documents import Document
from stylolib.text.samples import Samples


class SpecificityOptions(TermOptions):
    min_texts: int = Field(
        3,
        ge=1,
        le=10_000,
        title="Fewest texts",
        description="Keep only terms found in this many known texts.",
    )
    smoothing: float = Field(
        0.1, gt=0, le=10, title="Lidstone smoothing", description="Added to every term's count in the corpus."
    )


class Specificity:
    """Equations 3 and 4 of the paper, with Lidstone's smoothing."""

    def __init__(self, options: SpecificityOptions) -> None:
        self.extractor, self.options = options.terms(), options

    def fit(self, corpus: Samples) -> Specificity:
        counts, smoothing = corpus.counts(self.extractor), self.options.smoothing
        vocabulary = len(counts.ranked())
        # With fewer texts than the threshold asks for, the terms common to all of them are the nearest thing.
        self.terms_ = counts.most_frequent(min_samples=min(self.options.min_texts, len(corpus)))
        if not self.terms_ or vocabulary < 2:
            raise Refusal(
                f"Too few terms occur in {self.options.min_texts} known texts: lower the fewest texts."
            )
        self.counts_ = counts.select(self.terms_).sum(axis=0) + smoothing
        self.total_ = counts.totals.sum() + smoothing * vocabulary
        return self

    def transform(self, samples: Samples, *, added: Samples | None = None) -> ZScores:
        """`added` are texts that count towards the corpus besides those of `fit`."""
        in_corpus, corpus_size = self.counts_, self.total_
        if added is not None:
            more = added.counts(self.extractor)
            in_corpus, corpus_size = (
                in_corpus + more.select(self.terms_).sum(axis=0),
                corpus_size + more.totals.sum(),
            )
        counts = samples.counts(self.extractor)
        return ZScores.of(counts.select(self.terms_), counts.totals, in_corpus / corpus_size)


class ZScoreAttributor(Nearest):
    def __init__(self, spec: ZScore) -> None:
        self.spec = spec

    @property
    def uses_profiles(self) -> bool:
        return self.spec.compare == "profile"

    def _learn(self, samples: Samples) -> None:
        self.specificity_ = Specificity(self.spec).fit(samples)

    def transform(self, samples: Samples, *, added: Samples | None = None) -> ZScores:
        return self._levelled(self.specificity_.transform(samples, added=added))

    def profiles(self, known: Samples, groups: Floats, *, added: Samples | None = None) -> ZScores:
        return self._levelled(self.transform(known, added=added).means(groups))

    def distances(self, these: ZScores, those: ZScores) -> Floats:
        return these.distances(those)

    def decision_function(self, samples: Samples) -> Floats:
        if not self.spec.count_questioned:
            return super().decision_function(samples)
        return np.vstack([self._scores_counting(samples.take([row])) for row in range(len(samples))])

    def _scores_counting(self, sample: Samples) -> Floats:
        if self.uses_profiles:
            known = self.profiles(self.known_, self.members_, added=sample)
        else:
            known = self.transform(self.known_, added=sample)
        return self._scores(self.transform(sample, added=sample).distances(known))

    def _levelled(self, scores: ZScores) -> ZScores:
        return scores.levelled() if self.spec.level else scores


class ZScore(SpecificityOptions, Method):
    """Compares the terms that each text uses more, or less, than the corpus as a whole does (Savoy)."""

    name: ClassVar[str] = "zscore"
    title: ClassVar[str] = "Savoy's Z-score"
    scores_distance: ClassVar[bool] = True

    compare: Compare = "text"
    level: bool = Field(
        True,
        title="Level the texts",
        description="Scale each text's Z-scores to one size. The paper does not, which suits equal lengths only.",
    )
    count_questioned: bool = Field(
        False,
        title="Count the questioned text in the corpus",
        description="As the paper does, when it estimates each term's probability.",
    )

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return self.terms().layer == "tagged"

    def estimator(self, *, seed: int = 0) -> ZScoreAttributor:
        return ZScoreAttributor(self)
