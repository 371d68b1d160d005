"""The classifier: one ridge regression for each view, solved in closed form, and their mean."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from stylolib.errors import Refusal
from stylolib.methods.auto.blocks import Blocks, Table, averaging
from stylolib.methods.auto.relevance import FEWEST_WORKS, Layout, relevance, works_with
from stylolib.methods.auto.strangeness import Usage
from stylolib.text.counts import Floats, Indices

# Neighbouring blocks are averaged down to about this many rows, which bounds the cost of the solve.
ROWS = 1500
RIDGE = 0.05
# Scores are divided by this power of their weights' squared length, which grows with an author's text.
LEVELLING = 0.6
# With many authors, a view keeps only its most widespread terms.
MOST_WEIGHTS = 15_000_000
DENSE_SHARE = 0.02
DENSE_COLUMNS = 8192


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
    def fit(cls, table: Table, layout: Layout) -> Self | None:
        works = works_with(table.values, layout)
        widespread = np.argsort(-works, kind="stable")[: MOST_WEIGHTS // len(layout.works_by_author)]
        kept = np.sort(widespread[works[widespread] >= FEWEST_WORKS])
        if not len(kept):
            return None
        terms = table.terms[kept]
        values = table.values[:, kept]
        del table
        scales = np.sqrt(relevance(values, layout, works[kept]), dtype=np.float32)
        groups = _row_groups(layout)
        rows = averaging(groups, layout.sizes).astype(np.float32) @ values
        del values
        means = rows.mean(axis=0)
        rows.data *= scales[rows.indices]
        authors = layout.authors[np.unique(groups, return_index=True)[1]]
        targets = (authors[:, None] == np.unique(authors)).astype(np.float32)
        inverse = _centred_inverse(_gram(rows))
        if inverse is None:
            return None
        duals = inverse @ targets
        weights = rows.T @ duals
        weights *= scales[:, None]
        offsets = means @ weights + _bias(inverse, duals, targets, layout)
        return cls(terms, means, weights, offsets, (targets.T @ duals).astype(float))

    def margins(self, table: Table) -> Floats:
        return table.with_terms(self.terms) @ self.weights - self.offsets


@dataclass(frozen=True)
class Model:
    """`regressions` are keyed by the view's number; a view in which the texts share nothing has none."""

    regressions: dict[int, Regression]
    usage: Usage

    @classmethod
    def fit(cls, blocks: Blocks, layout: Layout, rows: Indices) -> Self:
        """Learn from these rows alone."""
        fitted = (Regression.fit(table.take(rows), layout.take(rows)) for table in blocks.tables)
        regressions = {view: regression for view, regression in enumerate(fitted) if regression}
        if not regressions:
            raise Refusal(
                "The known texts have no feature that they share and yet use differently, so nothing tells "
                "their authors apart: add more text."
            )
        return cls(regressions, Usage.fit(blocks, layout, rows))

    @property
    def overlap(self) -> Floats:
        return np.mean([regression.overlap for regression in self.regressions.values()], axis=0)

    def margins(self, blocks: Blocks) -> Floats:
        parts = [regression.margins(blocks.tables[view]) for view, regression in self.regressions.items()]
        return np.mean(parts, axis=0, dtype=float)

    def scores(self, blocks: Blocks) -> Floats:
        return levelled(self.margins(blocks), self.overlap)


def levelled(margins: NDArray, overlap: Floats) -> Floats:
    """Scaled so that a known author's own texts score about 2."""
    return 100 * margins / np.diag(overlap) ** LEVELLING


def scores_without(author: int, margins: Floats, overlap: Floats) -> Floats:
    """The other authors' scores, had this one not been a candidate: his or her label becomes a free unknown."""
    share = overlap[author] / overlap[author, author]
    others = np.arange(len(overlap)) != author
    remaining = (overlap - np.outer(share, overlap[author]))[np.ix_(others, others)]
    return levelled((margins - np.outer(margins[:, author], share))[:, others], remaining)


def _row_groups(layout: Layout) -> Indices:
    ends = np.cumsum(layout.sizes)
    starts = ends - layout.sizes
    middles = (starts + ends) / 2 - starts[np.searchsorted(layout.authors, layout.authors)]
    numbers = (middles // max(ends[-1] / ROWS, 0.8)).astype(np.intp)
    return layout.authors * (numbers.max() + 1) + numbers


def _gram(rows: sparse.csr_array) -> NDArray[np.float32]:
    """Common terms are multiplied fastest as dense arrays, and rare ones as sparse."""
    common = np.bincount(rows.indices, minlength=rows.shape[1]) > DENSE_SHARE * rows.shape[0]
    rare = rows[:, np.flatnonzero(~common)]
    gram = (rare @ rare.T).toarray()
    columns = np.flatnonzero(common)
    for start in range(0, len(columns), DENSE_COLUMNS):
        dense = rows[:, columns[start : start + DENSE_COLUMNS]].toarray()
        gram += dense @ dense.T
    return gram


def _centred_inverse(gram: NDArray[np.float32]) -> NDArray[np.float32] | None:
    """The matrix that turns targets into dual weights, with a free intercept. None if the rows are all alike."""
    size = np.trace(gram)
    _centre(gram)
    if np.trace(gram) <= 1e-4 * size:
        return None
    gram[np.diag_indices(len(gram))] += RIDGE * np.trace(gram) / len(gram)
    return _centre(linalg.inv(gram, assume_a="pos", check_finite=False))


def _centre(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    matrix -= matrix.mean(axis=0)
    matrix -= matrix.mean(axis=1, keepdims=True)
    return matrix


def _bias(inverse: NDArray, duals: NDArray, targets: NDArray, layout: Layout) -> Floats:
    """What to take from each author's margin, so that more known text is no advantage.

    Margins are measured from the mean row, which lies nearest the author with most text. Held-out rows
    show where the middle of the authors is. They flatter an author of few works, and are then believed less.
    """
    held_out = targets - targets.mean(axis=0)
    for members, works in zip(targets.T, layout.works_by_author, strict=True):
        own = np.flatnonzero(members)
        for part in np.array_split(own, min(len(own), np.clip(works, 2, 4))):
            held_out[part] -= linalg.solve(inverse[np.ix_(part, part)], duals[part], check_finite=False)
    means = targets.T @ held_out / targets.sum(axis=0)[:, None]
    fewest = layout.works_by_author.min()
    return (fewest + 1) / (fewest + 7) * means.mean(axis=0)
