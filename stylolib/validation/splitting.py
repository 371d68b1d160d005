"""The one splitter: every validation, calibration, sweep and trial takes its folds from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.text.counts import Indices
from stylolib.text.cutting import equal_parts
from stylolib.text.samples import Samples

TESTING = "Testing on known texts, fold"

Protocol = Literal["work-held-out", "leave-one-out", "k-fold"]

ProtocolField = Annotated[
    Protocol,
    Field(
        title="Protocol",
        description="Holding out whole works is the honest test. Savoy's leave-one-out and Hirst and "
        "Feiguina's k-fold leave the rest of a work in training, and score higher.",
    ),
]

DESCRIPTIONS: dict[Protocol, str] = {
    "work-held-out": "Each work was held out whole, and nothing was learned from it.",
    "leave-one-out": "Each text was left out in turn while the rest of its work stayed in training (Savoy's "
    "protocol). Shared names and topics flatter the result.",
    "k-fold": "Samples were dealt into folds at random, so parts of one work lay on both sides (Hirst and "
    "Feiguina's protocol). Shared names and topics flatter the result.",
}
UNITS: dict[Protocol, str] = {"work-held-out": "work", "leave-one-out": "text", "k-fold": "sample"}


@dataclass(frozen=True)
class Fold:
    """The rows that are held out, of so many in all."""

    test: Indices
    rows: int

    @property
    def training(self) -> Indices:
        return np.delete(np.arange(self.rows), self.test)


def folds(samples: Samples, protocol: Protocol = "work-held-out", *, most: int, seed: int = 0) -> list[Fold]:
    """At most `most` folds, except in leave-one-out."""
    if protocol == "leave-one-out":
        return deal(samples.authors, samples.texts, most=len(samples), seed=seed)
    units = samples.works if protocol == "work-held-out" or samples.share_words else np.arange(len(samples))
    return deal(samples.authors, units, most=most, seed=seed)


def deal(labels: NDArray, units: Indices, *, most: int, seed: int, keep_labels: bool = True) -> list[Fold]:
    """Deal each label's units round the folds. A unit goes whole into one fold, even if it has several labels.

    With `keep_labels` every fold leaves each label something to learn from, so a label's only unit is never tested.
    """
    random = np.random.default_rng(seed)
    owned = [np.unique(units[labels == label]) for label in np.unique(labels)]
    waiting = np.ones(units.max() + 1, bool)
    if keep_labels:
        waiting[[own[0] for own in owned if len(own) == 1]] = False
    fold_of_unit, dealt = np.full(len(waiting), -1), 0
    for own in owned:
        if len(due := own[waiting[own]]):
            fold_of_unit[random.permutation(due)] = (dealt + np.arange(len(due))) % most
            waiting[due] = False
            dealt += len(due)
    for own in owned if keep_labels else []:
        # Units that were dealt with another label can all have fallen into one fold.
        if np.ptp(fold_of_unit[own]) == 0:
            fold_of_unit[own[0]] = -1
    fold_of_row = fold_of_unit[units]
    return [Fold(np.flatnonzero(fold_of_row == n), len(units)) for n in np.unique(fold_of_row) if n >= 0]


def halves(texts: Samples, *, least: int) -> tuple[Samples, list[Fold]]:
    """Where there is no second work: every text's first half is held out, then its second. This flatters."""
    cut = [equal_parts(sample, max(sample.word_count // 2, least)) for sample in texts]
    parts = Samples(own[side] for own in cut if len(own) > 1 for side in (0, -1))
    return parts, [Fold(np.arange(side, len(parts), 2), len(parts)) for side in range(min(len(parts), 2))]


def tested_rows(dealt: Sequence[Fold]) -> Indices:
    return np.sort(np.concatenate([fold.test for fold in dealt]))
