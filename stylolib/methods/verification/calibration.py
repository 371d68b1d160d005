"""Turns scores into likelihood ratios, no larger than the trials can support."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylolib.methods.verification.trials import Trial
from stylolib.validation.calibration import balanced

FEWEST_AUTHORS = 3
FEWEST_WORKS = 8
# One author's works are much alike, so only this many of them count as independent.
WORKS_AN_AUTHOR = 5
# ENFSI's words, by the ratio's power of ten.
VERBAL_SCALE = (
    "weak",
    "moderate",
    "moderately strong",
    "strong",
    "very strong",
    "very strong",
    "extremely strong",
)


def enough(works_by_author: Sequence[int]) -> bool:
    """Whether works can be held out in the numbers that a calibration needs."""
    counts = [count for count in works_by_author if count]
    return len(counts) >= FEWEST_AUTHORS and sum(counts) >= FEWEST_WORKS


def strength(log_ratio: float) -> str:
    return VERBAL_SCALE[min(int(abs(log_ratio)), len(VERBAL_SCALE) - 1)]


def cllr(log_ratios: NDArray, same: NDArray) -> float:
    """The cost of these log10 ratios in bits. Perfect ones cost 0, and always answering 1 costs 1."""
    costs = np.logaddexp2(0, np.where(same, -1, 1) * log_ratios * math.log2(10))
    return float(costs[same].mean() + costs[~same].mean()) / 2


class Calibration:
    """A logistic regression in which both kinds of trial weigh the same, so that its odds are a ratio."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        scores, same = _arrays(trials)
        own, other = (sum(min(n, WORKS_AN_AUTHOR) for n in _works(trials, kind)) for kind in (True, False))
        # n works cannot show that an error is rarer than 1 in n + 1.
        self.lowest, self.highest = -math.log10(own + 1), math.log10(other + 1)
        # Weighing by works, not by passages, lets the penalty flatten what a small corpus suggests.
        weights = 2 * min(own, other) * balanced(same)
        self._scaler = StandardScaler().fit(scores, sample_weight=weights)
        self._model = LogisticRegression(C=3).fit(self._scaler.transform(scores), same, sample_weight=weights)

    def log_ratios(self, scores: NDArray) -> NDArray[np.float64]:
        odds = self._model.decision_function(self._scaler.transform(scores))
        return np.clip(odds / math.log(10), self.lowest, self.highest)


@dataclass(frozen=True)
class Assessment:
    """A calibration, and each trial's ratio from another that saw nothing of the passage's author."""

    calibration: Calibration
    log_ratios: NDArray
    same: NDArray
    works: int

    @property
    def cllr(self) -> float:
        return cllr(self.log_ratios, self.same)

    @property
    def auc(self) -> float:
        from sklearn.metrics import roc_auc_score

        return float(roc_auc_score(self.same, self.log_ratios))


def assess(trials: Sequence[Trial]) -> Assessment | None:
    if not enough(_works(trials, True)):
        return None
    scores, same = _arrays(trials)
    authors = np.array([trial.author for trial in trials])
    log_ratios = np.zeros(len(trials))
    for author in set(authors.tolist()):
        rest = [trial for trial in trials if author not in (trial.author, trial.candidate)]
        if len({trial.same for trial in rest}) < 2:
            return None
        log_ratios[authors == author] = Calibration(rest).log_ratios(scores[authors == author])
    return Assessment(Calibration(trials), log_ratios, same, len({(t.author, t.work) for t in trials}))


def _arrays(trials: Sequence[Trial]) -> tuple[NDArray, NDArray]:
    return np.array([trial.scores for trial in trials]), np.array([trial.same for trial in trials])


def _works(trials: Sequence[Trial], same: bool) -> list[int]:
    """How many works of each author stand in the trials of one kind."""
    works = {(trial.author, trial.work) for trial in trials if trial.same == same}
    return list(Counter(author for author, _ in works).values())
