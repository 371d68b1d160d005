"""What Hirst and Feiguina's experiments share: blocks, folds, and a machine trained in each fold."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from stylolib.errors import Refusal
from stylolib.features.catalogue import SetOptions, layer_for
from stylolib.features.options import LONGEST_BLOCK, SHORTEST_BLOCK
from stylolib.features.sets import FeatureSet, require_room
from stylolib.methods.base import MANY_WORDS
from stylolib.methods.machine import Machine, MachineOptions, Training
from stylolib.pieces import in_pieces
from stylolib.questions.base import Experiment, Study
from stylolib.reports.schema import Block, Paragraph
from stylolib.text.counts import Floats, Indices
from stylolib.text.cutting import cut_blocks
from stylolib.text.documents import Document
from stylolib.text.samples import Samples
from stylolib.text.works import Works
from stylolib.validation.cross_validation import Validation
from stylolib.validation.splitting import DESCRIPTIONS, Fold, folds
from stylolib.wording import counted, listed

BlockProtocol = Literal["work-held-out", "k-fold"]
Shuffles = Annotated[
    int, Field(ge=1, le=20, title="Shuffles", description="How often random folds are dealt afresh.")
]


class BlockFold:
    """Blocks to learn from and blocks to test. Each feature set is fitted once, on the former alone."""

    def __init__(self, blocks: Samples, training: Indices, test: Indices) -> None:
        self.blocks, self.training, self.test = blocks, training, test
        self.terms: dict[FeatureSet, list[str]] = {}
        self._vectors: dict[FeatureSet, Floats] = {}

    def machine(
        self, sets: Sequence[FeatureSet], labels: NDArray[np.str_], options: MachineOptions
    ) -> Machine:
        return next(self._machines(sets, [sets], labels, options))

    def predict(
        self,
        combinations: Collection[Sequence[FeatureSet]],
        labels: NDArray[np.str_],
        options: MachineOptions,
    ) -> list[NDArray[np.str_]]:
        """The answers of a machine for each combination of feature sets."""
        sets = list(dict.fromkeys(chain.from_iterable(combinations)))
        tested = self.vectors(sets, self.test)
        return [machine.predict(tested) for machine in self._machines(sets, combinations, labels, options)]

    def _machines(
        self,
        sets: Sequence[FeatureSet],
        combinations: Iterable[Sequence[FeatureSet]],
        labels: NDArray[np.str_],
        options: MachineOptions,
    ) -> Iterator[Machine]:
        """Each takes vectors of all the `sets`, and reads its own."""
        training = Training(self.vectors(sets, self.training), labels[self.training])
        widths = [len(self.terms[features]) for features in sets]
        for own in combinations:
            yield Machine(options).fit(training, widths, np.repeat([each in own for each in sets], widths))

    def vectors(self, sets: Sequence[FeatureSet], rows: Indices) -> Floats:
        for features in sets:
            if features not in self.terms:
                self.terms[features] = terms = features.choose(self.blocks.take(self.training))
                require_room(len(self.blocks), sum(map(len, self.terms.values())))
                self._vectors[features] = self.blocks.counts(features.extractor).frequencies(terms)
        return np.hstack([self._vectors[features][rows] for features in sets])


@dataclass(frozen=True, eq=False)
class BlockTest:
    words: int
    blocks: Samples
    shuffle: int
    fold: Fold

    def block_fold(self) -> BlockFold:
        return BlockFold(self.blocks, self.fold.training, self.fold.test)


def in_folds[Test](
    work: Callable[[Test], Sequence[NDArray]], tests: Sequence[Test], study: Study
) -> list[list[NDArray]]:
    long = sum(text.word_count for text in study.known) >= MANY_WORDS
    return in_pieces(work, tests, "Testing on blocks, fold", study.progress, long=long)


@dataclass(frozen=True)
class Score:
    """The validations of one feature set on one block size, a shuffle each."""

    shuffles: list[Validation]

    @property
    def accuracy(self) -> float:
        return float(np.mean([validation.accuracy for validation in self.shuffles]))

    @property
    def mean_per_author(self) -> float:
        """Accuracy as if every tested author had written as much."""
        confusion = np.sum([validation.confusion() for validation in self.shuffles], axis=0)
        tested = confusion.sum(axis=1)
        return float((confusion.diagonal()[tested > 0] / tested[tested > 0]).mean())

    def interval(self, level: float) -> list[float]:
        """Shuffles reuse the same blocks, so their intervals are averaged, not narrowed."""
        return np.mean([validation.interval(level) for validation in self.shuffles], axis=0).tolist()


class Tally:
    """Gathers one machine's answers, fold by fold."""

    def __init__(self, blocks: Samples, protocol: BlockProtocol) -> None:
        self.blocks, self.protocol = blocks, protocol
        self.predicted: dict[int, NDArray[np.str_]] = {}

    def add(self, shuffle: int, rows: Indices, answers: NDArray[np.str_]) -> None:
        self.predicted.setdefault(shuffle, np.zeros_like(self.blocks.authors))[rows] = answers

    def score(self) -> Score:
        candidates = np.unique(self.blocks.authors).tolist()
        return Score(
            [
                Validation(self.protocol, candidates, self.blocks.take(answers != ""), answers[answers != ""])
                for answers in self.predicted.values()
            ]
        )


