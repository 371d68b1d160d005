"""The options shared by every method that takes vectors."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from analysis.documents import Document
from analysis.features.sets import FeatureSet, Vectoriser
from analysis.features.terms import TermOptions

MostFrequent = Annotated[
    int,
    Field(
        ge=1, le=20_000, title="Most frequent words", description="How many of the commonest terms to use."
    ),
]


class VectorOptions(TermOptions):
    mfw: MostFrequent = 150

    def feature_sets(self) -> list[FeatureSet]:
        return [FeatureSet(self.terms(), top=self.mfw, min_samples=self.min_texts)]

    def vectoriser(self) -> Vectoriser:
        return Vectoriser(self.feature_sets())

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return any(features.extractor.layer == "tagged" for features in self.feature_sets())
