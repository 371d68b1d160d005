"""The classifier of messages: support vector machines on the TF-IDF of all the short views at once.

What tells messages apart is rare and would vanish in a block's average, so they are learned one by one.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.grouping import averaging, summing
from stylolib.features.hashed import HashedCounts
from stylolib.methods.auto.blocks import Stretches
from stylolib.methods.auto.regression import gram, row_groups
from stylolib.methods.auto.relevance import Layout, widespread, works_with
from stylolib.methods.auto.short_views import SHORT_VIEWS
from stylolib.methods.linear_svm import LinearSvm
from stylolib.text.counts import Floats
from stylolib.validation.calibration import balanced

# Chosen with the views' weights. The solver need not come near the best boundary for the ranking to settle.
COST, INTERCEPT, TOLERANCE = 5, 0.1, 1
MOST_ROWS = 5000
# To the scale of the regressions' scores.
SCALE = 3.5
JITTER = 1e-3


@dataclass(frozen=True)
class Weights:
    """One view's. `values` has a row for each term and a column for each author."""

    terms: NDArray[np.int32]
    rarity: NDArray[np.float32]
    values: NDArray[np.float32]

    def vectors(self, table: HashedCounts) -> sparse.csc_array:
        return _vectors(table.with_terms(self.terms), self.rarity)


@dataclass(frozen=True)
class ShortModel:
    """`views` are keyed by their number. `overlap` is the inner product of the authors' weights."""

    views: dict[int, Weights]
    offsets: NDArray[np.float32]
    overlap: Floats

    @classmethod
    def fit(cls, stretches: Stretches, blocks: Layout, most_rows: float) -> Self | None:
        """`blocks` describes the blocks that the stretches were cut from."""
        layout = replace(blocks.take(stretches.sources), sizes=np.ones(len(stretches.sizes)))
        groups = row_groups(layout, most_rows)
        merged = summing(groups, np.ones(len(groups), np.float32))
        found = {}
        for view, table in enumerate(stretches.views):
            if len(kept := widespread(works_with(table.values, layout), layout)):
                counts = merged @ table.values[:, kept]
                rows_with = np.diff(counts.indptr)
                rarity = 1 + np.log((counts.shape[0] + 1) / (rows_with + 1), dtype=np.float32)
                found[view] = table.terms[kept], rarity, _vectors(counts, rarity)
        if not found:
            return None
        total = sum(SHORT_VIEWS[view].weight for view in found)
        parts = [found[view][2] * np.float32((SHORT_VIEWS[view].weight / total) ** 0.5) for view in found]
        authors = layout.authors[np.unique(groups, return_index=True)[1]]
        duals, overlap = _duals(gram(sparse.hstack(parts, format="csc")), authors)
        views = {
            view: Weights(terms, rarity, rows.T @ duals) for view, (terms, rarity, rows) in found.items()
        }
        return cls(views, INTERCEPT * duals.sum(axis=0), overlap)

    def margins(self, stretches: Stretches) -> dict[int, Floats]:
        """For each view and block. Their mean, by the views' weights, is the machines' margin."""
        means = averaging(stretches.sources, stretches.sizes)
        return {
            view: means @ (own.vectors(stretches.views[view]) @ own.values + self.offsets)
            for view, own in self.views.items()
        }


def _vectors(counts: sparse.csc_array, rarity: NDArray[np.float32]) -> sparse.csc_array:
    values = (1 + np.log(counts.data)) * np.repeat(rarity, np.diff(counts.indptr))
    values /= np.sqrt(np.bincount(counts.indices, values**2)).take(counts.indices)
    return sparse.csc_array((values, counts.indices, counts.indptr), counts.shape)


def _duals(products: NDArray[np.float32], authors: NDArray) -> tuple[NDArray[np.float32], Floats]:
    """There are far fewer rows than terms, so the machines learn from the rows' inner products."""
    products += INTERCEPT
    products[np.diag_indices(len(products))] += JITTER
    duals = LinearSvm(COST, TOLERANCE).duals(products, authors, balanced(authors) * len(authors))
    duals = duals if len(duals) > 1 else np.vstack([-duals, duals])
    duals = SCALE * (duals - duals.mean(axis=0))
    return duals.T, (duals @ products @ duals.T).astype(float)
