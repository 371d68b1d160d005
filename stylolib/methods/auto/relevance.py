"""How far each term can be trusted to mark an author, judged by how it is spread over the known texts."""

from dataclasses import dataclass
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.grouping import summing
from stylolib.text.counts import Floats, Indices

BLOCKS_IN_CHAPTER = 10
# What one work alone contains is as likely its subject as its author's habit.
FEWEST_WORKS = 2
# With many authors, a view keeps only its most widespread terms.
MOST_WEIGHTS = 15_000_000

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


def works_with(values: sparse.csc_array, layout: Layout) -> Indices:
    return np.diff((summing(layout.works, np.ones(len(layout.works), np.float32)) @ values).indptr)


def in_several_works(values: sparse.csc_array, layout: Layout) -> Indices:
    """Of columns that are not empty and whose rows are in order: those that begin and end in different works."""
    firsts, lasts = values.indices[values.indptr[:-1]], values.indices[values.indptr[1:] - 1]
    return np.flatnonzero(layout.works[firsts] != layout.works[lasts])


def widespread(works: Indices, layout: Layout) -> Indices:
    """The columns worth learning from, given in how many works each occurs."""
    kept, most = np.flatnonzero(works >= FEWEST_WORKS), MOST_WEIGHTS // len(layout.works_by_author)
    return kept if len(kept) <= most else np.sort(np.argsort(-works, kind="stable")[:most])


def relevance(values: sparse.csc_array, layout: Layout) -> tuple[Indices, Floats]:
    """The columns worth learning from, and a weight for each one's squared differences.

    Every spread is a mean square from an analysis of variance, over the term's variance among blocks,
    so that chance alone gives about 1.
    """
    sizes = layout.sizes.astype(np.float32)
    # Each level is added up from the one below, which has fewer cells than the blocks.
    levels, sums, firsts, shares = [], values, np.arange(len(sizes)), sizes
    for groups in (layout.chapters, layout.works, layout.authors):
        sums = summing(groups[firsts], shares) @ sums
        _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
        levels.append((sums, np.bincount(numbers, sizes)))
        shares = np.ones(len(firsts), np.float32)
    works = np.diff(levels[1][0].indptr)
    kept = widespread(works, layout)

    def squares(sums: sparse.csc_array, lengths: Floats) -> Squares:
        return ((1 / lengths) @ _squared(sums))[kept], len(lengths)

    def spread(parts: Squares, wholes: Squares) -> Floats:
        return np.maximum(parts[0] - wholes[0], 0) / max(parts[1] - wholes[1], 1) / variance

    by_chapter, by_work, by_author = starmap(squares, levels)
    totals, squared = (shares @ sums)[kept].astype(float), _squared(values)
    overall = totals**2 / sizes.sum(), 1
    variance = np.maximum((sizes @ squared)[kept] - overall[0], 0) / len(sizes) + 1e-6

    between_authors = spread(by_author, overall)
    between_works = spread(by_work, overall)
    between_chapters = spread(by_chapter, by_work)
    repetition = (sizes**2 @ squared)[kept] / totals
    # A habit of style differs between authors more than between works. A topic comes in bursts.
    weights = (2 + between_authors) ** 1.35 / (2 + between_works) ** 1.5
    weights /= (1 + between_chapters) ** 3 * repetition**2 * np.sqrt(variance)
    weights[works[kept] == FEWEST_WORKS] /= 3
    # A term that never varies would get a vast weight, and its rounding errors with it.
    weights[variance < 1e-4 * (totals / sizes.sum()) ** 2] = 0
    return kept, weights / max(weights @ variance, 1e-12)


def _squared(values: sparse.csc_array) -> sparse.csc_array:
    return sparse.csc_array((values.data**2, values.indices, values.indptr), values.shape)
