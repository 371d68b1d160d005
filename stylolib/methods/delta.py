"""Burrows's Delta and its relatives: the nearest author, by a distance between frequencies."""

from typing import ClassVar, Self, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse

from stylolib.features.options import MostFrequent, VectorOptions
from stylolib.methods.answers import Answer
from stylolib.methods.base import Attributor, Method
from stylolib.methods.distances import TITLES, Distance, Metric, labbe
from stylolib.methods.nearest import Compare, Nearest
from stylolib.reports.schema import Section
from stylolib.text.counts import Counts, Floats
from stylolib.text.samples import Samples


class DistanceAttributor(Nearest):
    def __init__(self, spec: Delta) -> None:
        self.spec = spec

    @property
    def uses_profiles(self) -> bool:
        return self.spec.compare == "profile"

    def among(self, samples: Samples) -> Floats:
        """For exploring: every sample's distance to every other, with the terms and statistics of all."""
        self._learn(samples)
        rows = self.transform(samples)
        distances = np.triu(self.distances(rows, rows), 1)
        return distances + distances.T


class DeltaAttributor(DistanceAttributor):
    def _learn(self, samples: Samples) -> None:
        self.vectoriser_ = self.spec.vectoriser().fit(samples)
        self.metric_ = Metric(self.spec.distance).fit(self.vectoriser_.transform(samples))

    def transform(self, samples: Samples) -> Floats:
        return self.metric_.transform(self.vectoriser_.transform(samples))

    def profiles(self, known: Samples, groups: Floats) -> Floats:
        return self.metric_.transform(self.vectoriser_.pooled(known, groups))

    def distances(self, these: Floats, those: Floats) -> Floats:
        return self.metric_.between(these, those)


class LabbeAttributor(DistanceAttributor):
    def _learn(self, samples: Samples) -> None:
        """There is no word list to choose, and no scale."""

    def transform(self, samples: Samples) -> Counts:
        return samples.counts(self.spec.terms())

    def profiles(self, known: Samples, groups: Floats) -> Counts:
        counts = self.transform(known)
        return Counts(counts.vocabulary, sparse.csr_array(groups) @ counts.matrix, groups @ counts.totals)

    def distances(self, these: Counts, those: Counts) -> Floats:
        return labbe(these, those)


class _TitleOfDistance:
    """So that a result by Eder's Delta is not reported under Burrows's name."""

    def __get__(self, method: Delta | None, kind: type[Delta]) -> str:
        title = TITLES[method.distance if method else kind.model_fields["distance"].default]
        return title[0].upper() + title[1:]


class Delta(VectorOptions, Method):
    """The mean difference between standardised frequencies of the commonest words (Burrows 2002)."""

    name: ClassVar[str] = "delta"
    title: ClassVar[str] = cast(str, _TitleOfDistance())
    scores_distance: ClassVar[bool] = True

    compare: Compare = "profile"
    distance: Distance = "burrows"

    def estimator(self, *, seed: int = 0) -> DistanceAttributor:
        return LabbeAttributor(self) if self.distance == "labbe" else DeltaAttributor(self)


class CosineDelta(Delta):
    """The angle between standardised frequencies of the commonest words. It stays good with long word lists."""

    name: ClassVar[str] = "cosine-delta"

    mfw: MostFrequent = 2000
    distance: Distance = "cosine-delta"


class NeighboursAttributor(Attributor):
    def __init__(self, spec: Neighbours) -> None:
        self.spec = spec

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.space_ = Delta.like(self.spec, compare="text").estimator().fit(known, authors)
        self.classes_ = self.space_.classes_
        return self

    def decision_function(self, samples: Samples) -> Floats:
        """Each author's votes, with a fraction that breaks ties in favour of the nearer."""
        distances = self.space_.distances(self.space_.transform(samples), self.space_.references_)
        ranks = np.argsort(np.argsort(distances, axis=1, kind="stable"), axis=1)
        first = np.column_stack([ranks[:, own > 0].min(axis=1) for own in self.space_.members_])
        return (ranks < self.spec.neighbours) @ self.space_.members_.T + 1 / (2 + first)

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        return self.space_.explain(questioned, answers)


class Neighbours(VectorOptions, Method):
    """The known texts or samples that lie nearest each cast a vote for their author."""

    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "k nearest neighbours"

    mfw: MostFrequent = 1000
    distance: Distance = "cosine-delta"
    neighbours: int = Field(3, ge=1, le=1000, title="Neighbours", description="How many of the nearest vote.")

    def estimator(self, *, seed: int = 0) -> NeighboursAttributor:
        return NeighboursAttributor(self)
