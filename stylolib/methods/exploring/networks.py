"""Each text tied to its nearest neighbours under several settings (Eder 2017), and the net laid out."""

import numpy as np
import scipy

from stylolib.text.counts import Floats

STEPS = 120


def ties(distances: Floats, neighbours: int) -> Floats:
    """Undirected weights: with 3 neighbours, each text gives its nearest 3, the next 2 and the third 1."""
    size = len(distances)
    nearest = np.argsort(distances + np.diag(np.full(size, np.inf)), axis=1, kind="stable")
    nearest = nearest[:, : min(neighbours, size - 1)]
    weights = np.zeros((size, size))
    np.put_along_axis(weights, nearest, neighbours - np.arange(nearest.shape[1]), axis=1)
    return weights + weights.T


def lay_out(weights: Floats, start: Floats, *, seed: int) -> Floats:
    """Ties pull, all texts repel each other, and a pull to the middle keeps separate groups in view."""
    size = len(weights)
    points = start / max(start.std(), 1e-12) + np.random.default_rng(seed).normal(0, 0.01, start.shape)
    points *= size**0.5 / 2
    pulls = weights / weights.max()
    for reach in np.geomspace(size**0.5 / 4, 0.02, STEPS):
        squares = np.maximum(scipy.spatial.distance.cdist(points, points, "sqeuclidean"), 1e-4)
        pushes = 1 / squares - pulls * np.sqrt(squares)
        np.fill_diagonal(pushes, 0)
        forces = points * pushes.sum(axis=1, keepdims=True) - pushes @ points - 0.6 * points
        points += forces * np.minimum(
            0.2, reach / np.maximum(np.linalg.norm(forces, axis=1, keepdims=True), 1e-9)
        )
    return points
