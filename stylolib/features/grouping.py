"""Matrices that add up or average rows by group, with the groups in sorted order."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def summing(groups: NDArray, weights: NDArray) -> sparse.csc_array:
    numbers = np.unique(groups, return_inverse=True)[1].astype(np.int32)
    return sparse.csc_array((weights, (numbers, np.arange(len(groups), dtype=np.int32))))


def averaging(groups: NDArray, sizes: NDArray) -> sparse.csc_array:
    numbers = np.unique(groups, return_inverse=True)[1]
    return summing(numbers, sizes / np.bincount(numbers, sizes)[numbers])
