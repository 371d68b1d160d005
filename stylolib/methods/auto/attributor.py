"""The estimator: it learns the model at once, and calibrates it only when asked for answers."""

from collections.abc import Iterable
from dataclasses import replace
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
from stylolib.methods.auto.evidence import Evidence
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.learned import (
    FEWEST_WORDS_TESTED,
    FEWEST_WORKS_TESTED,
    Learned,
    Tested,
    remembered,
)
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.opinions import second_opinions
from stylolib.methods.auto.pasted import Prose
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.auto.views import LINES
from stylolib.methods.base import Attributor
from stylolib.reports.schema import Section
from stylolib.text.counts import Floats, Indices
from stylolib.text.documents import Document, Layer
from stylolib.text.samples import Sample, Samples

if TYPE_CHECKING:
    from stylolib.methods.auto import Auto

BLOCKS_AT_ONCE = 4000

TOO_SMALL = (
    f"The known texts are too few to calibrate on, so there is no probability: that takes {FEWEST_WORKS_TESTED} "
    f"works and {FEWEST_WORDS_TESTED:,} words, by at least two authors who each have two works or more."
)
SHARED_TITLES = (
    " Texts with one title, such as files numbered after it, count as one work: if they are separate works, "
    "give each its own."
)


class AutoAttributor(Attributor):
    def __init__(self, spec: Auto, seed: int = 0) -> None:
        self.spec = spec
        self.seed = seed

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        owners = self._begin(known, authors)
        levelling = Levelling(known.documents, self.spec)
        typing = Typing(known.documents, self.spec.typing if self.spec.use_punctuation else "editor")
        use_tags = self.spec.needs_tags(known.documents)
        self.preparation_ = Preparation.of(known.documents, levelling, typing, use_tags=use_tags)
        self.known_ = Known.read(known, owners, self.preparation_)
        try:
            self.model_ = Model.fit(
                self.known_.blocks, self.known_.layout, np.arange(len(self.known_.samples))
            )
        except Refusal:
            if levelling.too_little_left:
                raise Refusal(TOO_LITTLE_LEFT) from None
            raise
        return self

    def fit_to_answer(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        def learn() -> Learned:
            return AutoAttributor(self.spec, self.seed).fit(known, authors)._learned

        self._begin(known, authors)
        layer: Layer = "tagged" if self.spec.needs_tags(known.documents) else "words"
        self._learned = remembered(learn, known, authors, layer, (self.spec, self.seed))
        self.preparation_, self.model_ = self._learned.preparation, self._learned.model
        return self

    def decision_function(self, samples: Samples) -> Floats:
        return self._measure(samples, np.arange(len(samples))).scores

    def answers(self, samples: Samples) -> list[Answer]:
        measures = self._measure(samples, samples.texts)
        lengths = np.bincount(samples.texts, [sample.word_count for sample in samples]).astype(int).tolist()
        likeness = self._tested.subjects.likeness(samples) if self._tested else np.zeros(len(lengths))
        texts = (measures.changed(itemgetter([number])) for number in range(len(measures)))
        answers = map(self._answer, texts, lengths, likeness, strict=True)
        if not (prose := self._learned.prose):
            return list(answers)
        return [
            self._typed(answer, text, prose) for answer, text in zip(answers, samples.documents, strict=True)
        ]

    def held_out(self, words: int) -> tuple[Samples, NDArray[np.str_]] | None:
        if self._tested is None:
            return None
        trials = self._tested.held_out.passages(words)
        return Samples(trials.samples), self.classes_[trials.measures.scores.argmax(axis=1)]

    def held_out_windows(self, words: int) -> tuple[Samples, Indices, Floats] | None:
        if self._tested is None:
            return None
        held_out = self._tested.held_out
        trials = held_out.in_runs(max(round(words / BLOCK_WORDS), 1), step=1)
        return Samples(trials.samples), held_out.folds[trials.layout.works], trials.measures.scores

    def levelling(self) -> Levelling:
        return self.preparation_.levelling

    def typing(self) -> Typing:
        return self.preparation_.typing

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        thresholds = self._tested.judge.calibration.at(BLOCK_WORDS) if self._tested else None
        evidence = Evidence(
            self.preparation_, self._learned.habits, self.model_, self.classes_.tolist(), thresholds
        )
        best = [answer.author for answer in answers]
        return [
            *evidence.sections(questioned, answers),
            second_opinions(self.texts_, questioned, best, levelled=not self.levelling().changes_nothing),
        ]

    def _begin(self, known: Samples, authors: NDArray[np.str_]) -> Indices:
        """Gives each sample's author as a number."""
        self.classes_, owners = np.unique(authors, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("This needs known texts by at least 2 authors.")
        self.texts_, self.authors_ = known, authors
        self.__dict__.pop("_learned", None)
        return owners

    @cached_property
    def _learned(self) -> Learned:
        return Learned.of(self.texts_, self.authors_, self.known_, self.model_, self.seed)

    @property
    def _tested(self) -> Tested | None:
        return self._learned.tested

    def _measure(self, samples: Iterable[Sample], groups: NDArray[np.intp]) -> Measures:
        """For each group, the means of its blocks'."""
        pieces, sources = cut(samples)
        parts = []
        for start in range(0, len(pieces), BLOCKS_AT_ONCE):
            blocks = Blocks.count(pieces[start : start + BLOCKS_AT_ONCE], self.preparation_)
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
