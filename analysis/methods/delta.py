"""Burrows's Delta and its relatives: distances between z-scores of the most frequent terms."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from analysis.features.counts import Floats
from analysis.features.options import MostFrequent, VectorOptions
from analysis.methods.base import Method
from analysis.methods.nearest import Compare, Nearest, Standardiser
from analysis.samples import Samples

Distance = Literal["burrows", "cosine-delta"]


class DeltaAttributor(Nearest):
    def __init__(self, spec: "Delta") -> None:
        self.spec = spec

    @property
    def uses_profiles(self) -> bool:
        return self.spec.compare == "profile"

    def _learn(self, samples: Samples) -> None:
        self.vectoriser_ = self.spec.vectoriser().fit(samples)
        self.scale_ = Standardiser().fit(self.vectoriser_.transform(samples))

    def transform(self, samples: Samples) -> Floats:
        return self.scale_.transform(self.vectoriser_.transform(samples))

    def profiles(self, known: Samples, groups: Floats) -> Floats:
        return self.scale_.transform(self.vectoriser_.pooled(known, groups))

    def distances(self, these: Floats, those: Floats) -> Floats:
        if self.spec.distance == "burrows":
            return cdist(these, those, "cityblock") / these.shape[1]
        return np.nan_to_num(cdist(these, those, "cosine"), nan=1.0)


class Delta(VectorOptions, Method):
    """The mean difference between standardised frequencies of the commonest words (Burrows 2002)."""

    name: ClassVar[str] = "delta"
    title: ClassVar[str] = "Burrows's Delta"
    scores_distance: ClassVar[bool] = True

    compare: Compare = "profile"
    distance: Distance = Field(
        "burrows", title="Distance", description="How two texts' frequencies are compared."
    )

    def estimator(self, *, seed: int = 0) -> DeltaAttributor:
        return DeltaAttributor(self)


class CosineDelta(Delta):
    """The angle between standardised frequencies of the commonest words. It stays good with long word lists."""

    name: ClassVar[str] = "cosine-delta"
    title: ClassVar[str] = "Cosine Delta"

    mfw: MostFrequent = 2000
    distance: Distance = Field(
        "cosine-delta", title="Distance", description="How two texts' frequencies are compared."
    )
