"""The words and constructions that weigh most for one text: what each is, where it stands, and who else uses it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.grouping import summing
from stylolib.features.hashed import HashedCounts, columns_of
from stylolib.methods.auto import short_views, views
from stylolib.methods.auto.blocks import BLOCK_WORDS, STRETCH_WORDS, Blocks, cut, unrooted
from stylolib.methods.auto.describing import Example, Examples
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.regression import levelled
from stylolib.methods.auto.streams import Preparation
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Sample

# For each line, the view whose terms a reader can check.
SHOWN = {view.line: number for number, view in reversed(list(enumerate(views.VIEWS))) if view.line}
SHOWN_SHORT = {view.line: number for number, view in reversed(list(enumerate(short_views.SHORT_VIEWS)))}
# How many are listed for the best candidate, and how many for the runner-up.
MOST_WORDS, MOST_CONSTRUCTIONS = (10, 5), (4, 2)


class Feature(NamedTuple):
    """`amount` is what it adds to the best candidate's lead in its view. Rates are for a thousand words."""

    line: str
    example: Example
    amount: float
    is_more: bool
    rate: float
    known_rates: list[float]


@dataclass(frozen=True)
class _Weighed:
    """One view's terms in one text."""

    terms: np.ndarray
    amounts: Floats
    excess: Floats
    counts: HashedCounts
    example: Callable[[int], Example | None]


@dataclass(frozen=True)
class Habits:
    """For each line, every author's `rates` of its terms. `fullest` is the block that uses each known word most."""

    rates: dict[str, HashedCounts]
    samples: list[Sample]
    words: NDArray[np.int32]
    fullest: Indices

    @classmethod
    def of(cls, known: Known, model: Model) -> Self:
        rates = {line: _rates(known, is_short, view) for line, is_short, view in _shown(model)}
        words = known.blocks.views[views.WORDS_VIEW]
        values = words.values
        most = np.repeat(np.maximum.reduceat(values.data, values.indptr[:-1]), np.diff(values.indptr))
        cells = np.flatnonzero(values.data == most)
        return cls(
            rates,
            known.samples,
            words.terms,
            values.indices[cells[np.searchsorted(cells, values.indptr[:-1])]],
        )

    def block_with(self, word: int) -> Sample:
        return self.samples[self.fullest[np.searchsorted(self.words, word)]]


class Features:
    def __init__(self, preparation: Preparation, habits: Habits, model: Model) -> None:
        self.habits, self.model = habits, model
        self._examples = Examples(preparation)

    def of(self, pieces: Sequence[Sample], blocks: Blocks, best: int, second: int) -> Iterator[Feature]:
        words = blocks.sizes.sum() * BLOCK_WORDS
        for line, is_short, view in _shown(self.model):
            weighed = (self._in_stretches if is_short else self._in_blocks)(
                view, pieces, blocks, best, second
            )
            known, here = self.habits.rates[line], weighed.counts
            totals = here.values.sum(axis=0)
            for column, example in _strongest(weighed, line):
                term = weighed.terms[[column]]
                (own,), (theirs,) = columns_of(term, here.terms), columns_of(term, known.terms)
                rate = 1000 * totals[own] / words if own >= 0 else 0
                rates = _column(known.values, theirs).tolist()
                amount = float(weighed.amounts[column])
                yield Feature(line, example, amount, weighed.excess[column] > 0, float(rate), rates)

    def _in_blocks(
        self, view: int, pieces: Sequence[Sample], blocks: Blocks, best: int, second: int
    ) -> _Weighed:
        regression, table = self.model.regressions[view], blocks.views[view]
        values = blocks.sizes @ table.with_terms(regression.terms) / blocks.sizes.sum()
        lead = levelled(np.eye(len(regression.overlap)), regression.overlap)
        excess = values - regression.means
        amounts = excess * (regression.weights @ (lead[:, best] - lead[:, second]).astype(np.float32))
        if view != views.WORDS_VIEW:
            amounts[values == 0] = 0

        def example(term: int) -> Example | None:
            """From the block that uses it most. A word that this text lacks is shown in a known one."""
            row = _fullest_row(table, term)
            block = self.habits.block_with(term) if row is None else pieces[row]
            return self._examples.in_block(views.VIEWS[view], term, block)

        counts = HashedCounts(table.terms, unrooted(table.values, blocks.sizes))
        return _Weighed(regression.terms, amounts, excess, counts, example)

    def _in_stretches(
        self, view: int, pieces: Sequence[Sample], blocks: Blocks, best: int, second: int
    ) -> _Weighed:
        assert self.model.short
        assert blocks.stretches
        weights, table, sizes = (
            self.model.short.views[view],
            blocks.stretches.views[view],
            blocks.stretches.sizes,
        )
        values = sizes @ weights.vectors(table) / sizes.sum()
        stretches = cut(pieces, STRETCH_WORDS)[0]

        def example(term: int) -> Example | None:
            row = _fullest_row(table, term)
            own = short_views.SHORT_VIEWS[view]
            return None if row is None else self._examples.in_stretch(own, term, stretches[row])

        amounts = values * (weights.values[:, best] - weights.values[:, second])
        return _Weighed(weights.terms, amounts, values, table, example)


def _shown(model: Model) -> Iterator[tuple[str, bool, int]]:
    """Each line that has terms to show, whether its view is a short one, and that view's number."""
    for line in model.lines:
        if model.short and SHOWN_SHORT.get(line) in model.short.views:
            yield line, True, SHOWN_SHORT[line]
        elif SHOWN.get(line) in model.regressions:
            yield line, False, SHOWN[line]


def _rates(known: Known, is_short: bool, view: int) -> HashedCounts:
    """A row for each author."""
    blocks, authors = known.blocks, known.layout.authors
    scales = 1000 / np.bincount(authors, blocks.sizes * BLOCK_WORDS)
    if is_short and blocks.stretches:
        table, authors = blocks.stretches.views[view], authors[blocks.stretches.sources]
        counts = table.values
    else:
        table = blocks.views[view]
        counts = unrooted(table.values, blocks.sizes)
    return HashedCounts(table.terms, summing(authors, scales[authors]) @ counts)


def _strongest(weighed: _Weighed, line: str) -> Iterator[tuple[int, Example]]:
    """For the best candidate, then for the runner-up. Of runs that overlap, only the heaviest is listed."""
    shown: list[Example] = []
    for sign, most in zip((1, -1), MOST_WORDS if line == "vocabulary" else MOST_CONSTRUCTIONS, strict=True):
        heaviest: Indices = np.flatnonzero(sign * weighed.amounts > 0)
        heaviest = heaviest[np.argsort(-sign * weighed.amounts[heaviest], kind="stable")]
        stop = len(shown) + most
        for column in heaviest[: 3 * most].tolist():
            example = weighed.example(int(weighed.terms[column]))
            is_phrase = line == "vocabulary" and example and example.tokens > 1
            if example and not is_phrase and not any(map(example.overlaps, shown)):
                shown.append(example)
                yield column, example
            if len(shown) == stop:
                break


def _column(by_column: sparse.csc_array, column: int) -> Floats:
    cells, values = slice(*by_column.indptr[column : column + 2]), np.zeros(by_column.shape[0])
    values[by_column.indices[cells]] = by_column.data[cells]
    return values


def _fullest_row(counts: HashedCounts, term: int) -> int | None:
    (column,) = columns_of(np.array([term]), counts.terms)
    return int(_column(counts.values, column).argmax()) if column >= 0 else None
