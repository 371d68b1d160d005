"""Tables of Z-scores, held in the space that their counts take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from stylolib.text.counts import Floats, Indices

CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class ZScores:
    """A row for each text: `observed` less the outer product of `roots` and `expected`.

    Nearly all of a full table would be the scores of terms that a text lacks, and those follow from its length.
    """

    observed: sparse.csr_array
    roots: Floats
    expected: Floats

    @classmethod
    def of(cls, counts: sparse.csr_array, lengths: Floats, chances: Floats) -> ZScores:
        roots, deviations = np.sqrt(np.maximum(lengths, 1)), np.sqrt(chances * (1 - chances))
        observed = _rescaled(counts, 1 / roots)
        observed.data /= deviations.take(observed.indices)
        return cls(observed, roots, chances / deviations)

    def __getitem__(self, rows: Indices | slice) -> ZScores:
        return ZScores(self.observed[rows], self.roots[rows], self.expected)

    def full(self) -> Floats:
        return self.observed.toarray() - np.outer(self.roots, self.expected)

    def means(self, groups: Floats) -> ZScores:
        """`groups` is groups by rows, with 1 for a member."""
        shares = sparse.csr_array(groups / np.maximum(groups.sum(axis=1, keepdims=True), 1))
        return ZScores(shares @ self.observed, shares @ self.roots, self.expected)

    def levelled(self) -> ZScores:
        """Z grows with the root of a text's length; giving every row one size cancels that."""
        sizes = np.sqrt(np.maximum(self._squares / len(self.expected), 1e-12))
        return ZScores(_rescaled(self.observed, 1 / sizes), self.roots / sizes, self.expected)

    def distances(self, others: ZScores) -> Floats:
        """The mean squared difference between each of these rows and each of the others."""
        step, products = max(CELLS_AT_ONCE // len(self.expected), 1), []
        for start in range(0, max(len(self.roots), 1), step):
            rows = self[start : start + step].full()
            products.append((others.observed @ rows.T).T - np.outer(rows @ self.expected, others.roots))
        squares = self._squares[:, None] + others._squares - 2 * np.vstack(products)
        return np.maximum(squares, 0) / len(self.expected)

    @cached_property
    def _squares(self) -> Floats:
        observed, roots, expected = self.observed, self.roots, self.expected
        own = sparse.csr_array((observed.data**2, observed.indices, observed.indptr), observed.shape)
        return own.sum(axis=1) - 2 * roots * (observed @ expected) + roots**2 * (expected @ expected)


def _rescaled(matrix: sparse.csr_array, rows: Floats) -> sparse.csr_array:
    data = matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
