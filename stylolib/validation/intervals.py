"""How many independent trials a test is worth, and the interval of its accuracy."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from stylolib.text.counts import Indices


def wilson(accuracy: float, trials: float, level: float = 0.95) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + level) / 2)
    centre = accuracy + z**2 / (2 * trials)
    spread = z * (accuracy * (1 - accuracy) / trials + z**2 / (4 * trials**2)) ** 0.5
    scale = 1 + z**2 / trials
    return max((centre - spread) / scale, 0.0), min((centre + spread) / scale, 1.0)


def effective_size(sizes: NDArray, correlation: float, shares: NDArray | None = None) -> float:
    """Kish's effective number of trials, in groups of these sizes whose members share so much of their luck.

    `shares` are the groups' weights. By default every trial weighs the same.
    """
    shares = sizes / sizes.sum() if shares is None else shares
    return float(1 / (shares**2 * (1 + (sizes - 1) * correlation) / sizes).sum())


def independent_trials(right: NDArray[np.bool_], works: Indices) -> float:
    """The same where the outcomes show how far the passages of one work err together."""
    _, works = np.unique(works, return_inverse=True)
    count, accuracy = works.max() + 1, right.mean()
    scatter = (np.bincount(works, right - accuracy) ** 2).sum()
    if count < 2 or accuracy in (0, 1):
        return float(count)
    variance = scatter * count / (count - 1) / len(right) ** 2
    return float(np.clip(accuracy * (1 - accuracy) / max(variance, 1e-12), count, len(right)))