class BlockExperiment(SetOptions, MachineOptions, Experiment):
    blocks: Annotated[
        tuple[Annotated[int, Field(ge=SHORTEST_BLOCK, le=LONGEST_BLOCK)], ...],
        AfterValidator(lambda sizes: tuple(dict.fromkeys(sizes))),
    ] = Field(
        default=(1000, 500, 200),
        min_length=1,
        max_length=8,
        title="Block sizes",
        description="Each block runs to the first sentence end after this many words and marks.",
    )
    folds: int = Field(default=10, ge=2, le=100, title="Folds", description="The most folds to make.")

    @abstractmethod
    def sets_used(self) -> list[FeatureSet]: ...

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return bool(self.to_tag(documents))

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        known = Study(documents).known
        return known if layer_for(self.sets_used(), known) == "tagged" else []

    def cut(self, study: Study, words: int) -> Samples:
        return cut_blocks(study.known, words, layer_for(self.sets_used(), study.known))


class ValidatedExperiment(BlockExperiment):
    """An experiment that tells authors apart, under a protocol."""

    protocol: BlockProtocol = Field(
        default="work-held-out",
        title="Protocol",
        description="Holding out whole works is the honest test. Hirst and Feiguina's k-fold deals blocks "
        "at random, and scores higher.",
    )
    shuffles: Shuffles = 1

    def check(self, study: Study) -> None:
        study.require_authors()
        if self.protocol == "work-held-out" and not Works(study.known, copies=False).testable:
            raise Refusal(
                "Every author has only one work, so none can be held out: add a second work for at least "
                "one author, or choose Hirst and Feiguina's k-fold protocol."
            )

    def dealings(self, blocks: Samples) -> list[list[Fold]]:
        """Each shuffle's folds. With a fold for every work, there is nothing to shuffle."""
        fixed = self.protocol == "work-held-out" and blocks.works.max() < self.folds
        seeds = range(self.seed, self.seed + (1 if fixed else self.shuffles))
        dealt = [folds(blocks, self.protocol, most=self.folds, seed=seed) for seed in seeds]
        if not dealt[0]:
            raise Refusal(
                "No author has two works that are not copies of each other, so none can be held out."
                if self.protocol == "work-held-out"
                else "No author has two blocks of this size, so none can be tested: choose shorter blocks."
            )
        return dealt

    def tests(self, study: Study) -> list[BlockTest]:
        """Every fold of every shuffle, at every block size."""
        return [
            BlockTest(words, blocks, shuffle, fold)
            for words in self.blocks
            for blocks in [self.cut(study, words)]
            for shuffle, dealt in enumerate(self.dealings(blocks))
            for fold in dealt
        ]

    def scores(self, tests: Sequence[BlockTest], answers: Iterable[NDArray[np.str_]]) -> dict[int, Score]:
        """By block size, from one machine's answers in each test."""
        blocks = {test.words: test.blocks for test in tests}
        tallies = {words: Tally(own, self.protocol) for words, own in blocks.items()}
        for test, own in zip(tests, answers, strict=True):
            tallies[test.words].add(test.shuffle, test.fold.test, own)
        return {words: tally.score() for words, tally in tallies.items()}

    def how_tested(self, score: Score) -> list[Block]:
        text = DESCRIPTIONS[self.protocol]
        if len(score.shuffles) > 1:
            text += f" Each figure is the mean of {counted(len(score.shuffles), 'shuffle')}."
        blocks: list[Block] = [Paragraph(text=text)]
        if untested := score.shuffles[0].untested:
            text = f"Not tested, having nothing to hold out: {listed(untested)}. They stayed among the candidates."
            blocks.append(Paragraph(text=text, caution=True))
        return blocks
