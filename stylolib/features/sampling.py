"""Samples of one size: consecutive, overlapping, or words drawn at random."""

import zlib
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from stylolib.errors import Refusal
from stylolib.options import Options
from stylolib.text.cutting import windows
from stylolib.text.documents import Document
from stylolib.text.samples import Bag, Sample, Samples

MOST_SAMPLES = 100_000
# Overlapping and random samples count words again and again, but no more than this many in all.
MOST_WORDS = 2 * 10**8


class SamplingOptions(Options):
    sampling: Literal["none", "consecutive", "overlapping", "random"] = Field(
        "none",
        title="Sampling",
        description="Replace each text by samples of one size. A shorter text stays whole.",
    )
    sample_size: int = Field(2000, ge=50, le=10**6, title="Sample size", description="Words in each sample.")
    overlap: int = Field(
        0,
        ge=0,
        le=10**6,
        title="Overlap",
        description="Words that a sample shares with the next; overlapping samples share half if this is 0.",
    )
    draws: int = Field(
        1, ge=1, le=1000, title="Random samples a text", description="How many to draw from each text."
    )
    draw_seed: int = Field(
        0, ge=0, lt=2**31, title="Seed of the random samples", description="Another seed draws other words."
    )

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.overlap >= self.sample_size:
            raise ValueError("the overlap should be less than the sample size")
        return self

    @property
    def step(self) -> int:
        half = self.sample_size // 2 if self.sampling == "overlapping" else 0
        return self.sample_size - (self.overlap or half)

    def sampled(self, documents: Sequence[Document]) -> Samples:
        number = sum(map(self._number_of, documents))
        if number > MOST_SAMPLES or number * self.sample_size > MOST_WORDS:
            raise Refusal(f"These options make {number:,} samples, which is too many: ask for fewer.")
        return Samples(sample for document in documents for sample in self._samples_of(document))

    def _number_of(self, document: Document) -> int:
        spare = document.word_count - self.sample_size
        if spare <= 0:
            return 0
        return self.draws if self.sampling == "random" else spare // self.step + 1

    def _samples_of(self, document: Document) -> Sequence[Sample]:
        if not self._number_of(document):
            return [Sample.whole(document)]
        if self.sampling != "random":
            return windows(Sample.whole(document), self.sample_size, self.step)
        # Seeded by name, so that a text's samples do not depend on the texts beside it.
        name = document.digest or document.name
        seeds = [(self.draw_seed, zlib.crc32(name.encode()), draw) for draw in range(self.draws)]
        return [Bag(document, 0, document.characters, self.sample_size, seed) for seed in seeds]
