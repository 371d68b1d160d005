"""General Imposters: how often the candidate is nearer than other writers, on random halves of the words."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.text.counts import Counts
from stylolib.text.samples import Sample

ROUNDS = 100
WORDS = 2000
IMPOSTORS = 30
OWN_BLOCKS = 5  # drawn for the candidate, who would otherwise gain by having more text
MOST_IN_POOL = 300


def share_won(texts: NDArray, own: NDArray, impostors: NDArray, random: np.random.Generator) -> NDArray:
    """For each text, the share of rounds in which its nearest row, by min-max, is one of the candidate's."""
    impostors = impostors[random.permutation(len(impostors))[:MOST_IN_POOL]]
    rivals = min(IMPOSTORS, (len(impostors) + 1) // 2)
    words = _drawn(texts.shape[1], (texts.shape[1] + 1) // 2, random).astype(np.float32)
    drawn = np.vstack(
        [_drawn(len(own), min(OWN_BLOCKS, rivals), random), _drawn(len(impostors), rivals, random)]
    )
    rows = np.vstack([own, impostors])
    sizes = rows @ words
    shares = np.zeros(len(texts))
    for number, text in enumerate(texts):
        used = np.flatnonzero(text)
        common = np.minimum(rows[:, used], text[used]) @ words[used]
        likeness = drawn * common / np.maximum(sizes + text @ words - common, 1e-9)
        shares[number] = np.mean(likeness[: len(own)].max(axis=0) > likeness[len(own) :].max(axis=0))
    return shares


def _drawn(items: int, size: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """A column for each round, which marks this many of the items."""
    return random.permuted(np.tile(np.arange(items)[:, None] < size, ROUNDS), axis=0)


class Imposters:
    """Blocks are the commonest words' frequencies, each divided by its deviation in the blocks that are compared."""

    def __init__(self, blocks: Sequence[Sample], tested: Sequence[Sample], levelling: Levelling) -> None:
        runs = groupby([*blocks, *tested], lambda sample: sample.document)
        count = levelling.terms().count
        counts = Counts.stack(count(text, [(each.start, each.end) for each in own]) for text, own in runs)
        frequencies = counts.frequencies(counts[np.arange(len(blocks))].most_frequent(WORDS))
        self.known, self.tested = np.split(frequencies.astype(np.float32), [len(blocks)])

    def scores(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        spread = self.known[np.concatenate([own, pool])].std(axis=0)
        tables = self.tested[list(rows)], self.known[own], self.known[pool]
        varies: NDArray[np.bool_] = spread > 0
        texts, mine, others = (table[:, varies] / spread[varies] for table in tables)
        return share_won(texts, mine, others, random)[:, None]
