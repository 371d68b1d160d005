"""Tests on the user's own known texts: each work is scored by a model that never saw it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.model import Model, levelled, scores_without
from stylolib.methods.auto.relevance import Layout
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Sample
from stylolib.validation.splitting import deal

MOST_FOLDS = 4
# Lengths below a block, in words, and how many passages of each are tried.
SHORT_LENGTHS = (20, 50, 110)
SHORT_PASSAGES = 1200


@dataclass(frozen=True)
class Trials:
    """Held-out passages, a work's in the order of its text, and what their fold's model made of them.

    `as_outsider` are the scores that a passage would have had if its author had not been a candidate.
    """

    samples: list[Sample]
    sizes: Floats
    works: Indices
    authors: Indices
    scores: Floats
    as_outsider: Floats
    departures: Floats
    # How many of the passages cover each word.
    cover: float = 1

    @classmethod
    def of(cls, model: Model, samples: list[Sample], blocks: Blocks, layout: Layout) -> Self:
        margins, overlap = model.margins(blocks), model.overlap
        as_outsider = np.zeros((len(samples), len(overlap) - 1))
        if len(overlap) > 2:
            for author in np.unique(layout.authors):
                own = layout.authors == author
                as_outsider[own] = scores_without(author, margins[own], overlap)
        measures = levelled(margins, overlap), as_outsider, model.usage.departures(blocks)
        return cls(samples, blocks.sizes, layout.works, layout.authors, *measures)

    @classmethod
    def stack(cls, parts: list["Trials"]) -> Self:
        names = ("sizes", "works", "authors", "scores", "as_outsider", "departures")
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in names
        }
        return cls([sample for part in parts for sample in part.samples], **arrays)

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
        means = [sums(values) / sizes for values in (self.scores, self.as_outsider, self.departures)]
        labels = self.works[starts], self.authors[starts]
        return Trials(samples, sizes.ravel(), *labels, means[0], means[1], means[2], cover=blocks / step)


@dataclass(frozen=True)
class HeldOut:
    """`growth` is how many times more of a tested author's text the final model has than the folds had."""

    blocks: Trials
    short: list[Trials]
    growth: float

    @classmethod
    def run(cls, known: Known, folds: list[Indices]) -> Self:
        layout, every = known.layout, np.arange(len(known.samples))
        step = -(-sum(map(len, folds)) // SHORT_PASSAGES)
        typical = np.median(layout.sizes[np.concatenate(folds)]) * BLOCK_WORDS
        whole: list[Trials] = []
        short: dict[int, list[Trials]] = {words: [] for words in SHORT_LENGTHS if 1.3 * words < typical}
        growths: list[float] = []
        for held in folds:
            training = np.setdiff1d(every, held)
            model = Model.fit(known.blocks, layout, training)
            samples = [known.samples[row] for row in held]
            whole.append(Trials.of(model, samples, known.blocks.take(held), layout.take(held)))
            for words, parts in short.items():
                openings = [sample.words(0, words) for sample in samples[::step]]
                blocks = Blocks.count(openings, known.scope)
                parts.append(Trials.of(model, openings, blocks, layout.take(held[::step])))
            del model
            kept = np.bincount(layout.authors[training], layout.sizes[training])
            growths.extend(
                (np.bincount(layout.authors, layout.sizes) / kept)[np.unique(layout.authors[held])]
            )
        return cls(Trials.stack(whole), list(map(Trials.stack, short.values())), float(np.median(growths)))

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
    most = min(int(np.median(works[works > 1])), MOST_FOLDS)
    return [fold.test for fold in deal(layout.authors.astype(str), layout.copies, most=most, seed=seed)]
