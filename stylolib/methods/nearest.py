"""Methods that answer with the author of the nearest known text, or of the nearest author profile."""

from abc import abstractmethod
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.methods.answers import Answer
from stylolib.methods.base import Attributor
from stylolib.reports.charts import text_map
from stylolib.reports.charts.key import Key
from stylolib.reports.schema import Section
from stylolib.text.counts import Floats
from stylolib.text.samples import Samples

Compare = Annotated[
    Literal["profile", "text"],
    Field(title="Compare with", description="Each author's texts taken together, or each known text alone."),
]


# What a method turns samples into, to measure between them: vectors or raw counts, indexed by row.
Rows = Any


class Nearest(Attributor):
    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.known_ = known
        self.classes_, owners = np.unique(authors, return_inverse=True)
        self._learn(known)
        self.members_ = (np.arange(len(self.classes_))[:, None] == owners).astype(float)
        self.references_ = (
            self.profiles(known, self.members_) if self.uses_profiles else self.transform(known)
        )
        return self

    def decision_function(self, samples: Samples) -> Floats:
        return self._scores(self.distances(self.transform(samples), self.references_))

    def scores_without_own_text(self) -> Floats:
        """Savoy's protocol: each known text against the rest, with the word list and statistics of all."""
        vectors, texts = self.transform(self.known_), self.known_.texts
        distances = self.distances(vectors, self.references_)
        if not self.uses_profiles:
            return self._scores(np.where(texts[:, None] == texts, np.inf, distances))
        for author, members in enumerate(self.members_ > 0):
            own = np.unique(texts[members])
            rests = self.profiles(self.known_.take(members), (own[:, None] != texts[members]).astype(float))
            for number, text in enumerate(own):
                rows = np.flatnonzero(texts == text)
                distances[rows, author] = self.distances(vectors[rows], rests[np.array([number])])[:, 0]
        return -distances

    def _scores(self, distances: Floats) -> Floats:
        if self.uses_profiles:
            return -distances
        return -np.column_stack([distances[:, members > 0].min(axis=1) for members in self.members_])

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        rows, known = text_map.drawable([*self.known_, *questioned]), len(self.known_)
        groups = [self.known_.take(rows[rows < known]), questioned.take(rows[rows >= known] - known)]
        vectors = [self.transform(group) for group in groups]
        distances = np.block([[self.distances(these, those) for those in vectors] for these in vectors])
        chart = text_map.of_distances(Key(sample for group in groups for sample in group), distances)
        chart.note += text_map.left_out(known + len(questioned))
        return [Section(title="A map of the texts", blocks=[chart])]

    @property
    def uses_profiles(self) -> bool:
        return False

    @abstractmethod
    def _learn(self, samples: Samples) -> None: ...

    @abstractmethod
    def transform(self, samples: Samples) -> Rows: ...

    @abstractmethod
    def distances(self, these: Rows, those: Rows) -> Floats: ...

    def profiles(self, known: Samples, groups: Floats) -> Rows:
        """A row for each author. `groups` is authors by samples, with 1 where the sample is theirs."""
        return groups @ self.transform(known) / np.maximum(groups.sum(axis=1, keepdims=True), 1)


NO_DIFFERENCE = "The known texts do not differ in any feature, so nothing tells their authors apart."


class Standardiser:
    """z-scores by the sample standard deviation. A column that never varies says nothing and is dropped."""

    def fit(self, vectors: Floats) -> Self:
        self.varies_ = (vectors != vectors[:1]).any(axis=0)
        if not self.varies_.any():
            raise Refusal(NO_DIFFERENCE)
        self.mean_ = vectors.mean(axis=0)[self.varies_]
        centred = self._centred(vectors)
        self.deviation_ = np.sqrt(np.einsum("ij,ij->j", centred, centred) / (len(vectors) - 1))
        return self

    def transform(self, vectors: Floats) -> Floats:
        centred = self._centred(vectors)
        return np.divide(centred, self.deviation_, out=centred)

    def _centred(self, vectors: Floats) -> Floats:
        return (vectors if self.varies_.all() else vectors.compress(self.varies_, axis=1)) - self.mean_
