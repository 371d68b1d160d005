"""Tests on the user's own known texts: each work is scored by a model that never saw it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from analysis.evaluation.protocols import deal
from analysis.features.counts import Floats, Indices
from analysis.methods.auto.blocks import BLOCK_WORDS, Blocks
from analysis.methods.auto.known import Known
from analysis.methods.auto.model import Model
from analysis.methods.auto.strangeness import Usage
from analysis.samples import Sample

MOST_FOLDS = 4
# Lengths below a block, in words, and how many passages of each are tried.
SHORT_LENGTHS = (20, 50, 110)
SHORT_PASSAGES = 1200


@dataclass(frozen=True)
class Trials:
    """Held-out passages in the order of the text: what they are, and what their fold's model made of them."""

    samples: list[Sample]
    sizes: Floats
    works: Indices
    authors: Indices
    folds: Indices
    margins: Floats
    rates: Floats
    # How many of the passages cover each word.
    overlap: float = 1

    @property
    def words(self) -> Floats:
        return self.sizes * BLOCK_WORDS

    def joined(self, blocks: int, groups: Indices, *, step: int) -> "Trials":
        """Runs of this many passages inside each group, or the whole group if it has fewer.

        A run that crosses from one text of a work into another is represented by its first passage.
        """
        edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]
        starts, stops = np.array(
            [
                (start, min(start + blocks, end))
                for first, end in pairwise(edges)
                for start in range(first, max(end - blocks, first) + 1, step)
            ]
        ).T

        def sums(values: Floats) -> Floats:
            running = np.cumsum(np.insert(values * self.sizes[:, None], 0, 0, axis=0), axis=0)
            return running[stops] - running[starts]

        sizes = sums(np.ones((len(groups), 1)))
        pairs = [
            (self.samples[start], self.samples[stop - 1]) for start, stop in zip(starts, stops, strict=True)
        ]
        samples = [Sample(a.document, a.start, b.end) if a.document is b.document else a for a, b in pairs]
        labels = self.works[starts], self.authors[starts], self.folds[starts]
        means = sums(self.margins) / sizes, sums(self.rates) / sizes
        return Trials(samples, sizes.ravel(), *labels, *means, overlap=blocks / step)


@dataclass(frozen=True)
class HeldOut:
    """`growth` is how many times more of a tested author's text the final model has than the folds had."""

    blocks: Trials
    short: list[Trials]
    overlaps: list[Floats]
    profiles: Floats
    growth: float

    @classmethod
    def run(cls, known: Known, usage: Usage, folds: list[Indices]) -> Self:
        layout = known.layout
        fold_of = np.full(len(layout.sizes), -1)
        for number, rows in enumerate(folds):
            fold_of[rows] = number
        tested = np.flatnonzero(fold_of >= 0)
        origins, samples = [tested], [[known.samples[row] for row in tested]]
        spread = tested[:: -(-len(tested) // SHORT_PASSAGES)]
        for words in SHORT_LENGTHS:
            rows = spread[layout.sizes[spread] * BLOCK_WORDS > 1.3 * words]
            if 2 * len(rows) > len(spread):
                origins.append(rows)
                samples.append([_opening(known.samples[row], words) for row in rows])
        counts = [known.blocks, *(Blocks.count(own, tagged=known.tagged) for own in samples[1:])]
        places = [tested, *(np.arange(len(rows)) for rows in origins[1:])]

        margins = [np.zeros((len(rows), layout.authors.max() + 1)) for rows in origins]
        overlaps, profiles = [], []
        growths: list[float] = []
        for number, held in enumerate(folds):
            training = np.flatnonzero(fold_of != number)
            model = Model.fit(known.blocks, layout, training)
            for rows, blocks, place, result in zip(origins, counts, places, margins, strict=True):
                own = fold_of[rows] == number
                result[own] = model.margins(blocks.take(place[own]))
            overlaps.append(model.overlap)
            profiles.append(usage.profiles(known, training))
            kept = np.bincount(layout.authors[training], layout.sizes[training])
            growths.extend(
                (np.bincount(layout.authors, layout.sizes) / kept)[np.unique(layout.authors[held])]
            )
        trials = [
            Trials(
                own,
                blocks.sizes[place],
                layout.works[rows],
                layout.authors[rows],
                fold_of[rows],
                result,
                usage.rates(blocks)[place],
            )
            for own, rows, blocks, place, result in zip(
                samples, origins, counts, places, margins, strict=True
            )
        ]
        return cls(trials[0], trials[1:], overlaps, np.array(profiles), float(np.median(growths)))

    def ladder(self) -> list[Trials]:
        """Trials at lengths that double, up to whole works: a work's quirks do not average out."""
        rungs, blocks = [*self.short, self.blocks], 2
        while blocks < 2 * np.bincount(self.blocks.works).max():
            rungs.append(self.blocks.joined(blocks, self.blocks.works, step=max(blocks // 4, 1)))
            blocks *= 2
        return rungs

    def passages(self, words: int) -> Trials:
        """Trials that do not overlap, as near this length as there are."""
        if self.short and words < (SHORT_LENGTHS[-1] * BLOCK_WORDS) ** 0.5:
            return min(self.short, key=lambda trials: abs(np.log(trials.words.mean() / words)))
        samples, blocks = self.blocks.samples, max(round(words / self.blocks.words.mean()), 1)
        breaks = [a.document is not b.document or a.end != b.start for a, b in pairwise(samples)]
        return self.blocks.joined(blocks, np.cumsum([0, *breaks]), step=blocks)


def work_folds(known: Known, seed: int) -> list[Indices]:
    """The blocks that each fold holds out. Where it can, a fold takes as much from every author."""
    layout = known.layout
    works = layout.works_by_author
    if works.max() < 2:
        return []
    return deal(
        layout.authors.astype(str),
        layout.works,
        most=min(int(np.median(works[works > 1])), MOST_FOLDS),
        seed=seed,
    )


def _opening(sample: Sample, words: int) -> Sample:
    return Sample(sample.document, sample.start, int(sample.word_starts[words]))
