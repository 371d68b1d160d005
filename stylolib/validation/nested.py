"""Choosing among settings, and an estimate of the choice's accuracy that the choosing cannot flatter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.pieces import in_pieces
from stylolib.progress import Progress, silently
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Samples
from stylolib.validation.cross_validation import Validation
from stylolib.validation.splitting import Fold, folds

if TYPE_CHECKING:
    from stylolib.methods.base import Method

FEWEST_FOLDS = 3


@dataclass(frozen=True)
class Tuning:
    """`accuracies` are each setting's own, NaN if it cannot be used. `nested` tests the act of choosing.

    `chosen` is the setting picked for each fold, by a test on the other folds alone.
    """

    accuracies: Floats
    best: int
    nested: Validation
    chosen: list[int]


def compare(
    methods: Sequence[Method],
    known: Samples,
    *,
    most_folds: int,
    seed: int = 0,
    progress: Progress = silently,
) -> Tuning:
    held_out = [fold.test for fold in folds(known, most=most_folds, seed=seed)]
    if len(held_out) < FEWEST_FOLDS:
        raise Refusal("Too few works can be held out to choose a setting and then test it: add more works.")
    # One model without folds a and b serves the inner test of b for a, and that of a for b.
    pairs = list(combinations(range(len(held_out)), 2))
    rounds = [(fold,) for fold in range(len(held_out))] + pairs

    def rows_of(without: tuple[int, ...]) -> Indices:
        return np.concatenate([held_out[fold] for fold in without])

    def every_setting(without: tuple[int, ...]) -> list[NDArray[np.str_]]:
        rows = rows_of(without)
        training, test = known.take(Fold(rows, len(known)).training), known.take(rows)
        # Backwards, so that the longest word list comes first and the others are cut from its counts.
        return [np.array([_predicted(method, training, test, seed) for method in reversed(methods)][::-1])]

    answers = np.zeros((len(methods), len(known)), known.authors.dtype)
    inner = np.zeros((len(held_out), len(methods)))
    for without, (predicted,) in zip(
        rounds, in_pieces(every_setting, rounds, "Round", progress), strict=True
    ):
        rows = rows_of(without)
        if len(without) == 1:
            answers[:, rows] = predicted
            continue
        for fold in without:
            inner[fold] += (predicted == known.authors[rows])[:, ~np.isin(rows, held_out[fold])].sum(axis=1)
    return _choose(known, held_out, answers, inner)


def _predicted(method: Method, training: Samples, test: Samples, seed: int) -> NDArray[np.str_]:
    """Blank where the setting leaves nothing to learn from."""
    blank = np.full(len(test), "")
    if len(set(training.authors.tolist())) < 2:
        return blank
    try:
        return method.estimator(seed=seed).fit(training, training.authors).predict(test)
    except Refusal:
        return blank


def _choose(known: Samples, held_out: list[Indices], answers: NDArray[np.str_], inner: Floats) -> Tuning:
    rows = np.sort(np.concatenate(held_out))
    usable = (answers[:, rows] != "").all(axis=1)
    if not usable.any():
        raise Refusal("No setting leaves a term that tells the known texts apart: lower the culling.")
    accuracies = np.where(usable, (answers == known.authors)[:, rows].mean(axis=1), np.nan)
    chosen = [_middle_best(np.where(usable, scores, np.nan)) for scores in inner]
    nested = np.zeros_like(known.authors)
    for fold, setting in zip(held_out, chosen, strict=True):
        nested[fold] = answers[setting, fold]
    validation = Validation(
        "work-held-out", np.unique(known.authors).tolist(), known.take(rows), nested[rows]
    )
    return Tuning(accuracies, _middle_best(accuracies), validation, chosen)


def _middle_best(scores: Floats) -> int:
    """Of settings that tie, the middle one is the furthest from those that do worse."""
    best = np.flatnonzero(scores == np.nanmax(scores))
    return int(best[len(best) // 2])
