"""From scores to probabilities and a verdict, by what held-out works of the same length scored."""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from analysis.features.counts import Floats
from analysis.methods.auto.model import levelled, scores_without
from analysis.methods.auto.strangeness import strangeness
from analysis.methods.auto.trials import HeldOut, Trials
from analysis.methods.base import Verdict

LEAST_PROBABILITY = 0.9
OUTSIDERS_ACCEPTED = 0.05
INSIDERS_REJECTED = 0.02
# Two passages of one work are taken to share this much of their luck.
WORK_CORRELATION = 0.3
# Twice the known text makes the same lead 2 ** 0.4 times as telling.
LEARNING_RATE = 0.4
# Leaving one of three candidates out makes so different a test that outsiders are overrated.
FEWEST_FOR_OUTSIDERS = 4
STRANGENESS_ALLOWED = 1.1

_ASSUMPTION = "A probability assumes that the author is among the candidates."
UNLIKE_ALL = f"{_ASSUMPTION} “None of these” means that even the best one fits as poorly as outsiders do."
OUTSIDER_POSSIBLE = f"{_ASSUMPTION} A text stays inconclusive when an outsider could have scored as well."
STRANGE = (
    "A text stays inconclusive when its common words lie further from its best candidate's than those of any "
    "known work lie from its author's, as happens with another genre or an outsider."
)


@dataclass(frozen=True)
class Standard:
    """What is asked of a text of one length.

    Scores times `sharpness` are log odds, and `reserve` is the probability that the tests are too few to
    rule out. The best score must reach `bar` for an attribution; under `floor` it speaks for an outsider.
    """

    log_words: float
    sharpness: float
    reserve: float
    bar: float
    floor: float
    strangest: float

    @classmethod
    def of(cls, trials: Trials, held_out: HeldOut) -> Self:
        scores, weights = scores_of(trials, held_out), _weights(trials)
        best = scores.max(axis=1)
        reserve = 0.5 / (_independent_trials(trials) + 1)
        sharpness = _sharpness(scores, trials, weights, reserve) * min(held_out.growth, 2) ** LEARNING_RATE
        bar, floor = _quantile(best, weights, 0.5), 0.0
        if scores.shape[1] > 2:
            outsiders = _as_outsiders(trials, held_out)
            beyond_outsiders = _quantile(outsiders, weights, 1 - OUTSIDERS_ACCEPTED)
            bar = beyond_outsiders if scores.shape[1] >= FEWEST_FOR_OUTSIDERS else min(bar, beyond_outsiders)
            floor = min(_quantile(best, weights, INSIDERS_REJECTED), _quantile(outsiders, weights, 0.5))
            if weights[outsiders < floor].sum() < 10 * INSIDERS_REJECTED:
                # Low scores are not much commoner among outsiders, so they prove nothing.
                floor = 0.0
        distances = strangeness(trials.rates, held_out.profiles[trials.folds, trials.authors])
        strangest = STRANGENESS_ALLOWED * _quantile(distances, weights, 0.99)
        return cls(float(weights @ np.log(trials.words)), sharpness, reserve, bar, floor, strangest)

    def probabilities(self, scores: Floats) -> Floats:
        return _with_reserve(softmax(self.sharpness * scores), self.reserve)

    def verdict(self, scores: Floats, distance: float) -> tuple[Verdict, str]:
        """The verdict and, where it seems at odds with the probability, the reason."""
        if scores.max() < self.floor:
            return "none-of-these", UNLIKE_ALL
        if self.probabilities(scores).max() < LEAST_PROBABILITY:
            return "inconclusive", ""
        if distance > self.strangest:
            return "inconclusive", STRANGE
        if scores.max() < self.bar:
            return "inconclusive", OUTSIDER_POSSIBLE
        return "attributed", ""


@dataclass(frozen=True)
class Calibration:
    standards: list[Standard]

    @classmethod
    def of(cls, held_out: HeldOut) -> Self:
        return cls(sorted((Standard.of(trials, held_out) for trials in held_out.ladder()), key=astuple))

    @property
    def fewest_words(self) -> int:
        return round(0.75 * np.exp(self.standards[0].log_words))

    def at(self, words: int) -> Standard:
        """A text longer than any known work is held to the standard of the longest."""
        columns = np.array([astuple(standard) for standard in self.standards]).T
        return Standard(*(float(np.interp(np.log(words), columns[0], column)) for column in columns))


def scores_of(trials: Trials, held_out: HeldOut) -> Floats:
    scores = np.empty_like(trials.margins)
    for fold, overlap in enumerate(held_out.overlaps):
        scores[trials.folds == fold] = levelled(trials.margins[trials.folds == fold], overlap)
    return scores


def _as_outsiders(trials: Trials, held_out: HeldOut) -> Floats:
    """Each passage's best score, had its author not been a candidate."""
    best = np.empty(len(trials.sizes))
    for fold, author in np.unique(np.column_stack([trials.folds, trials.authors]), axis=0):
        own = (trials.folds == fold) & (trials.authors == author)
        best[own] = scores_without(author, trials.margins[own], held_out.overlaps[fold]).max(axis=1)
    return best


def _weights(trials: Trials) -> Floats:
    """Every author counts the same, and so does every work of one author."""
    weights = 1 / np.bincount(trials.works)[trials.works]
    weights /= np.bincount(trials.authors, weights)[trials.authors]
    return weights / weights.sum()


def _independent_trials(trials: Trials) -> float:
    """Kish's effective number, for passages that overlap and that share a work."""
    passages = np.unique(trials.works, return_counts=True)[1]
    distinct = np.maximum(passages / trials.overlap, 1)
    worth = distinct / (1 + (distinct - 1) * WORK_CORRELATION)
    shares = np.bincount(np.unique(trials.works, return_inverse=True)[1], _weights(trials))
    return float(1 / (shares**2 / worth).sum())


def _sharpness(scores: Floats, trials: Trials, weights: Floats, reserve: float) -> float:
    """The likeliest softmax scale. As in Platt's method, softened targets keep a perfect record finite."""
    rows, unit = np.arange(len(scores)), max(scores.std(), 1e-12)
    rivals = scores.copy()
    rivals[rows, trials.authors] = -np.inf
    runners_up = rivals.argmax(axis=1)

    def loss(scale: float) -> float:
        logs = log_softmax(scores * (scale / unit), axis=1)
        return -weights @ ((1 - reserve) * logs[rows, trials.authors] + reserve * logs[rows, runners_up])

    return float(minimize_scalar(loss, bounds=(0, 50), method="bounded", options={"xatol": 1e-3}).x / unit)


def _with_reserve(probabilities: Floats, reserve: float) -> Floats:
    """No candidate gets more than 1 - reserve."""
    return (1 - reserve) * probabilities + reserve * (1 - probabilities) / (len(probabilities) - 1)


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))
