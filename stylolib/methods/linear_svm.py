"""Linear support vector machines, each author against the rest, all trained at once.

liblinear trains them in turn, and reads every block again for each. Here a step for all authors is two matrix
products. The objective is that of scikit-learn's `LinearSVC` without an intercept.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from stylolib.cautions import caution
from stylolib.text.counts import Floats, Indices

# A machine is done when its gradient is this share of its weights. They are then at least as near the best.
TOLERANCE = 0.01
MOST_STEPS = 2000
# Against errors of single precision, this share of its trace is added to a Hessian's diagonal.
ROUNDING = 1e-6

Singles = NDArray[np.float32]


class _Coordinates:
    """The space of the weights. Each array has a row for each machine. `factor` is of the preconditioner."""

    def __init__(self, vectors: Singles, factor: Singles | None = None) -> None:
        self.vectors, self.factor = vectors, factor

    def sums(self, shares: Singles) -> Singles:
        return shares @ self.vectors

    def margins(self, weights: Singles) -> Singles:
        return weights @ self.vectors.T

    def dots(self, these: Singles, those: Singles) -> Singles:
        return _dots(these, those)

    def preconditioned(self, descent: Singles) -> Singles:
        if self.factor is None:
            return descent
        return linalg.cho_solve((self.factor, False), descent.T, check_finite=False).T


class _Span(_Coordinates):
    """`vectors` are the blocks' inner products. Weights are each block's share and then each block's margin."""

    def sums(self, shares: Singles) -> Singles:
        return np.hstack([shares, shares @ self.vectors])

    def margins(self, weights: Singles) -> Singles:
        return weights[:, len(self.vectors) :]

    def dots(self, these: Singles, those: Singles) -> Singles:
        return _dots(these[:, : len(self.vectors)], self.margins(those))


class LinearSvm:
    def __init__(self, cost: float, tolerance: float = TOLERANCE) -> None:
        self.cost, self.tolerance = cost, tolerance

    def fit(
        self, vectors: NDArray, owners: Indices, sample_weight: Floats, products: Singles | None = None
    ) -> Self:
        """`owners` count from 0. With two, there is one machine, and it is the second's.

        The columns' weighted inner `products` save most of the steps: at the usual cost nearly all blocks lie inside
        every margin, so the machines nearly share one Hessian.
        """
        factor = None
        if products is not None:
            hessian = np.float32(2 * self.cost) * products
            hessian[np.diag_indices(len(hessian))] += 1 + ROUNDING * np.trace(hessian)
            factor = linalg.cholesky(hessian.T, overwrite_a=True, check_finite=False)
        space = _Coordinates(np.asarray(vectors, np.float32), factor)
        self.coef_ = self._weights(space, owners, sample_weight).astype(float)
        return self

    def duals(self, products: Singles, owners: Indices, sample_weight: Floats) -> Singles:
        """Each block's share in each machine's weights, from the blocks' inner products alone."""
        return self._weights(_Span(products), owners, sample_weight)[:, : len(products)]

    def decision_function(self, vectors: Floats) -> Floats:
        return vectors @ (self.coef_[0] if len(self.coef_) == 1 else self.coef_.T)

    def _weights(self, space: _Coordinates, owners: Indices, sample_weight: Floats) -> Singles:
        machines = np.arange(owners.max() + 1) if owners.max() > 1 else np.array([1])
        signs = np.where(machines[:, None] == owners, np.float32(1), np.float32(-1))
        return _minimise(space, signs, (2 * self.cost * sample_weight).astype(np.float32), self.tolerance)


def _minimise(space: _Coordinates, signs: Singles, costs: Singles, tolerance: float) -> Singles:
    """Half of |w|² + Σ cost × shortfall², by conjugate gradients. Every array has a row for each machine."""
    # How far each block falls short of its margin; it is negative beyond the margin.
    shortfalls = np.ones_like(signs)
    signed_costs, dots = signs * costs, space.dots
    descent = space.sums(signed_costs)
    direction = steepest = space.preconditioned(descent)
    weights = np.zeros_like(descent)
    for _ in range(MOST_STEPS):
        if np.all(dots(descent, descent) <= tolerance**2 * dots(weights, weights)):
            break
        gains = space.margins(direction) * signs
        size = _positive(dots(direction, direction))
        length = _step_length(dots(weights, direction), size, shortfalls, gains, costs)
        weights += length * direction
        shortfalls -= length * gains
        former, descent = descent, space.sums(signed_costs * np.maximum(shortfalls, 0)) - weights
        slope, steepest = dots(steepest, former), space.preconditioned(descent)
        turn = dots(steepest, descent - former) / _positive(slope)
        direction = steepest + np.maximum(turn, 0) * direction
    else:
        caution(
            f"The support vector machine stopped after {MOST_STEPS:,} steps, short of its best boundary, so its "
            "figures may be off: lower the cost of errors."
        )
    return weights


def _step_length(
    offset: Singles, size: Singles, shortfalls: Singles, gains: Singles, costs: Singles
) -> Singles:
    """Along a line the objective is quadratic in pieces, so Newton's method soon finds its least.

    `offset` is the direction's product with the weights, and `size` that with itself.
    """
    length, pulls, left = np.zeros_like(size), gains * costs, shortfalls
    for _ in range(20):
        active = pulls * (left > 0)
        former, length = length, (_dots(active, shortfalls) - offset) / (size + _dots(active, gains))
        if np.all(np.abs(length - former) <= 0.1 * np.abs(length)):
            break
        left = shortfalls - length * gains
    return length


def _dots(these: Singles, those: Singles) -> Singles:
    return np.vecdot(these, those)[:, None]


def _positive(values: Singles) -> Singles:
    return np.maximum(values, np.float32(1e-30))
