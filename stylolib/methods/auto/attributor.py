"""The estimator: it learns the model at once, and calibrates it only when asked for answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import TOO_LITTLE_LEFT, Levelling
from stylolib.editions.typists import Typing
from stylolib.errors import Refusal
from stylolib.methods.answers import Answer, Doubt, Line
from stylolib.methods.auto import doubts
from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, cut
from stylolib.methods.auto.calibration import Calibration
from stylolib.methods.auto.evidence import Evidence
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.opinions import second_opinions
from stylolib.methods.auto.pasted import Prose
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.auto.trials import HeldOut, work_folds
from stylolib.methods.auto.verdicts import Judge
from stylolib.methods.auto.views import LINES
from stylolib.methods.base import Attributor
from stylolib.methods.subjects import Subjects
from stylolib.reports.schema import Section
from stylolib.text.counts import Floats
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples
from stylolib.validation.splitting import tested_rows

if TYPE_CHECKING:
    from stylolib.methods.auto import Auto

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
    judge: Judge
    subjects: Subjects


class AutoAttributor(Attributor):
    def __init__(self, spec: Auto, seed: int = 0) -> None:
        self.spec = spec
        self.seed = seed

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.classes_, owners = np.unique(authors, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("This needs known texts by at least 2 authors.")
        self.texts_, self.owners_ = known, owners
        levelling = Levelling(known.documents, self.spec)
        typing = Typing(known.documents, self.spec.typing if self.spec.use_punctuation else "editor")
        preparation = Preparation.of(known.documents, levelling, typing, use_tags=self.spec.use_tags)
        self.known_ = Known.read(known, owners, preparation)
        try:
            self.model_ = Model.fit(
                self.known_.blocks, self.known_.layout, np.arange(len(self.known_.samples))
            )
        except Refusal:
            if levelling.too_little_left:
                raise Refusal(TOO_LITTLE_LEFT) from None
            raise
        self.__dict__.pop("_tested", None)
        return self

    def decision_function(self, samples: Samples) -> Floats:
        return self._measure(samples, np.arange(len(samples))).scores

    def answers(self, samples: Samples) -> list[Answer]:
        measures = self._measure(samples, samples.texts)
        lengths = np.bincount(samples.texts, [sample.word_count for sample in samples]).astype(int).tolist()
        likeness = self._tested.subjects.likeness(samples) if self._tested else np.zeros(len(lengths))
        texts = (measures.changed(itemgetter([number])) for number in range(len(measures)))
        answers = map(self._answer, texts, lengths, likeness, strict=True)
        if not self.typing().is_writers:
            return list(answers)
        prose = Prose(self.known_.samples, self.known_.preparation.common)
        return [
            self._typed(answer, text, prose) for answer, text in zip(answers, samples.documents, strict=True)
        ]

    def held_out(self, words: int) -> tuple[Samples, NDArray[np.str_]] | None:
        if self._tested is None:
            return None
        trials = self._tested.held_out.passages(words)
        return Samples(trials.samples), self.classes_[trials.measures.scores.argmax(axis=1)]

    def levelling(self) -> Levelling:
        return self.known_.preparation.levelling

    def typing(self) -> Typing:
        return self.known_.preparation.typing

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        thresholds = self._tested.judge.calibration.at(BLOCK_WORDS) if self._tested else None
        evidence = Evidence(self.known_, self.model_, self.classes_.tolist(), thresholds)
        best = [answer.author for answer in answers]
        return [
            *evidence.sections(questioned, answers),
            second_opinions(self.texts_, questioned, best, levelled=not self.levelling().changes_nothing),
        ]

    @cached_property
    def _tested(self) -> Tested | None:
        """None if the corpus is too small to tell how far the model can be trusted."""
        if not (folds := work_folds(self.known_.layout, self.seed)):
            return None
        layout = self.known_.layout.take(tested_rows(folds))
        if (
            len(np.unique(layout.authors)) < 2
            or len(np.unique(layout.copies)) < FEWEST_WORKS_TESTED
            or layout.sizes.sum() * BLOCK_WORDS < FEWEST_WORDS_TESTED
        ):
            return None
        try:
            held_out = HeldOut.run(self.known_, folds)
        except Refusal:
            return None
        authors, works = self.classes_.tolist(), self.known_.layout.works_by_author.tolist()
        judge = Judge(authors, works, self.model_.lines, Calibration.of(held_out), self.known_.preparation)
        return Tested(held_out, judge, Subjects(self.texts_, self.owners_, self.levelling()))

    def _measure(self, samples: Iterable[Sample], groups: NDArray[np.intp]) -> Measures:
        """For each group, the means of its blocks'."""
        pieces, sources = cut(samples)
        parts = []
        for start in range(0, len(pieces), BLOCKS_AT_ONCE):
            blocks = Blocks.count(pieces[start : start + BLOCKS_AT_ONCE], self.known_.preparation)
            parts.append(self.model_.measure(blocks))
        return Measures.stack(parts).by_group(groups[sources])

    def _answer(self, text: Measures, words: int, likeness: Floats) -> Answer:
        if self._tested is None:
            shared = self.texts_.works.max() < self.texts_.texts.max()
            doubt = TOO_SMALL + SHARED_TITLES * bool(shared)
            return self._ranking(
                text, Doubt("too few known texts", doubt, "More known works by each candidate.")
            )
        if words < (fewest := self._tested.judge.calibration.fewest_words):
            return self._ranking(text, doubts.too_short(fewest))
        if self.levelling().too_little_left:
            return self._ranking(
                text, Doubt("editions differ too much", TOO_LITTLE_LEFT, "Editions of one kind.")
            )
        coverage = self._tested.subjects.coverage(likeness, int(text.scores.argmax()))
        return self._tested.judge.answer(text, words, coverage)

    def _typed(self, answer: Answer, text: Document, prose: Prose) -> Answer:
        """Such a text may fit nobody, or the wrong person well."""
        doubt = doubts.TYPING_LOST if self.typing().is_lost_in(text) else None
        doubt = doubt or (doubts.NOT_PROSE if prose.is_lacking_in(text.text) else None)
        if doubt is None or not answer.probabilities:
            return answer
        return replace(answer, choice_doubt=doubt, outsider="untested", outsider_doubt=None)

    def _ranking(self, text: Measures, doubt: Doubt) -> Answer:
        best = dict(zip(LINES, self.classes_[text.lines[0].argmax(axis=1)].tolist(), strict=True))
        scores = dict(zip(self.classes_.tolist(), text.scores[0].tolist(), strict=True))
        lines = {line: Line(best[line]) for line in self.model_.lines}
        return Answer(scores, judges=True, choice_doubt=doubt, lines=lines)
