"""Cross-validation: how a method does on texts whose author is known."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from stylolib.pieces import in_pieces
from stylolib.progress import Progress, silently
from stylolib.text.counts import Indices
from stylolib.text.cutting import equal_parts
from stylolib.text.samples import Samples
from stylolib.validation.intervals import independent_trials, wilson
from stylolib.validation.splitting import TESTING, Fold, Protocol, folds, tested_rows

if TYPE_CHECKING:
    from stylolib.methods.base import Method


@dataclass(frozen=True)
class Validation:
    protocol: Protocol
    candidates: list[str]
    tested: Samples
    predicted: NDArray[np.str_]

    @property
    def right(self) -> NDArray[np.bool_]:
        return self.predicted == self.tested.authors

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def untested(self) -> list[str]:
        return sorted(set(self.candidates) - set(self.tested.authors.tolist()))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        return wilson(self.accuracy, independent_trials(self.right, self.tested.works), level)

    def confusion(self) -> NDArray[np.int64]:
        """True authors down, answers across, both in the order of `candidates`."""
        matrix = np.zeros((len(self.candidates),) * 2, np.int64)
        cells = (
            np.searchsorted(self.candidates, self.tested.authors),
            np.searchsorted(self.candidates, self.predicted),
        )
        np.add.at(matrix, cells, 1)
        return matrix

    def summary(self) -> dict[str, Any]:
        return {
            "correct": int(self.right.sum()),
            "total": len(self.tested),
            "accuracy": self.accuracy,
            "interval": self.interval(),
            "protocol": self.protocol,
            "untested_authors": self.untested,
        }


def validate(
    method: Method,
    known: Samples,
    protocol: Protocol = "work-held-out",
    *,
    k: int = 10,
    passage: int = 0,
    most_passages: int | None = None,
    shared_statistics: bool = True,
    seed: int = 0,
    progress: Progress = silently,
) -> Validation | None:
    """None if no author has enough to hold any out. `passage` tests on stretches of that many words.

    `shared_statistics` applies to Savoy's leave-one-out alone, which takes its word list from all texts.
    """
    words = sum(text.word_count for text in known.documents)
    most = k if protocol == "k-fold" else method.most_folds(int(known.works.max()) + 1, words)
    held_out = folds(known, protocol, most=most, seed=seed)
    if not held_out:
        return None
    authors, candidates = known.authors, np.unique(known.authors)
    rows = tested_rows(held_out)
    tested, sources = _passages(known, rows, passage, most_passages) if passage else (known.take(rows), rows)
    estimator = method.estimator(seed=seed)
    as_savoy = protocol == "leave-one-out" and shared_statistics and not passage
    if as_savoy and hasattr(estimator, "scores_without_own_text"):
        estimator.fit(known, authors)
        scores = estimator.scores_without_own_text()
        return Validation(protocol, candidates.tolist(), tested, candidates[scores[rows].argmax(axis=1)])

    def answers(fold: Fold) -> list[NDArray[np.str_]]:
        training = fold.training
        fitted = method.estimator(seed=seed).fit(known.take(training), authors[training])
        return [fitted.predict(tested.take(np.isin(sources, fold.test)))]

    predicted = np.empty(len(tested), authors.dtype)
    found = in_pieces(answers, held_out, TESTING, progress, long=method.is_slow_on(known.documents))
    for fold, (own,) in zip(held_out, found, strict=True):
        predicted[np.isin(sources, fold.test)] = own
    return Validation(protocol, candidates.tolist(), tested, predicted)


def _passages(known: Samples, rows: Indices, words: int, most: int | None) -> tuple[Samples, Indices]:
    """The rows' passages, at most `most` of each and evenly spread, and the row that each came from."""
    parts = [equal_parts(sample, words) for sample in known.take(rows)]
    if most:
        parts = [own[:: -(-len(own) // most)] for own in parts]
    return Samples(part for own in parts for part in own), np.repeat(rows, [len(own) for own in parts])
