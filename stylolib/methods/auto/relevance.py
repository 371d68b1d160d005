"""How far each term can be trusted to mark an author, judged by how it is spread over the known texts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.grouping import summing
from stylolib.text.counts import Floats, Indices

BLOCKS_IN_CHAPTER = 10
# What one work alone contains is as likely its subject as its author's habit.
FEWEST_WORKS = 2

# Sums of squares of group totals, and the number of groups.
Squares = tuple[NDArray, int]


@dataclass(frozen=True)
class Layout:
    """Each block's size, work and author. A work's blocks are consecutive, and so are an author's works."""

    sizes: Floats
    works: Indices
    authors: Indices
    # Works that stand under several authors have one number here.
    copies: Indices

    def take(self, rows: Indices) -> Layout:
        return Layout(self.sizes[rows], self.works[rows], self.authors[rows], self.copies[rows])

    @property
    def works_by_author(self) -> Indices:
        return np.bincount(self.authors[np.unique(self.works, return_index=True)[1]])

    @property
    def chapters(self) -> Indices:
        firsts = np.searchsorted(self.works, self.works)
        return firsts + (np.arange(len(firsts)) - firsts) // BLOCKS_IN_CHAPTER


def works_with(values: sparse.csr_array, layout: Layout) -> Indices:
    by_work = summing(layout.works, np.ones(len(layout.works), np.float32)) @ values
    return np.bincount(by_work.indices, minlength=values.shape[1])


def relevance(values: sparse.csr_array, layout: Layout, works: Indices) -> Floats:
    """A weight for each term's squared differences. `works` is the number of works that have the term.

    Every spread is a mean square from an analysis of variance, over the term's variance among blocks,
    so that chance alone gives about 1.
    """
    sizes = layout.sizes.astype(np.float32)

    def squares(groups: Indices) -> Squares:
        numbers = np.unique(groups, return_inverse=True)[1]
        roots = np.sqrt(np.bincount(numbers, sizes), dtype=np.float32)
        sums = summing(numbers, sizes / roots[numbers]) @ values
        return np.bincount(sums.indices, sums.data**2, values.shape[1]), len(roots)

    def spread(parts: Squares, wholes: Squares) -> Floats:
        return np.maximum(parts[0] - wholes[0], 0) / max(parts[1] - wholes[1], 1) / variance

    totals = (sizes @ values).astype(float)
    squared = sparse.csr_array((values.data**2, values.indices, values.indptr), values.shape)
    overall, by_work = (totals**2 / sizes.sum(), 1), squares(layout.works)
    variance = np.maximum(sizes @ squared - overall[0], 0) / len(sizes) + 1e-6

    between_authors = spread(squares(layout.authors), overall)
    between_works = spread(by_work, overall)
    between_chapters = spread(squares(layout.chapters), by_work)
    repetition = sizes**2 @ squared / totals
    # A habit of style differs between authors more than between works. A topic comes in bursts.
    weights = (2 + between_authors) ** 1.35 / (2 + between_works) ** 1.5
    weights /= (1 + between_chapters) ** 3 * repetition**2 * np.sqrt(variance)
    weights[works == FEWEST_WORKS] /= 3
    # A term that never varies would get a vast weight, and its rounding errors with it.
    weights[variance < 1e-4 * (totals / sizes.sum()) ** 2] = 0
    return weights / max(weights @ variance, 1e-12)
