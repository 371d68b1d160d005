"""What the model makes of passages, and how its views add up to a score."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.grouping import summing
from stylolib.methods.auto.outliers import outlier_score
from stylolib.methods.auto.short_views import ShortView
from stylolib.methods.auto.views import LINES, View
from stylolib.text.counts import Floats

# The first two rows of a passage's scores are from all the views, and from those that read no marks.
TOTALS = 2
# How far the views that read marks can move a score. Novels lose nothing by it, and one editor's commas cannot win.
# A short passage's scores are noisier, and get more room.
MOST_FROM_MARKS, MARKS_NOISE = 0.9, 0.6


def combination(views: Sequence[View | ShortView], present: Collection[int]) -> NDArray[np.float32]:
    """Each view's weight in the two totals, and then in each line of evidence."""
    rows = [[view.weight for view in views], [view.weight_without_marks for view in views]]
    rows += [[view.weight * (view.line == line) for view in views] for line in LINES]
    weights = np.array(rows) * np.isin(np.arange(len(views)), list(present))
    if not weights[1].any():
        weights[1] = weights[0]
    return (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)).astype(np.float32)


@dataclass(frozen=True)
class Measures:
    """Every array has a row for each passage. A longer passage's are the means of its blocks'.

    `parts` are by passage, row of the combination and author. `as_outsider` are the totals that a known passage
    would have had if its author had not been a candidate, with 0 for that author.
    """

    sizes: Floats
    parts: NDArray
    as_outsider: NDArray
    departures: NDArray

    @classmethod
    def stack(cls, measures: Sequence[Measures]) -> Measures:
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in measures), strict=True)))

    def __len__(self) -> int:
        return len(self.parts)

    def changed(self, change: Callable[[NDArray], NDArray]) -> Measures:
        return Measures(*map(change, vars(self).values()))

    def joined(self, members: sparse.csr_array) -> Measures:
        """Longer passages, each made of those that its row of `members` marks."""
        sizes = members @ self.sizes
        weights = sparse.csr_array(members * self.sizes / sizes[:, None]).astype(np.float32)

        def mean(rows: NDArray) -> NDArray:
            return (weights @ rows.reshape(len(rows), rows[0].size)).reshape(len(sizes), *rows.shape[1:])

        return replace(self.changed(mean), sizes=sizes)

    def by_group(self, groups: NDArray) -> Measures:
        return self.joined(summing(groups, np.ones(len(groups))))

    @property
    def scores(self) -> Floats:
        return _score(self.parts, self.sizes)

    @property
    def lines(self) -> Floats:
        """By passage, line of evidence and author."""
        return self.parts[:, TOTALS:].astype(float)

    @property
    def outlier_scores(self) -> Floats:
        return outlier_score(self.departures)

    @property
    def fits(self) -> Floats:
        return _fit(self.parts, self.sizes)

    @property
    def fits_as_outsider(self) -> Floats:
        return _fit(self.as_outsider, self.sizes)


def _score(parts: NDArray, sizes: Floats) -> Floats:
    everything, without_marks = parts[:, 0].astype(float), parts[:, 1]
    most = (MOST_FROM_MARKS + MARKS_NOISE / np.minimum(sizes, np.sqrt(sizes)))[:, None]
    return without_marks + np.clip(everything - without_marks, -most, most)


def _fit(parts: NDArray, sizes: Floats) -> Floats:
    """Whether it could be an outsider rests more on the words than which candidate it is does."""
    return (_score(parts, sizes) + parts[:, 1]) / 2
