"""From scores to probabilities and a verdict, by what held-out works of the same length scored."""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from stylolib.methods.auto.strangeness import strangeness
from stylolib.methods.auto.trials import HeldOut, Trials
from stylolib.methods.base import Verdict
from stylolib.text.counts import Floats
from stylolib.validation.calibration import balanced, inverse_temperature, quantile
from stylolib.validation.intervals import effective_size

LEAST_PROBABILITY = 0.9
OUTSIDERS_ACCEPTED = 0.05
INSIDERS_REJECTED = 0.01
# A dozen authors are a poor sample of outsiders, so a text must also reach this share of a typical known one's fit.
LEAST_SHARE_OF_TYPICAL = 0.6
SCATTERS_FROM_MIDDLE = 2.3
STRANGENESS_ALLOWED = 1.1
# Two passages of one work are taken to share this much of their luck.
WORK_CORRELATION = 0.3

_ASSUMPTION = "A probability assumes that the author is among the candidates."
UNLIKE_ALL = f"{_ASSUMPTION} “None of these” means that even the best one fits as poorly as outsiders do."
OUTSIDER_POSSIBLE = f"{_ASSUMPTION} A text stays inconclusive when an outsider could have scored as well."
STRANGE = (
    "A text stays inconclusive when it uses common words more unusually than the known texts do, as happens "
    "with another genre or an outsider."
)


@dataclass(frozen=True)
class Standard:
    """What is asked of a text of one length.

    Scores times `sharpness` are log odds, and `reserve` is the probability that the tests are too few to rule
    out. A text's fit is its best score over its strangeness. It must reach `bar` for an attribution, and
    under `floor` it speaks for an outsider.
    """

    log_words: float
    sharpness: float
    reserve: float
    bar: float
    floor: float
    plainest: float
    strangest: float

    @classmethod
    def of(cls, trials: Trials, growth: float) -> Self:
        """The folds knew less than the final model does: `growth` makes up for their weaker, noisier scores."""
        weights, distances = balanced(trials.works, trials.authors), strangeness(trials.departures)
        bar, floor = _bar_and_floor(trials, weights, growth)
        reserve = 0.5 / (_independent_trials(trials, weights) + 1)
        return cls(
            log_words=float(weights @ np.log(trials.words)),
            sharpness=_sharpness(trials, weights, reserve) * growth**0.5,
            reserve=reserve,
            bar=bar,
            floor=floor,
            plainest=quantile(distances, weights, 0.1),
            strangest=STRANGENESS_ALLOWED * quantile(distances, weights, 0.99),
        )

    def probabilities(self, scores: Floats) -> Floats:
        shares = softmax(self.sharpness * scores)
        return (1 - self.reserve) * shares + self.reserve * (1 - shares) / (len(shares) - 1)

    def verdict(self, scores: Floats, distance: float) -> tuple[Verdict, str]:
        """The verdict and, where it seems at odds with the probability, the reason."""
        # A text longer than any tested is less noisy, which must not pass for a better fit.
        fit = scores.max() / max(distance, self.plainest)
        if self.floor and fit < self.floor:
            return "none-of-these", UNLIKE_ALL
        if self.probabilities(scores).max() < LEAST_PROBABILITY:
            return "inconclusive", ""
        if distance > self.strangest:
            return "inconclusive", STRANGE
        if fit < self.bar:
            return "inconclusive", OUTSIDER_POSSIBLE
        return "attributed", ""


@dataclass(frozen=True)
class Calibration:
    standards: list[Standard]

    @classmethod
    def of(cls, held_out: HeldOut) -> Self:
        growth = min(held_out.growth, 2)
        return cls(sorted((Standard.of(trials, growth) for trials in held_out.ladder()), key=astuple))

    @property
    def fewest_words(self) -> int:
        return round(0.75 * np.exp(self.standards[0].log_words))

    def at(self, words: int) -> Standard:
        """A text longer than any known work is held to the standard of the longest."""
        columns = np.array([astuple(standard) for standard in self.standards]).T
        return Standard(*(float(np.interp(np.log(words), columns[0], column)) for column in columns))


def _bar_and_floor(trials: Trials, weights: Floats, growth: float) -> tuple[float, float]:
    distances = strangeness(trials.departures)
    insiders = trials.scores.max(axis=1) / distances
    typical, candidates = quantile(insiders, weights, 0.5), trials.scores.shape[1]
    if candidates == 2:
        # Neither can be left out. An outsider falls between the two, scattered at least as their own texts are.
        own = trials.scores[np.arange(len(distances)), trials.authors] / distances
        scatter = float(np.sqrt(weights @ (own - weights @ own) ** 2))
        return max(typical, SCATTERS_FROM_MIDDLE * scatter), 0.0
    outsiders = trials.as_outsider.max(axis=1) / distances
    bar = max(quantile(outsiders, weights, 1 - OUTSIDERS_ACCEPTED * growth), LEAST_SHARE_OF_TYPICAL * typical)
    if candidates == 3:
        # Leaving one of three out makes so different a test that outsiders are overrated.
        bar = min(bar, typical)
    floor = min(quantile(insiders, weights, INSIDERS_REJECTED * growth), quantile(outsiders, weights, 0.5))
    # A poor fit proves something only where it is much commoner among outsiders.
    return bar, floor if weights[outsiders < floor].sum() >= 15 * INSIDERS_REJECTED else 0.0


def _independent_trials(trials: Trials, weights: Floats) -> float:
    """For passages that overlap and that share a work."""
    _, works, passages = np.unique(trials.works, return_inverse=True, return_counts=True)
    return effective_size(
        np.maximum(passages / trials.cover, 1), WORK_CORRELATION, np.bincount(works, weights)
    )


def _sharpness(trials: Trials, weights: Floats, reserve: float) -> float:
    own = np.eye(trials.scores.shape[1])[trials.authors]
    runners_up = np.eye(own.shape[1])[np.where(own, -np.inf, trials.scores).argmax(axis=1)]
    return inverse_temperature(trials.scores, (1 - reserve) * own + reserve * runners_up, weights)
