"""One view's ridge regression, solved in closed form."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from stylolib.features.grouping import averaging
from stylolib.features.hashed import HashedCounts
from stylolib.methods.auto.relevance import Layout, relevance
from stylolib.text.counts import Floats, Indices

RIDGE = 0.05
# The ridge must outweigh the errors of single precision, or rows that are much alike leave no inverse.
ROUNDING = 1e-6
# Scores are divided by this power of their weights' squared length, which grows with an author's text.
LEVELLING = 0.6
DENSE_SHARE = 0.05
DENSE_COLUMNS, ROWS_AT_ONCE = 4096, 400


@dataclass(frozen=True)
class Regression:
    """One view's weights, a row for each term and a column for each author.

    `overlap` is the inner product of the authors' weights, in the space in which they were fitted.
    """

    terms: NDArray[np.int32]
    means: Floats
    weights: NDArray[np.float32]
    offsets: Floats
    overlap: Floats

    @classmethod
    def fit(cls, table: HashedCounts, layout: Layout, most_rows: float) -> Self | None:
        """Neighbouring blocks are averaged down to about `most_rows`, which bounds the cost of the solve."""
        kept, relevances = relevance(table.values, layout)
        if not len(kept):
            return None
        terms, scales = table.terms[kept], np.sqrt(relevances, dtype=np.float32)
        groups = row_groups(layout, most_rows)
        rows = averaging(groups, layout.sizes).astype(np.float32) @ table.values
        del table
        if len(kept) < rows.shape[1]:
            rows = rows[:, kept]
        means = np.full(rows.shape[0], 1 / rows.shape[0], np.float32) @ rows
        rows.data *= np.repeat(scales, np.diff(rows.indptr))
        authors = layout.authors[np.unique(groups, return_index=True)[1]]
        targets = (authors[:, None] == np.unique(authors)).astype(np.float32)
        root = _root_of_inverse(gram(rows))
        if root is None:
            return None
        duals = root.T @ (root @ targets)
        weights = rows.T @ duals
        weights *= scales[:, None]
        offsets = means @ weights + _bias(root, duals, targets, layout)
        return cls(terms, means, weights, offsets, (targets.T @ duals).astype(float))

    def margins(self, table: HashedCounts) -> Floats:
        own, places = table.shared_with(self.terms)
        return table.values[:, own] @ self.weights.take(places, axis=0) - self.offsets


def levelled(margins: NDArray, overlap: Floats) -> Floats:
    """Scaled so that a known author's own texts score about 3."""
    lengths = np.maximum(np.diag(overlap), 1e-12)
    return 10 * margins * (lengths.mean() / lengths) ** LEVELLING


def scores_without(author: int, margins: Floats, overlap: Floats) -> tuple[Floats, Floats]:
    """The others' margins and overlap, had this author not been a candidate: that label becomes a free unknown."""
    share = overlap[author] / max(overlap[author, author], 1e-12)
    others = np.arange(len(overlap)) != author
    remaining = (overlap - np.outer(share, overlap[author]))[np.ix_(others, others)]
    return (margins - np.outer(margins[:, author], share))[:, others], remaining


def row_groups(layout: Layout, most_rows: float) -> Indices:
    ends = np.cumsum(layout.sizes)
    starts = ends - layout.sizes
    middles = (starts + ends) / 2 - starts[np.searchsorted(layout.authors, layout.authors)]
    numbers = (middles // max(ends[-1] / most_rows, 0.8)).astype(np.intp)
    return layout.authors * (numbers.max() + 1) + numbers


def gram(rows: sparse.csc_array) -> NDArray[np.float32]:
    """Common terms are multiplied fastest as dense arrays, and rare ones as sparse. Half of the products will do."""
    height = rows.shape[0]
    common = np.diff(rows.indptr) > DENSE_SHARE * height
    products = np.zeros((height, height), np.float32)
    rare, columns = rows[:, np.flatnonzero(~common)].tocsr(), np.flatnonzero(common)
    for start in range(0, height, ROWS_AT_ONCE):
        band = slice(start, start + ROWS_AT_ONCE)
        products[start:, band] = (rare[start:] @ rare[band].T).toarray()
    for start in range(0, len(columns), DENSE_COLUMNS):
        dense = rows[:, columns[start : start + DENSE_COLUMNS]].toarray()
        products += dense @ dense.T
    return _mirrored(products)


def _mirrored(lower: NDArray[np.float32]) -> NDArray[np.float32]:
    for start in range(0, len(lower), ROWS_AT_ONCE):
        band, stop = slice(start, start + ROWS_AT_ONCE), start + ROWS_AT_ONCE
        lower[band, band] = np.tril(lower[band, band]) + np.tril(lower[band, band], -1).T
        lower[band, stop:] = lower[stop:, band].T
    return lower


def _root_of_inverse(products: NDArray[np.float32]) -> NDArray[np.float32] | None:
    """`root.T @ root` turns targets into dual weights, with a free intercept. None if the rows are all alike."""
    size = np.trace(products)
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    if np.trace(products) <= 1e-4 * size:
        return None
    products[np.diag_indices(len(products))] += max(
        RIDGE * np.trace(products) / len(products), ROUNDING * size
    )
    factor = linalg.cholesky(products.T, overwrite_a=True, check_finite=False)
    root = linalg.lapack.strtri(factor, overwrite_c=True)[0].T
    root -= root.mean(axis=1, keepdims=True)
    return root


def _bias(root: NDArray, duals: NDArray, targets: NDArray, layout: Layout) -> Floats:
    """What to take from each author's margin, so that more known text is no advantage.

    Margins are measured from the mean row, which lies nearest the author with most text. Held-out rows
    show where the middle of the authors is. They flatter an author of few works, and are then believed less.
    """
    held_out = targets - targets.mean(axis=0)
    for members, works in zip(targets.T, layout.works_by_author, strict=True):
        own = np.flatnonzero(members)
        for part in np.array_split(own, min(len(own), np.clip(works, 2, 4))):
            columns = root[:, part[0] : part[-1] + 1]
            held_out[part] -= linalg.solve(columns.T @ columns, duals[part], check_finite=False)
    means = targets.T @ held_out / targets.sum(axis=0)[:, None]
    fewest = layout.works_by_author.min()
    return (fewest + 1) / (fewest + 7) * means.mean(axis=0)
