"""Texts cut into short blocks, and each block's counts in every view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched, groupby
from typing import Self

import numpy as np
from scipy import sparse

from stylolib.features.hashed import HashedCounts, tally
from stylolib.methods.auto.short_views import SHORT_VIEWS, Items, ShortView
from stylolib.methods.auto.streams import Preparation, Stream
from stylolib.methods.auto.views import VIEWS, WORDS_VIEW, View
from stylolib.text.counts import Floats, Indices
from stylolib.text.cutting import equal_parts
from stylolib.text.samples import Sample
from stylolib.text.tokens import ranges
from stylolib.threads import in_threads

BLOCK_WORDS = 250
STRETCH_WORDS = 35
STRETCHES_AT_ONCE = 2000


@dataclass(frozen=True)
class Stretches:
    """Blocks cut down to the length of a message. `sources` are their blocks' numbers, and `sizes` their words."""

    sources: Indices
    sizes: Floats
    views: list[HashedCounts]

    @classmethod
    def count(cls, blocks: Sequence[Sample], preparation: Preparation) -> Self:
        samples, sources = cut(blocks, STRETCH_WORDS)
        batches = [Items(own, preparation) for own in batched(samples, STRETCHES_AT_ONCE, strict=False)]
        sizes = np.array([max(sample.word_count, 1) for sample in samples], float)

        def counted(view: ShortView) -> HashedCounts:
            return HashedCounts.of(items.counted(view.units(items)) for items in batches)

        return cls(sources, sizes, in_threads(counted, SHORT_VIEWS, words=sizes.sum()))

    def of_blocks(self, blocks: Indices) -> Stretches:
        firsts, ends = np.searchsorted(self.sources, [blocks, blocks + 1])
        rows, sources = ranges(firsts, ends - firsts), np.repeat(np.arange(len(blocks)), ends - firsts)
        return Stretches(sources, self.sizes[rows], [view.take(rows) for view in self.views])


@dataclass(frozen=True)
class Blocks:
    """`sizes` are lengths, with 1 for a block of standard length. There is one of `views` for each of `VIEWS`.

    Messages have only their words counted here, for the outlier score, and the rest as `stretches`.
    """

    sizes: Floats
    views: list[HashedCounts]
    stretches: Stretches | None
    are_messages: bool

    @classmethod
    def count(cls, blocks: Sequence[Sample], preparation: Preparation) -> Self:
        sizes = np.array([max(block.word_count, 1) for block in blocks]) / BLOCK_WORDS
        views = VIEWS[: WORDS_VIEW + 1] if preparation.messages else VIEWS
        texts = [list(own) for _, own in groupby(blocks, lambda block: block.document)]
        spans = ([(block.start, block.end) for block in own] for own in texts)
        streams = []
        for stream in Stream.over(map(_covering, texts), preparation):
            places = [np.array(next(spans), np.int32) + shift for shift in stream.shifts]
            streams.append((stream, np.searchsorted(stream.starts, np.concatenate(places))))
            _ = stream.labels  # now, since the threads cannot reach the store

        def counted(view: View) -> HashedCounts:
            return _rooted(HashedCounts.of(tally(view.runs(own), edges) for own, edges in streams), sizes)

        counts = in_threads(counted, views, words=sizes.sum() * BLOCK_WORDS)
        stretches = Stretches.count(blocks, preparation) if preparation.has_stretches else None
        return cls(sizes, counts, stretches, preparation.messages)

    def take(self, rows: Indices) -> Blocks:
        stretches = self.stretches and self.stretches.of_blocks(rows)
        return Blocks(
            self.sizes[rows], [view.take(rows) for view in self.views], stretches, self.are_messages
        )


def cut(samples: Iterable[Sample], words: int = BLOCK_WORDS) -> tuple[list[Sample], Indices]:
    """The samples' blocks, and the number of the sample that each came from."""
    parts = [equal_parts(sample, words) for sample in samples]
    return [block for own in parts for block in own], np.repeat(np.arange(len(parts)), list(map(len, parts)))


def unrooted(values: sparse.csc_array, sizes: Floats) -> sparse.csc_array:
    """The counts that these values of blocks were made from."""
    squares, stretch = values.data.astype(float) ** 2, (1 / sizes).take(values.indices)
    counts = (squares + np.sqrt(np.maximum(squares**2 + 4 * squares * (1 - stretch), 0))) / (2 * stretch)
    # In a short block, two counts can give one value. A count of 1 gives the stretch itself.
    counts[np.isclose(values.data, stretch, rtol=1e-5)] = 1
    return sparse.csc_array((counts.round(), values.indices, values.indptr), values.shape)


def _covering(blocks: list[Sample]) -> Sample:
    return Sample(blocks[0].document, min(own.start for own in blocks), max(own.end for own in blocks))


def _rooted(counts: HashedCounts, sizes: Floats) -> HashedCounts:
    """The root of the count that a standard block would have.

    A single occurrence says only how often blocks have the term at all, so it is scaled in proportion.
    """
    values = counts.values
    stretch = (1 / sizes).astype(np.float32).take(values.indices)
    values.data *= stretch / np.sqrt(1 + (values.data - 1) * stretch)
    return counts
