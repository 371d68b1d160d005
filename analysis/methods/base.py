"""What every attribution method provides: a spec, and the estimator that it builds."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from analysis.documents import Document
from analysis.features.counts import Floats
from analysis.options import Options
from analysis.report import Section
from analysis.samples import Samples

Verdict = Literal["attributed", "inconclusive", "none-of-these"]


@dataclass(frozen=True)
class Answer:
    """Scores rank the candidates, the highest first. `doubt` says why there is no probability or verdict."""

    scores: dict[str, float]
    probabilities: dict[str, float] | None = None
    verdict: Verdict | None = None
    doubt: str = ""

    @property
    def ranking(self) -> list[str]:
        return sorted(self.scores, key=lambda author: -self.scores[author])

    @property
    def author(self) -> str:
        return self.ranking[0]

    @property
    def lead(self) -> float:
        best, second = self.ranking[:2]
        return self.scores[best] - self.scores[second]


class Attributor(BaseEstimator):
    """All that is learned is learned in `fit`; a sample's answer never depends on the others beside it."""

    classes_: NDArray[np.str_]

    @abstractmethod
    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self: ...

    @abstractmethod
    def decision_function(self, samples: Samples) -> Floats:
        """One column for each of `classes_`, even when there are two; higher means more alike."""

    def predict(self, samples: Samples) -> NDArray[np.str_]:
        return self.classes_[self.decision_function(samples).argmax(axis=1)]

    def answers(self, samples: Samples) -> list[Answer]:
        """One answer for each text among the samples, in order: by default, its samples' mean scores."""
        scores = self.decision_function(samples)
        means = [scores[samples.texts == text].mean(axis=0) for text in np.unique(samples.texts)]
        return [Answer(dict(zip(self.classes_.tolist(), mean.tolist(), strict=True))) for mean in means]

    def held_out(self, words: int) -> tuple[Samples, NDArray[np.str_]] | None:
        """If the method tests itself: passages of about this length from works it held out, and its answers."""
        return None

    def explain(self, questioned: Samples) -> list[Section]:
        """The method's own evidence, for the result page."""
        return []


class Method(Options):
    """A method's options. The class's docstring is its description, for users."""

    name: ClassVar[str]
    title: ClassVar[str]
    # Whether a score is a distance with its sign turned, so that pages can show the distance.
    scores_distance: ClassVar[bool] = False
    # Beyond this many works, validation holds out several at a time.
    max_folds: ClassVar[int] = 120

    @abstractmethod
    def estimator(self, *, seed: int = 0) -> Attributor: ...

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return False

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return documents if self.needs_tags(documents) else []

    def cut(self, documents: Sequence[Document]) -> Samples:
        """The samples that the estimator is given."""
        return Samples.whole(documents)
