"""Turns scores into likelihood ratios, no larger than the trials can support."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.typing import NDArray

from stylolib.methods.verification.bounds import empirical_bounds, within
from stylolib.methods.verification.known import enough
from stylolib.methods.verification.trials import Trial
from stylolib.text.works import numbered

# One author's works are much alike, so only this many of them count as independent.
WORKS_AN_AUTHOR = 5
# Halves of a work share its subject and occasion. Another work keeps 0.2 to 0.7 of their lead over outsiders, and
# this is the median of seven sets of novels, speeches, news and mail.
LEAD_KEPT = 0.3
PENALTY = 1 / 3
# Real impostors are liker than those on trial, so at most this share of those on trial may get a ratio of 10.
MOST_MISLED = 0.01
FOLDS = 12
USELESS_CLLR = 0.95
# Weak trials can leave no room between the bounds, and then ratios could not even be ranked.
LEAST_BOUND = 0.05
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


def strength(log_ratio: float) -> str:
    return VERBAL_SCALE[min(int(abs(log_ratio)), len(VERBAL_SCALE) - 1)]


def cllr(log_ratios: NDArray, same: NDArray) -> float:
    """The cost of these log10 ratios in bits. Perfect ones cost 0, and always answering 1 costs 1."""
    costs = np.logaddexp2(0, np.where(same, -1, 1) * log_ratios * math.log2(10))
    return float(costs[same].mean() + costs[~same].mean()) / 2


def auc(scores: NDArray, same: NDArray) -> float:
    """How often a same-author trial outscores a different-author one. A tie counts half."""
    others = np.sort(scores[~same])
    beaten = np.searchsorted(others, scores[same], "left") + np.searchsorted(others, scores[same], "right")
    return float(beaten.mean() / 2 / len(others))


def discounted(trials: Sequence[Trial]) -> list[Trial]:
    """With the scores between halves of one work lowered to what another work would be likely to get."""
    halves = [trial.scores for trial in trials if trial.is_half]
    others = [trial.scores for trial in trials if not trial.same]
    if not halves or not others:
        return list(trials)
    mean, others_mean = np.mean(halves, axis=0), np.mean(others, axis=0)
    lead = np.maximum(mean - others_mean, 0)
    # The lead varies from work to work, and that part of the halves' variance shrinks with it.
    noise = np.minimum(np.var(others, axis=0) / np.maximum(np.var(halves, axis=0), 1e-12), 1)
    scale, lowered = np.sqrt(noise + LEAD_KEPT**2 * (1 - noise)), mean - (1 - LEAD_KEPT) * lead
    return [
        replace(trial, scores=lowered + scale * (trial.scores - mean)) if trial.is_half else trial
        for trial in trials
    ]


@dataclass(frozen=True)
class Calibration:
    """Scores times `weights`, plus `offset`, are a log10 ratio, and one above 0 is multiplied by `restraint`.
    So a higher score always gets a higher ratio.

    `log_ratios` are the trials', each from a regression that saw nothing of the passage's author.
    """

    weights: NDArray
    offset: float
    restraint: float
    lowest: float
    highest: float
    log_ratios: NDArray
    same: NDArray
    works: int
    halved_works: int
    is_useful: bool

    @property
    def cllr(self) -> float:
        return cllr(self.log_ratios, self.same)

    @property
    def auc(self) -> float:
        return auc(self.log_ratios, self.same)

    def log_ratio(self, scores: NDArray) -> tuple[float, bool]:
        """With whether it would have passed a bound."""
        free = float(scores @ self.weights + self.offset)
        free = min(free, free * self.restraint)
        return within(
            np.array(free), self.lowest, self.highest
        ).item(), not self.lowest <= free <= self.highest


def calibrate(trials: Sequence[Trial], *, standardise: bool = False) -> Calibration | None:
    """The scores are summed, if need be in units of their deviations. None if the trials are too few."""
    own, other = _works(trials, True), _works(trials, False)
    if not enough(own) or not other:
        return None
    scores, same = (
        np.array([trial.scores for trial in discounted(trials)]),
        np.array([trial.same for trial in trials]),
    )
    weights = 1 / np.maximum(scores.std(axis=0), 1e-9) if standardise else np.ones(scores.shape[1])
    totals, works = scores @ weights, min(sum(own), sum(other))
    people = numbered([trial.author for trial in trials] + [trial.candidate for trial in trials]) % FOLDS
    authors, candidates = people.reshape(2, -1)
    held_out = np.zeros(len(trials))
    for fold in np.unique(authors):
        rest = (authors != fold) & (candidates != fold)
        if same[rest].all() or not same[rest].any():
            return None
        slope, offset = _logistic(totals[rest], same[rest], works)
        held_out[authors == fold] = slope * totals[authors == fold] + offset
    restraint = 1 / max(float(np.quantile(held_out[~same], 1 - MOST_MISLED)), 1)
    held_out = np.minimum(held_out, held_out * restraint)

    # The bounds take trials to be independent, and passages of one work are not. So there is a second limit: n
    # works cannot show that an error is rarer than 1 in n + 1.
    lowest, highest = empirical_bounds(held_out[same], held_out[~same])
    lowest = max(min(lowest, -LEAST_BOUND), -math.log10(sum(own) + 1))
    highest = min(max(highest, LEAST_BOUND), math.log10(sum(other) + 1))
    log_ratios = within(held_out, lowest, highest)
    slope, offset = _logistic(totals, same, works)
    chance = 0.5 + 2 * math.sqrt((1 / sum(own) + 1 / sum(other)) / 12)  # two standard errors of an AUC
    tells_apart = auc(np.array([trial.scores for trial in trials]) @ weights, same) > chance
    return Calibration(
        slope * weights,
        offset,
        restraint,
        lowest,
        highest,
        log_ratios,
        same,
        works=len({trial.work for trial in trials}),
        halved_works=len({trial.work for trial in trials if trial.is_half}),
        is_useful=slope > 0 and (tells_apart or cllr(log_ratios, same) < USELESS_CLLR),
    )


def _logistic(scores: NDArray, same: NDArray, works: int) -> tuple[float, float]:
    """The slope and offset of a log10 ratio. Both kinds of trial weigh the same, so that the odds are a ratio.

    Weighing by works, not by passages, lets the penalty flatten what a small corpus suggests.
    """
    weights = works / np.where(same, same.sum(), (~same).sum())
    mean = np.average(scores, weights=weights)
    spread = max(math.sqrt(np.average((scores - mean) ** 2, weights=weights)), 1e-9)
    design = np.column_stack([(scores - mean) / spread, np.ones(len(scores))])
    penalty, fitted = np.diag([PENALTY, 1e-6]), np.zeros(2)
    for _ in range(15):  # Newton's steps
        chances = scipy.special.expit(design @ fitted)
        curvature = design.T * (weights * chances * (1 - chances)) @ design + penalty
        fitted += np.linalg.solve(curvature, design.T @ (weights * (same - chances)) - penalty @ fitted)
    slope, offset = (fitted / math.log(10)).tolist()
    return slope / spread, offset - slope * mean / spread


def _works(trials: Sequence[Trial], same: bool) -> list[int]:
    """How many independent works of each author stand in the trials of one kind."""
    works = {(trial.author, trial.work) for trial in trials if trial.same == same}
    return [min(count, WORKS_AN_AUTHOR) for count in Counter(author for author, _ in works).values()]
