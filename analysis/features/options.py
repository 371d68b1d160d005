"""The options shared by every method that takes vectors."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from analysis.documents import Document
from analysis.features.blocks import cut_blocks
from analysis.features.catalogue import FeatureName, SetOptions, layer_for
from analysis.features.sets import FeatureSet, Vectoriser
from analysis.features.terms import TermOptions
from analysis.samples import Samples

MostFrequent = Annotated[
    int,
    Field(
        ge=1, le=20_000, title="Most frequent words", description="How many of the commonest terms to use."
    ),
]


SHORTEST_BLOCK, LONGEST_BLOCK = 50, 10**6


def _whole_or_long_enough(words: int) -> int:
    if 0 < words < SHORTEST_BLOCK:
        raise ValueError(f"it should be at least {SHORTEST_BLOCK}, or 0 for whole texts")
    return words


BlockSize = Annotated[
    int,
    Field(
        ge=0,
        le=LONGEST_BLOCK,
        title="Block size",
        description="Cut texts at the first sentence end after this many words and marks; 0 keeps them whole.",
    ),
    AfterValidator(_whole_or_long_enough),
]


class VectorOptions(SetOptions, TermOptions):
    features: tuple[FeatureName, ...] = Field(
        ("words",),
        min_length=1,
        title="Features",
        description="What to count, in any combination. The last four are Hirst and Feiguina's groups.",
    )
    mfw: MostFrequent = 150
    block: BlockSize = 0

    def word_set(self) -> FeatureSet:
        return FeatureSet(self.terms(), top=self.mfw, min_samples=self.min_texts)

    def feature_sets(self) -> list[FeatureSet]:
        return self.sets_named(self.features)

    def vectoriser(self) -> Vectoriser:
        return Vectoriser(self.feature_sets())

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return layer_for(self.feature_sets(), documents) == "tagged"

    def cut(self, documents: Sequence[Document]) -> Samples:
        if not self.block:
            return Samples.whole(documents)
        return cut_blocks(documents, self.block, layer_for(self.feature_sets(), documents))
