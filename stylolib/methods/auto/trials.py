"""Tests on the user's own known texts: each work is scored by a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import itemgetter
from typing import Self

import numpy as np
from scipy import sparse

from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.relevance import Layout
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Sample
from stylolib.text.tokens import ranges
from stylolib.validation.splitting import Fold, deal

MOST_FOLDS = 4
# Lengths below a block, in words, and how many passages of each are tried.
SHORT_LENGTHS = (20, 50, 110)
SHORT_PASSAGES = 1200
FEWEST_IN_CLASS = 200


@dataclass(frozen=True)
class Trials:
    """Held-out passages, a work's in the order of its text, and what their fold's model made of them."""

    samples: list[Sample]
    layout: Layout
    measures: Measures
    # How many of the passages cover each word.
    cover: float = 1

    @property
    def words(self) -> Floats:
        return self.measures.sizes * BLOCK_WORDS

    def by_length(self) -> Iterator[Trials]:
        """In up to four classes, each of enough passages to calibrate on."""
        order = np.argsort(self.words, kind="stable")
        for rows in map(np.sort, np.array_split(order, np.clip(len(order) // FEWEST_IN_CLASS, 1, 4))):
            yield Trials(
                [self.samples[row] for row in rows],
                self.layout.take(rows),
                self.measures.changed(itemgetter(rows)),
            )

    def joined(self, blocks: int, groups: Indices, *, step: int) -> Trials:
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
        rows, bounds = ranges(starts, stops - starts), np.append(0, np.cumsum(stops - starts))
        members = sparse.csr_array((np.ones(len(rows)), rows, bounds), (len(starts), len(groups)))
        pairs = [
            (self.samples[start], self.samples[stop - 1]) for start, stop in zip(starts, stops, strict=True)
        ]
        samples = [Sample(a.document, a.start, b.end) if a.document is b.document else a for a, b in pairs]
        return Trials(samples, self.layout.take(starts), self.measures.joined(members), blocks / step)


@dataclass(frozen=True)
class HeldOut:
    """`growth` is how many times more of a tested author's text the final model has than the folds had.

    `folds` gives the fold in which each work was tested.
    """

    blocks: Trials
    short: list[Trials]
    growth: float
    are_messages: bool
    folds: Indices

    @classmethod
    def run(cls, known: Known, folds: list[Fold]) -> Self:
        layout, held = known.layout, np.concatenate([fold.test for fold in folds])
        typical = np.median(layout.sizes[held]) * BLOCK_WORDS
        lengths = [
            words for words in SHORT_LENGTHS if 1.3 * words < typical and not known.blocks.are_messages
        ]
        tried = [fold.test[:: -(-len(held) // SHORT_PASSAGES)] for fold in folds]
        whole, short, openings = [], [], []
        growths: list[float] = []
        for fold, rows in zip(folds, tried, strict=True):
            model = Model.fit(known.blocks, layout, fold.training)
            whole.append(model.measure(known.blocks.take(fold.test), layout.authors[fold.test]))
            if lengths:
                own = [known.samples[row].words(0, words) for row in rows for words in lengths]
                blocks = Blocks.count(own, known.preparation)
                short.append(model.measure(blocks, np.repeat(layout.authors[rows], len(lengths))))
                openings += own
            del model
            kept = np.bincount(layout.authors[fold.training], layout.sizes[fold.training])
            growths.extend(
                (np.bincount(layout.authors, layout.sizes) / kept)[np.unique(layout.authors[fold.test])]
            )

        def of_length(number: int) -> Trials:
            own = slice(number, None, len(lengths))
            places = layout.take(np.concatenate(tried))
            return Trials(openings[own], places, Measures.stack(short).changed(lambda rows: rows[own]))

        blocks_tried = Trials([known.samples[row] for row in held], layout.take(held), Measures.stack(whole))
        openings_tried = list(map(of_length, range(len(lengths))))
        numbers = np.full(layout.works.max() + 1, -1)
        for number, fold in enumerate(folds):
            numbers[layout.works[fold.test]] = number
        return cls(
            blocks_tried, openings_tried, float(np.median(growths)), known.blocks.are_messages, numbers
        )

    def with_scores_only(self) -> HeldOut:
        """The rest serves only the calibration, and would be a fifth of a stored model."""

        def reduced(trials: Trials) -> Trials:
            nothing = np.zeros((len(trials.samples), 0), np.float32)
            return replace(trials, measures=replace(trials.measures, as_outsider=nothing, departures=nothing))

        return replace(self, blocks=reduced(self.blocks), short=list(map(reduced, self.short)))

    def ladder(self) -> Iterator[Trials]:
        """Trials at lengths that double, up to whole works: a work's quirks do not average out.

        Messages are tried at their own lengths, and then several of one writer's together.
        """
        groups, blocks = self.blocks.layout.works, 2
        if self.are_messages:
            yield from self.blocks.by_length()
            groups, blocks = self.blocks.layout.authors, 4
        else:
            yield from [*self.short, self.blocks]
        while blocks < 2 * _longest_run(groups):
            yield self.blocks.joined(
                blocks, groups, step=blocks if self.are_messages else max(blocks // 4, 1)
            )
            blocks *= 2

    def passages(self, words: int) -> Trials:
        """Trials that do not overlap, as near this length as there are."""
        if self.short and words < (SHORT_LENGTHS[-1] * BLOCK_WORDS) ** 0.5:
            return min(self.short, key=lambda trials: abs(np.log(trials.words.mean() / words)))
        blocks = max(round(words / self.blocks.words.mean()), 1)
        return self.in_runs(blocks, step=blocks)

    def in_runs(self, blocks: int, *, step: int) -> Trials:
        """Of blocks that follow each other in one text."""
        breaks = [a.document is not b.document or a.end != b.start for a, b in pairwise(self.blocks.samples)]
        return self.blocks.joined(blocks, np.cumsum([0, *breaks]), step=step)


def _longest_run(groups: Indices) -> int:
    return int(np.diff([-1, *np.flatnonzero(np.diff(groups)), len(groups) - 1]).max())


def work_folds(layout: Layout, seed: int) -> list[Fold]:
    """Where it can, a fold takes as much from every author."""
    works = layout.works_by_author
    if works.max() < 2:
        return []
    most = min(int(np.median(works[works > 1])), MOST_FOLDS)
    return deal(layout.authors.astype(str), layout.copies, most=most, seed=seed)
