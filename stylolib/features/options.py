"""The options shared by every method that takes vectors."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from stylolib.features.catalogue import FeatureName, SetOptions, layer_for
from stylolib.features.sampling import SamplingOptions
from stylolib.features.selection import SelectionOptions
from stylolib.features.sets import FeatureSet, Vectoriser
from stylolib.options import Options
from stylolib.text.cutting import cut_blocks
from stylolib.text.documents import Document
from stylolib.text.samples import Samples

MostFrequent = Annotated[
    int,
    Field(
        ge=1, le=20_000, title="Most frequent words", description="How many of the commonest terms to use."
    ),
]


SHORTEST_BLOCK, LONGEST_BLOCK = 50, 10**6
LONGEST_LIST = 200


def _whole_or_long_enough(words: int) -> int:
    if 0 < words < SHORTEST_BLOCK:
        raise ValueError(f"it should be at least {SHORTEST_BLOCK}, or 0 for whole texts")
    return words


def spelt_out(items: object) -> object:
    """A list in which 100-500:100 stands for 100, 200, 300, 400 and 500."""
    if not isinstance(items, list | tuple):
        return [items]
    numbers: list[object] = []
    for item in items:
        if found := re.fullmatch(r"(\d{1,5})[-–](\d{1,5}):([1-9]\d{0,4})", str(item)):
            first, last, step = map(int, found.groups())
            numbers += range(first, last + 1, step)[: LONGEST_LIST + 1]
        else:
            numbers.append(item)
        if len(numbers) > LONGEST_LIST:
            raise ValueError(f"it should list at most {LONGEST_LIST} values")
    return numbers


WordCounts = Annotated[tuple[Annotated[int, Field(ge=1, le=20_000)], ...], BeforeValidator(spelt_out)]
CullingLevels = Annotated[tuple[Annotated[int, Field(ge=0, le=100)], ...], BeforeValidator(spelt_out)]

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


class VectorOptions(SetOptions, SamplingOptions, SelectionOptions):
    features: tuple[FeatureName, ...] = Field(
        ("words",),
        min_length=1,
        title="Features",
        description="What to count, in any combination. The last four are Hirst and Feiguina's groups.",
    )
    mfw: MostFrequent = 150
    start_rank: int = Field(
        1, ge=1, le=20_000, title="Start at rank", description="Pass over the terms commoner than this one."
    )
    block: BlockSize = 0

    @model_validator(mode="after")
    def _bags_hold_words(self) -> Self:
        if self.sampling == "random" and self.features != ("words",):
            raise ValueError("random samples have no sentences, so the features should be words alone")
        return self

    @classmethod
    def like(cls, other: Options, **changes: Any) -> Self:
        """With the other's values for the options that both have."""
        return cls(**{name: value for name, value in other if name in cls.model_fields} | changes)

    def word_set(self) -> FeatureSet:
        return FeatureSet(
            self.terms(), self.mfw, self.start_rank - 1, self.min_texts, selection=self.selection()
        )

    def feature_sets(self) -> list[FeatureSet]:
        return self.sets_named(self.features)

    def vectoriser(self) -> Vectoriser:
        return Vectoriser(self.feature_sets())

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return layer_for(self.feature_sets(), documents) == "tagged"

    def cut(self, documents: Sequence[Document]) -> Samples:
        if self.sampling != "none":
            return self.sampled(documents)
        if not self.block or not all(document.is_running_text for document in documents):
            return Samples.whole(documents)
        return cut_blocks(documents, self.block, layer_for(self.feature_sets(), documents))
