"""The classifier: a regression for each view of a block and, for typed texts, machines for its stretches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks
from stylolib.methods.auto.measures import TOTALS, Measures, combination
from stylolib.methods.auto.outliers import CommonWords
from stylolib.methods.auto.regression import Regression, levelled, scores_without
from stylolib.methods.auto.relevance import Layout
from stylolib.methods.auto.short_model import MOST_ROWS, ShortModel
from stylolib.methods.auto.short_views import SHORT_VIEWS
from stylolib.methods.auto.views import LINES, VIEWS
from stylolib.text.counts import Floats, Indices
from stylolib.threads import in_threads

# Beside the machines, the regressions have this part in a full block's score, and less in a shorter one's.
REGRESSIONS_SHARE = 0.45

Scale = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Model:
    """`regressions` are keyed by the view's number; a view in which the texts share nothing has none."""

    regressions: dict[int, Regression]
    short: ShortModel | None
    common_words: CommonWords

    @classmethod
    def fit(cls, blocks: Blocks, layout: Layout, rows: Indices) -> Self:
        """Learn from these rows alone, averaged as finely as all the rows would be."""
        own = layout.take(rows)

        def regression(view: int) -> Regression | None:
            counts, most_rows = blocks.views[view], VIEWS[view].rows * len(rows) / len(layout.sizes)
            return Regression.fit(
                counts if len(rows) == len(layout.sizes) else counts.take(rows), own, most_rows
            )

        views = range(0 if blocks.are_messages else len(VIEWS))
        fitted = in_threads(regression, views, words=own.sizes.sum() * BLOCK_WORDS)
        regressions = {view: found for view, found in enumerate(fitted) if found}
        most_rows = MOST_ROWS * len(rows) / len(layout.sizes)
        short = ShortModel.fit(blocks.stretches.of_blocks(rows), own, most_rows) if blocks.stretches else None
        if not regressions and not short:
            raise Refusal(
                "The known texts have no feature that they share and yet use differently, so nothing tells "
                "their authors apart: add more text."
            )
        return cls(regressions, short, CommonWords.fit(blocks, layout, rows))

    @property
    def lines(self) -> list[str]:
        """The lines of evidence that these texts have."""
        present = {VIEWS[view].line for view in self.regressions}
        present |= {SHORT_VIEWS[view].line for view in self.short.views} if self.short else set()
        return [line for line in LINES if line in present]

    def measure(self, blocks: Blocks, authors: Indices | None = None) -> Measures:
        """Known blocks come with their `authors`."""
        count = len((self.short or next(iter(self.regressions.values()))).overlap)
        scores = np.zeros((len(blocks.sizes), TOTALS + len(LINES), count), np.float32)
        as_outsider = np.zeros((len(blocks.sizes), TOTALS, 0 if authors is None else count), np.float32)
        for weights, margins, overlap, scale in self._views(blocks):
            scores += weights[:, :, None] * scale(margins, overlap)[:, None]
            for author in np.unique(authors).tolist() if count > 2 and authors is not None else []:
                own = authors == author
                others = np.insert(scale(*scores_without(author, margins[own], overlap)), author, 0, axis=1)
                as_outsider[own] += weights[own, :TOTALS, None] * others[:, None]
        return Measures(blocks.sizes, scores, as_outsider, self.common_words.departures(blocks))

    def weights(self, sizes: Floats) -> tuple[NDArray, NDArray]:
        """Of the views and of the short views, by block, row of the combination and view."""
        long = combination(VIEWS, self.regressions)
        short = combination(SHORT_VIEWS, self.short.views if self.short else ())
        share = REGRESSIONS_SHARE * np.minimum(sizes, 1)[:, None]
        share = np.where(short.any(axis=1), share * long.any(axis=1), 1)[:, :, None].astype(np.float32)
        return share * long, (1 - share) * short

    def _views(self, blocks: Blocks) -> Iterator[tuple[NDArray, Floats, Floats, Scale]]:
        long, short = self.weights(blocks.sizes)
        found = in_threads(
            lambda view: self.regressions[view].margins(blocks.views[view]),
            list(self.regressions),
            words=blocks.sizes.sum() * BLOCK_WORDS,
        )
        for (view, regression), margins in zip(self.regressions.items(), found, strict=True):
            yield long[:, :, view], margins, regression.overlap, levelled
        if self.short and blocks.stretches:
            for view, margins in self.short.margins(blocks.stretches).items():
                yield short[:, :, view], margins, self.short.overlap, lambda margins, _: margins
