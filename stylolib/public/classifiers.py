"""A scikit-learn classifier for every method in the registry."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import NDArray
from pandas import DataFrame, Index
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from stylolib.editions.options import SpellingOptions
from stylolib.editions.respelling import Respelling
from stylolib.errors import Refusal
from stylolib.methods import auto
from stylolib.methods.answers import Answer
from stylolib.methods.base import Method
from stylolib.public.inputs import BadInput, as_documents, gathered, is_missing, labelled
from stylolib.public.parameters import estimator_class, plain
from stylolib.questions import specs
from stylolib.questions.base import Experiment, MethodExperiment, Study
from stylolib.questions.pitfalls import Pitfalls
from stylolib.questions.registry import METHODS
from stylolib.text.counts import Floats
from stylolib.text.documents import Document
from stylolib.wording import listed


class TextEstimator(BaseEstimator):
    language: str

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class Classifier(ClassifierMixin, TextEstimator):
    method: ClassVar[type[Method]]

    __metadata_request__fit = {"groups": True}

    def job_options(self) -> dict[str, Any]:
        """The options with which a job uses this method."""
        fields = self.method.model_fields | SpellingOptions.model_fields
        options = {name: getattr(self, name) for name in [*fields, "seed"]}
        return {"method": self.method.name, **plain(options, fields)}

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Learn from the texts `X`, their authors `y` and their works `groups`.

        Texts from `stylosite.read` bring their own authors and works. A string without a group is a work by itself.
        """
        job = cast(MethodExperiment, specs.parse("attribute", self.job_options()))
        documents = as_documents(X, self.language, noun="known text")
        classes, owners = np.unique(authors_given(documents, y), return_inverse=True)
        if len(classes) < 2:
            raise BadInput(
                f"This needs known texts by at least 2 authors, and has only 1 class: {classes[0]}."
            )
        names = np.array(list(map(str, classes)))
        known = gathered(labelled(documents, names[owners].tolist(), groups))
        job.method.to_tag(known)
        self.respelling_ = Respelling(job)
        samples = job.method.cut(self.respelling_.documents(known))
        self.attributor_ = job.method.estimator(seed=job.seed).fit(samples, samples.authors)
        self.classes_, self.spec_, self.known_ = classes, job.method, known
        return self

    def predict(self, X: Any) -> NDArray:
        """The closest candidate for each text, even if none of them wrote it: `verdicts` says more."""
        closest = self._scores(X).argmax(axis=1)
        return self.classes_[closest]

    def decision_function(self, X: Any) -> Floats:
        """A score for each text and each of `classes_`. With two, one score: above 0 for the second."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def verdicts(self, X: Any, *, closed_set: bool = False) -> DataFrame:
        """For each text, what the `attribute` job finds: the closest candidate, a verdict, a probability and a doubt.

        Methods that cannot tell how sure they are give no verdict and no probability. `closed_set` says that the
        author is certainly one of the candidates.
        """
        documents, answers = self._answers(X, closed_set)
        places = [self._names().index(answer.author) for answer in answers]
        columns = {
            "candidate": self.classes_[places],
            "verdict": [answer.verdict for answer in answers],
            "probability": [(answer.probabilities or {}).get(answer.author, np.nan) for answer in answers],
            "doubt": [answer.doubt for answer in answers],
        }
        index = X.index if hasattr(X, "iloc") else Index([text.name for text in documents], name="text")
        return DataFrame(columns, index)

    def _names(self) -> list[str]:
        return list(map(str, self.classes_))

    def _questioned(self, X: Any) -> tuple[list[Document], list[Document]]:
        check_is_fitted(self)
        questioned = (replace(text, author=None) for text in as_documents(X, self.language))
        together = list(self.respelling_.documents(gathered([*self.known_, *questioned])))
        return together, together[len(self.known_) :]

    def _scores(self, X: Any) -> Floats:
        """The mean over each text's samples, as in its answer, but without waiting for a calibration."""
        _, questioned = self._questioned(X)
        samples = self.spec_.cut(questioned)
        sums = np.zeros((len(questioned), len(self.classes_)))
        np.add.at(sums, samples.texts, self.attributor_.decision_function(samples))
        columns = np.searchsorted(self.attributor_.classes_, self._names())
        return sums[:, columns] / np.bincount(samples.texts)[:, None]

    def _answers(self, X: Any, closed_set: bool = False) -> tuple[list[Document], list[Answer]]:
        together, questioned = self._questioned(X)
        answers = self.attributor_.answers(self.spec_.cut(questioned))
        pitfalls = Pitfalls(Study(together))
        pitfalls.levelling = self.attributor_.levelling()
        tempered = partial(pitfalls.tempered, closed_set=closed_set)
        return questioned, list(map(tempered, questioned, answers, strict=True))


class CalibratedClassifier(Classifier):
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, supposing that one of them wrote the text.

        It is refused if any text can be given none. `verdicts` then answers for the others, and gives the reasons.
        """
        documents, answers = self._answers(X)
        rows, strangers = [], []
        for document, answer in zip(documents, answers, strict=True):
            if not answer.probabilities:
                raise Refusal(
                    f"There is no probability for “{document.title}”. {answer.doubt} "
                    "verdicts() answers for each text as far as it can."
                )
            rows.append([answer.probabilities[name] for name in self._names()])
            strangers += [document.title] if answer.verdict == "none-of-these" else []
        if strangers:
            warnings.warn(
                f"Probably by none of the candidates, whatever the probabilities: {listed(strangers)}.",
                stacklevel=2,
            )
        return np.array(rows)


def authors_given(documents: Sequence[Document], y: Any) -> NDArray:
    if y is None and all(document.author is None for document in documents):
        raise BadInput("This requires y to be passed, but the target y is None: give each text's author.")
    labels = [document.author for document in documents] if y is None else y
    # As objects, since NumPy would spell a NaN among strings as "nan".
    for document, label in zip(documents, np.asarray(labels, object).ravel(), strict=False):
        if is_missing(label):
            raise BadInput(
                f"“{document.title}” has no author: use the known texts alone, such as corpus.known."
            )
    authors = column_or_1d(labels, warn=True)
    if len(authors) != len(documents):
        raise BadInput(
            f"There are {len(documents):,} texts but {len(authors):,} authors: give one for each text."
        )
    with warnings.catch_warnings(action="ignore"):
        # It warns of many classes with few samples each, which is usual here.
        check_classification_targets(authors)
    return authors


CLASSIFIERS = {
    method.__name__: estimator_class(
        CalibratedClassifier if issubclass(method, auto.Auto) else Classifier,
        method.__name__,
        method.description(),
        method.model_fields | Experiment.model_fields,
        method=method,
    )
    for method in METHODS.values()
}
# Where pickle looks for them.
globals().update(CLASSIFIERS)
