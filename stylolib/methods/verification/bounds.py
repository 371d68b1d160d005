"""How far trials can vouch for a likelihood ratio: the empirical lower and upper bounds (ELUB).

Vergeer, van Es, de Jongh, Alberink and Stoel (2016), Science & Justice 56, 482-491.
"""

import math

import numpy as np
from numpy.typing import NDArray

STEP = 0.01
# Log ratios up to this share of a bound are left as they are.
UNTOUCHED = 0.8


def empirical_bounds(same: NDArray, different: NDArray) -> tuple[float, float]:
    """The log10 thresholds between which deciding by the ratios costs no more than ignoring them, even with one
    more misleading trial of each kind.
    """
    every = np.concatenate([same, different])
    lowest = max(every.min(), -math.log10(len(same) + 1))
    highest = min(every.max(), math.log10(len(different) + 1))
    steps = np.arange(min(math.floor(lowest / STEP), 0), max(math.floor(highest / STEP) + 1, 0) + 1)
    thresholds = steps * STEP
    missed = (np.searchsorted(np.sort(same), thresholds, "right") + 1) / (len(same) + 1)
    misled = 1 - np.searchsorted(np.sort(different), thresholds, "right") / (len(different) + 1)
    worse = steps[missed + 10**thresholds * misled > np.minimum(10**thresholds, 1)]
    lower, upper = (
        np.max(worse[worse <= 0] + 1, initial=steps[0]),
        np.min(worse[worse >= 0] - 1, initial=steps[-1]),
    )
    return min(int(lower), 0) * STEP, max(int(upper), 0) * STEP


def within(log_ratios: NDArray, lowest: float, highest: float) -> NDArray[np.float64]:
    """Large ratios approach their bound and never reach it. Clipping would tie them, and lose their order."""
    bound = np.where(log_ratios < 0, lowest, highest)
    shares = log_ratios / bound
    excess = np.maximum(shares - UNTOUCHED, 0)
    return bound * (np.minimum(shares, UNTOUCHED) + excess / (1 + excess / (1 - UNTOUCHED)))
