"""What held-out works of a text's own length scored: the measure of its probabilities and of its fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from stylolib.methods.auto.trials import HeldOut, Trials
from stylolib.text.counts import Floats
from stylolib.validation.calibration import balanced, inverse_temperature, quantile
from stylolib.validation.intervals import effective_size

# docs/guides/auto.md says what these were chosen on.
OUTSIDERS_ACCEPTED = 0.05
INSIDERS_REJECTED = 0.01
SCATTERS_FROM_MIDDLE = 2.3
OUTLIER_ALLOWANCE = 1.05
# How far an author's own usual fit, and not everybody's, sets what is expected of their texts.
OWN_STANDING = 0.5
# An author with one work was never tested, and any text on that work's subject fits well. So more is asked.
UNTESTED_STANDING = 1.8
# Two passages of one work are taken to share this much of their luck.
WORK_CORRELATION = 0.3
SPREAD = (0.05, 0.5, 0.95)


@dataclass(frozen=True)
class Thresholds:
    """What is asked of a text of one length.

    Scores times `inverse_temperature` are log odds, and `reserve` is the probability that the tests are too few to
    rule out. A text's fit is its score over its outlier score. `typical` is a known text's. Few outsiders reach
    `bar`, and a fit under `floor` speaks for one.
    """

    log_words: float
    inverse_temperature: float
    line_temperatures: Floats
    reserve: float
    typical: float
    bar: float
    floor: float
    least_outlier_score: float
    most_outlier_score: float
    # Quantiles of fits, for pictures: each author's own, with NaN for one who was not tested, and outsiders'.
    own_spreads: Floats
    outsiders_spread: Floats

    @classmethod
    def of(cls, trials: Trials, growth: float) -> Self:
        """The folds knew less than the final model does: `growth` makes up for their poorer fit."""
        measures, authors = trials.measures, trials.layout.authors
        weights, outlying = balanced(trials.layout.works, authors), measures.outlier_scores
        reserve = 0.5 / (_independent_trials(trials, weights) + 1)
        overall, *lines = (
            _inverse_temperature(scores, authors, weights, reserve)
            for scores in (measures.scores, *measures.lines.swapaxes(0, 1))
        )
        typical, bar, floor = _fits(trials, weights, growth)
        own_spreads, outsiders_spread = _spreads(trials, weights)
        return cls(
            log_words=float(weights @ np.log(trials.words)),
            inverse_temperature=overall,
            line_temperatures=np.array(lines),
            reserve=reserve,
            typical=typical * growth**0.5,
            bar=bar,
            floor=floor,
            least_outlier_score=quantile(outlying, weights, 0.1),
            most_outlier_score=OUTLIER_ALLOWANCE * quantile(outlying, weights, 0.99),
            own_spreads=own_spreads,
            outsiders_spread=outsiders_spread,
        )

    def probabilities(self, log_odds: Floats) -> Floats:
        shares = scipy.special.softmax(log_odds, axis=-1)
        return (1 - self.reserve) * shares + self.reserve * (1 - shares) / (shares.shape[-1] - 1)


@dataclass(frozen=True)
class Calibration:
    """`standings` are how well each author's texts are expected to fit, with 1 for the usual."""

    rungs: list[Thresholds]
    standings: Floats

    @classmethod
    def of(cls, held_out: HeldOut) -> Self:
        rungs = [Thresholds.of(trials, min(held_out.growth, 2)) for trials in held_out.ladder()]
        return cls(sorted(rungs, key=lambda rung: rung.log_words), _standings(held_out.blocks))

    @property
    def fewest_words(self) -> int:
        return round(0.75 * np.exp(self.rungs[0].log_words))

    def at(self, words: int) -> Thresholds:
        """A text longer than any known work is held to the thresholds of the longest."""
        place = np.interp(np.log(words), [rung.log_words for rung in self.rungs], range(len(self.rungs)))
        below, above, share = self.rungs[int(place)], self.rungs[int(np.ceil(place))], place % 1
        pairs = zip(vars(below).values(), vars(above).values(), strict=True)
        return Thresholds(*((1 - share) * low + share * high for low, high in pairs))


def _fits(trials: Trials, weights: Floats, growth: float) -> tuple[float, float, float]:
    """The typical fit, the bar and the floor."""
    measures = trials.measures
    fits = measures.fits / measures.outlier_scores[:, None]
    insiders, candidates = fits.max(axis=1), fits.shape[1]
    typical = quantile(insiders, weights, 0.5)
    if candidates == 2:
        # Neither can be left out. An outsider falls between the two, scattered at least as their own texts are.
        own = fits[np.arange(len(fits)), trials.layout.authors]
        return typical, SCATTERS_FROM_MIDDLE * float(np.sqrt(weights @ (own - weights @ own) ** 2)), 0.0
    outsiders = _outsiders_fits(trials)
    bar = quantile(outsiders, weights, 1 - OUTSIDERS_ACCEPTED * growth)
    if candidates == 3:
        # Leaving one of three out makes so different a test that outsiders are overrated.
        bar = min(bar, typical)
    floor = min(quantile(insiders, weights, INSIDERS_REJECTED * growth), quantile(outsiders, weights, 0.5))
    # A poor fit proves something only where it is much commoner among outsiders.
    return typical, bar, floor if weights[outsiders < floor].sum() >= 15 * INSIDERS_REJECTED else 0.0


def _outsiders_fits(trials: Trials) -> Floats:
    """Each passage's best fit with its author withheld. Of two candidates neither can be, so it is the other's."""
    measures, authors = trials.measures, trials.layout.authors
    if measures.parts.shape[-1] == 2:
        return measures.fits[np.arange(len(authors)), 1 - authors] / measures.outlier_scores
    return measures.fits_as_outsider[:, np.unique(authors)].max(axis=1) / measures.outlier_scores


def _spreads(trials: Trials, weights: Floats) -> tuple[Floats, Floats]:
    fits, authors = trials.measures.fits / trials.measures.outlier_scores[:, None], trials.layout.authors
    own = np.full((fits.shape[1], len(SPREAD)), np.nan)
    for author in np.unique(authors):
        own[author] = np.quantile(fits[authors == author, author], SPREAD)
    return own, np.array([quantile(_outsiders_fits(trials), weights, share) for share in SPREAD])


def _standings(trials: Trials) -> Floats:
    scores, authors = trials.measures.scores, trials.layout.authors
    counts = np.bincount(authors, minlength=scores.shape[1])
    means = np.bincount(authors, scores[np.arange(len(scores)), authors], len(counts)) / np.maximum(counts, 1)
    shares = np.clip(means / max(means[counts > 0].mean(), 1e-12), 0.3, 2)
    return np.where(counts, 1 + OWN_STANDING * (shares - 1), UNTESTED_STANDING)


def _independent_trials(trials: Trials, weights: Floats) -> float:
    """For passages that overlap and that share a work."""
    _, works, passages = np.unique(trials.layout.works, return_inverse=True, return_counts=True)
    return effective_size(
        np.maximum(passages / trials.cover, 1), WORK_CORRELATION, np.bincount(works, weights)
    )


def _inverse_temperature(scores: Floats, authors: np.ndarray, weights: Floats, reserve: float) -> float:
    if not scores.any():
        return 0.0
    rows, targets = np.arange(len(scores)), np.zeros_like(scores)
    targets[rows, authors] = 1 - reserve
    targets[rows, np.where(targets, -np.inf, scores).argmax(axis=1)] = reserve
    return inverse_temperature(scores, targets, weights)
