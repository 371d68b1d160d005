"""What every attribution method provides: a spec, and the estimator that it builds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.editions.typists import Typing
from stylolib.methods.answers import Answer
from stylolib.options import Options
from stylolib.reports.schema import Section
from stylolib.text.counts import Floats, Indices
from stylolib.text.documents import Document
from stylolib.text.samples import Samples

FOLDS_OF_MANY = 10
# From about here, a fold of `auto` takes longer than calling in another worker.
MANY_WORDS = 150_000


class Attributor(ABC):
    """All that is learned is learned in `fit`; a sample's answer never depends on the others beside it.

    `stylolib.public` wraps it as a scikit-learn classifier. Importing that here would add a second to every command.
    """

    classes_: NDArray[np.str_]

    @abstractmethod
    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self: ...

    def fit_to_answer(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        """As `fit`, for a job's final model. A method may keep that in the texts' store for the next job."""
        return self.fit(known, authors)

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

    def held_out_windows(self, words: int) -> tuple[Samples, Indices, Floats] | None:
        """If it tested itself: windows of about this length, one `Method.tested_step` apart, with folds and scores."""
        return None

    def levelling(self) -> Levelling | None:
        """If the method levels editions: how it did."""
        return None

    def typing(self) -> Typing | None:
        """If the method can read the typing: whether it did."""
        return None

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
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
    # If the method tests itself: the words from one passage of that test to the next.
    tested_step: ClassVar[int] = 0

    @classmethod
    def most_folds(cls, works: int, words: int = 0) -> int:
        """Each fold learns from nearly all the works, so the more there are, the fewer folds are made."""
        return min(cls.max_folds, max(cls.max_folds**2 // works, FOLDS_OF_MANY))

    def is_slow_on(self, documents: Sequence[Document]) -> bool:
        """Whether one fold is worth another worker. The methods that learn slowly are those with few folds."""
        return self.max_folds <= FOLDS_OF_MANY and sum(text.word_count for text in documents) >= MANY_WORDS

    @abstractmethod
    def estimator(self, *, seed: int = 0) -> Attributor: ...

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return False

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return documents if self.needs_tags(documents) else []

    def settled_on(self, documents: Sequence[Document]) -> Self:
        """With its choice of tags fixed, so that a part of these texts wants none that the job did not wait for."""
        return self

    def cut(self, documents: Sequence[Document]) -> Samples:
        """The samples that the estimator is given."""
        return Samples.whole(documents)
