"""Texts cut into short blocks, and each block's counts in every view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from stylolib.features.hashed import HashedCounts, Tally, tally
from stylolib.methods.auto.streams import Preparation, Stream
from stylolib.methods.auto.views import VIEWS
from stylolib.text.counts import Floats, Indices
from stylolib.text.cutting import equal_parts
from stylolib.text.samples import Sample

BLOCK_WORDS = 250


@dataclass(frozen=True)
class Blocks:
    """`sizes` are lengths, with 1 for a block of standard length. There is one of `views` for each of `VIEWS`."""

    sizes: Floats
    views: list[HashedCounts]

    @classmethod
    def count(cls, blocks: Sequence[Sample], preparation: Preparation) -> Self:
        sizes = np.array([max(block.word_count, 1) for block in blocks]) / BLOCK_WORDS
        tallies: list[list[Tally]] = [[] for _ in VIEWS]
        for document, own in groupby(blocks, lambda block: block.document):
            spans = np.array([(block.start, block.end) for block in own], np.int32)
            stream = Stream(Sample(document, int(spans.min()), int(spans.max())), preparation)
            edges = np.searchsorted(stream.starts, spans)
            for view, part in zip(VIEWS, tallies, strict=True):
                part.append(tally(view.runs(stream), edges))
        return cls(sizes, [_rooted(HashedCounts.of(part), sizes) for part in tallies])

    def take(self, rows: Indices) -> "Blocks":
        return Blocks(self.sizes[rows], [view.take(rows) for view in self.views])


def cut(samples: Iterable[Sample]) -> tuple[list[Sample], Indices]:
    """The samples' blocks, and the number of the sample that each came from."""
    parts = [equal_parts(sample, BLOCK_WORDS) for sample in samples]
    return [block for own in parts for block in own], np.repeat(np.arange(len(parts)), list(map(len, parts)))


def _rooted(counts: HashedCounts, sizes: Floats) -> HashedCounts:
    """The root of the count that a standard block would have.

    A single occurrence says only how often blocks have the term at all, so it is scaled in proportion.
    """
    values = counts.values
    stretch = np.repeat((1 / sizes).astype(np.float32), np.diff(values.indptr))
    values.data *= stretch / np.sqrt(1 + (values.data - 1) * stretch)
    return counts
