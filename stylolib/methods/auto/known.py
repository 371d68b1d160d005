"""The known texts as the model learns from them: blocks in order of author and work, with their counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, cut
from stylolib.methods.auto.relevance import BLOCKS_IN_CHAPTER, Layout, in_several_works
from stylolib.methods.auto.streams import Preparation
from stylolib.text.counts import Indices
from stylolib.text.samples import Sample, Samples

# Past this, the authors with most text are sampled: more of them adds memory and next to no accuracy.
MOST_WORDS = 3_500_000
# The short views count many more terms for a word.
MOST_WORDS_IN_STRETCHES = 500_000


@dataclass(frozen=True)
class Known:
    samples: list[Sample]
    blocks: Blocks
    layout: Layout
    preparation: Preparation

    @classmethod
    def read(cls, known: Samples, authors: Indices, preparation: Preparation) -> Self:
        works = np.unique(authors * len(known) + known.works, return_inverse=True)[1]
        order = np.argsort(works, kind="stable")
        samples, sources = cut(known.take(order))
        sources = order[sources]
        most = MOST_WORDS_IN_STRETCHES if preparation.has_stretches else MOST_WORDS
        kept = _within_limit(authors[sources], np.array([sample.word_count for sample in samples]), most)
        samples, sources = [samples[row] for row in np.flatnonzero(kept)], sources[kept]
        blocks = Blocks.count(samples, preparation)
        layout = Layout(blocks.sizes, works[sources], authors[sources], known.works[sources])
        for view, table in enumerate(blocks.views):
            blocks.views[view] = table.only(in_several_works(table.values, layout))
        return cls(samples, blocks, layout, preparation)


def _within_limit(authors: Indices, words: Indices, most: int) -> NDArray[np.bool_]:
    """Which blocks to keep: chapters spread evenly through each author's text."""
    totals = np.bincount(authors, words)
    shares = np.minimum(_quota(totals, most) / np.maximum(totals, 1), 1)[authors]
    before = np.cumsum(words) - words
    chapters = (before - before[np.searchsorted(authors, authors)]) // (BLOCK_WORDS * BLOCKS_IN_CHAPTER)
    return np.ceil((chapters + 1) * shares) > np.ceil(chapters * shares)


def _quota(totals: NDArray, most: int) -> float:
    """The most words an author may keep, if those with fewer keep all theirs."""
    left = float(most)
    for number, total in enumerate(np.sort(totals)):
        if total * (len(totals) - number) > left:
            return left / (len(totals) - number)
        left -= total
    return np.inf
