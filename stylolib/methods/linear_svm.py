"""Linear support vector machines, each author against the rest, all trained at once.

liblinear trains them in turn, and reads every block again for each. Here a step for all authors is two matrix
products. The objective is that of scikit-learn's `LinearSVC` without an intercept.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.cautions import caution
from stylolib.text.counts import Floats, Indices

# A machine is done when its gradient is this share of its weights. They are then at least as near the best.
TOLERANCE = 0.01
MOST_STEPS = 2000

Singles = NDArray[np.float32]


class LinearSvm:
    def __init__(self, cost: float, tolerance: float = TOLERANCE) -> None:
        self.cost, self.tolerance = cost, tolerance

    def fit(self, vectors: Floats, owners: Indices, sample_weight: Floats) -> Self:
        """`owners` count from 0. With two, there is one machine, and it is the second's."""
        machines = np.arange(owners.max() + 1) if owners.max() > 1 else np.array([1])
        signs = np.where(machines[:, None] == owners, np.float32(1), np.float32(-1))
        costs = (2 * self.cost * sample_weight).astype(np.float32)
        self.coef_ = _minimise(np.asarray(vectors, np.float32), signs, costs, self.tolerance).astype(float)
        return self

    def decision_function(self, vectors: Floats) -> Floats:
        return vectors @ (self.coef_[0] if len(self.coef_) == 1 else self.coef_.T)


def _minimise(vectors: Singles, signs: Singles, costs: Singles, tolerance: float) -> Singles:
    """Half of |w|² + Σ cost × shortfall², by conjugate gradients. Every array has a row for each machine."""
    weights = np.zeros((len(signs), vectors.shape[1]), np.float32)
    # How far each block falls short of its margin; it is negative beyond the margin.
    shortfalls = np.ones_like(signs)
    signed_costs = signs * costs
    descent = signed_costs @ vectors
    direction = descent
    for _ in range(MOST_STEPS):
        if np.all(_dots(descent, descent) <= tolerance**2 * _dots(weights, weights)):
            break
        gains = direction @ vectors.T
        gains *= signs
        length = _step_length(weights, direction, shortfalls, gains, costs)
        weights += length * direction
        shortfalls -= length * gains
        former, descent = descent, (signed_costs * np.maximum(shortfalls, 0)) @ vectors - weights
        direction = (
            descent + np.maximum(_dots(descent, descent - former) / _positive(former, former), 0) * direction
        )
    else:
        caution(
            f"The support vector machine stopped after {MOST_STEPS:,} steps, short of its best boundary, so its "
            "figures may be off: lower the cost of errors."
        )
    return weights


def _step_length(
    weights: Singles, direction: Singles, shortfalls: Singles, gains: Singles, costs: Singles
) -> Singles:
    """Along a line the objective is quadratic in pieces, so Newton's method soon finds its least."""
    length = np.zeros((len(weights), 1), np.float32)
    offset, size, pulls = _dots(weights, direction), _positive(direction, direction), gains * costs
    left = shortfalls
    for _ in range(20):
        active = pulls * (left > 0)
        former, length = length, (_dots(active, shortfalls) - offset) / (size + _dots(active, gains))
        if np.all(np.abs(length - former) <= 0.1 * np.abs(length)):
            break
        left = shortfalls - length * gains
    return length


def _dots(these: Singles, those: Singles) -> Singles:
    return np.vecdot(these, those)[:, None]


def _positive(these: Singles, those: Singles) -> Singles:
    return np.maximum(_dots(these, those), np.float32(1e-30))
