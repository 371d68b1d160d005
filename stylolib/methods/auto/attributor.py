"""The estimator: it learns the model at once, and calibrates it only when asked for answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, averaging, cut
from stylolib.methods.auto.calibration import Calibration
from stylolib.methods.auto.evidence import Evidence
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.opinions import second_opinions
from stylolib.methods.auto.strangeness import strangeness
from stylolib.methods.auto.trials import HeldOut, work_folds
from stylolib.methods.auto.views import Scope
from stylolib.methods.base import Answer, Attributor
from stylolib.reports.schema import Section
from stylolib.text.counts import Floats
from stylolib.text.samples import Sample, Samples

FEWEST_WORKS_TESTED = 4
FEWEST_WORDS_TESTED = 10_000
BLOCKS_AT_ONCE = 4000

TOO_SMALL = (
    f"The known texts are too few to calibrate on, so there is no probability: that takes {FEWEST_WORKS_TESTED} "
    f"works and {FEWEST_WORDS_TESTED:,} words, by at least two authors who each have two works or more."
)
SHARED_TITLES = (
    " Texts with one title, such as files numbered after it, count as one work: if they are separate works, "
    "give each its own."
)


@dataclass(frozen=True)
class Tested:
    held_out: HeldOut
    calibration: Calibration


class AutoAttributor(Attributor):
    def __init__(self, *, use_tags: bool = True, seed: int = 0) -> None:
        self.use_tags = use_tags
        self.seed = seed

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.classes_, owners = np.unique(authors, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("This needs known texts by at least 2 authors.")
        self.texts_ = known
        self.known_ = Known.read(known, owners, Scope.of(known, use_tags=self.use_tags))
        every = np.arange(len(self.known_.samples))
        self.model_ = Model.fit(self.known_.blocks, self.known_.layout, every)
        self.__dict__.pop("_tested", None)
        return self

    def decision_function(self, samples: Samples) -> Floats:
        return self._measure(samples, np.arange(len(samples)))[0]

    def answers(self, samples: Samples) -> list[Answer]:
        scores, departures = self._measure(samples, samples.texts)
        lengths = np.bincount(samples.texts, [sample.word_count for sample in samples]).astype(int)
        return list(map(self._answer, scores, departures, lengths.tolist()))

    def held_out(self, words: int) -> tuple[Samples, NDArray[np.str_]] | None:
        if self._tested is None:
            return None
        trials = self._tested.held_out.passages(words)
        return Samples(trials.samples), self.classes_[trials.scores.argmax(axis=1)]

    def explain(self, questioned: Samples) -> list[Section]:
        standard = self._tested.calibration.at(BLOCK_WORDS) if self._tested else None
        evidence = Evidence(self.known_, self.model_, self.classes_.tolist(), standard)
        best = self.classes_[self._measure(questioned, questioned.texts)[0].argmax(axis=1)].tolist()
        return [
            second_opinions(self.texts_, questioned, best, tagged=self.known_.scope.tags),
            *evidence.sections(questioned),
        ]

    @cached_property
    def _tested(self) -> Tested | None:
        """None if the corpus is too small to tell how far the model can be trusted."""
        folds = work_folds(self.known_, self.seed)
        if not folds:
            return None
        layout = self.known_.layout.take(np.concatenate(folds))
        if (
            len(np.unique(layout.authors)) < 2
            or len(np.unique(layout.works)) < FEWEST_WORKS_TESTED
            or layout.sizes.sum() * BLOCK_WORDS < FEWEST_WORDS_TESTED
        ):
            return None
        try:
            held_out = HeldOut.run(self.known_, folds)
        except Refusal:
            return None
        return Tested(held_out, Calibration.of(held_out))

    def _measure(self, samples: Iterable[Sample], groups: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """Each group's scores and its use of common words: the means of its blocks'."""
        pieces, sources = cut(samples)
        parts = []
        for start in range(0, len(pieces), BLOCKS_AT_ONCE):
            blocks = Blocks.count(pieces[start : start + BLOCKS_AT_ONCE], self.known_.scope)
            parts.append((blocks.sizes, self.model_.scores(blocks), self.model_.usage.departures(blocks)))
        sizes, scores, departures = map(np.concatenate, zip(*parts, strict=True))
        means = averaging(groups[sources], sizes)
        return means @ scores, means @ departures

    def _answer(self, scores: Floats, departures: Floats, words: int) -> Answer:
        named = self._by_author(scores)
        if self._tested is None:
            shared = self.texts_.works.max() < self.texts_.texts.max()
            return Answer(named, verdict="inconclusive", doubt=TOO_SMALL + (SHARED_TITLES if shared else ""))
        calibration = self._tested.calibration
        if words < calibration.fewest_words:
            doubt = (
                f"A text of under {calibration.fewest_words} words is too short to be given a probability."
            )
            return Answer(named, verdict="inconclusive", doubt=doubt)
        standard = calibration.at(words)
        distance = float(strangeness(departures))
        return Answer(
            named, self._by_author(standard.probabilities(scores)), *standard.verdict(scores, distance)
        )

    def _by_author(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.classes_.tolist(), values.tolist(), strict=True))
