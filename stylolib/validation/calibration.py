"""From held-out scores to probabilities: what every calibration is made of."""

import numpy as np
import scipy
from numpy.typing import NDArray

from stylolib.text.counts import Floats


def balanced(*groupings: NDArray) -> Floats:
    """Weights that sum to 1, under which the groups count the same. Give the finest grouping first."""
    weights = np.ones(len(groupings[0]))
    for groups in groupings:
        numbers = np.unique(groups, return_inverse=True)[1]
        weights /= np.bincount(numbers, weights)[numbers]
    return weights / weights.sum()


def inverse_temperature(scores: Floats, targets: Floats, weights: Floats) -> float:
    """The likeliest scale for a softmax. As in Platt's method, soft targets keep a perfect record finite."""
    unit = max(scores.std(), 1e-12)
    below_best = (scores - scores.max(axis=1, keepdims=True)) / unit
    shares, expected = weights * targets.sum(axis=1), weights @ (targets * below_best).sum(axis=1)

    def loss(scale: float) -> float:
        """The cross-entropy."""
        return shares @ np.log(np.exp(scale * below_best).sum(axis=1)) - scale * expected

    best = scipy.optimize.minimize_scalar(loss, bounds=(0, 50), method="bounded", options={"xatol": 1e-3})
    return float(best.x / unit)


def quantile(values: Floats, weights: Floats, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))
