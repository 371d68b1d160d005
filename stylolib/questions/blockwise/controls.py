"""Whether variation within one work passes for a second author: Hirst and Feiguina's section 4.1."""

from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.catalogue import FeatureName
from stylolib.features.sets import FeatureSet
from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockExperiment, BlockFold, Shuffles, in_folds
from stylolib.questions.blockwise.feature_grid import heading
from stylolib.reports.schema import Cell, Paragraph, Report, Section, Table
from stylolib.text.samples import Samples
from stylolib.validation.splitting import deal

FEWEST_BLOCKS = 20
CONTROLS = {
    "random": "Random blocks of one work",
    "mixed": "Random mixtures of the authors",
    "halves": "The two halves of one work",
}
# The control, the work and the block size, and whether each block tested was put in the right group.
Outcomes = dict[tuple[str, str, int], list[bool]]


class Controls(BlockExperiment):
    """Asks a support vector machine to tell apart groups of blocks that do not differ in author."""

    name: ClassVar[str] = "controls"
    question: ClassVar[str] = "Could variation within a work pass for a second author?"

    features: tuple[FeatureName, ...] = Field(
        default=("label-bigrams",),
        min_length=1,
        title="Features",
        description="What to count, in any combination.",
    )
    shuffles: Shuffles = 5

    def sets_used(self) -> list[FeatureSet]:
        return self.sets_named(self.features)

    def check(self, study: Study) -> None:
        study.require_authors(1)

    def report(self, study: Study) -> Report:
        outcomes = self._measure(study)
        pooled: dict[str, dict[int, list[bool]]] = {control: defaultdict(list) for control in CONTROLS}
        for (control, _, words), right in outcomes.items():
            pooled[control][words] += right
        if not pooled["halves"]:
            raise Refusal(
                f"No known work has {FEWEST_BLOCKS} blocks of {min(self.blocks):,} words, which the controls "
                "need: choose shorter blocks or add longer works."
            )
        means = {
            control: {words: float(np.mean(right)) for words, right in own.items()}
            for control, own in pooled.items()
            if own
        }
        overall = [[CONTROLS[control], *map(own.get, self.blocks)] for control, own in means.items()]
        by_work = [
            [f"{CONTROLS[control]}: {work}", *(_mean(outcomes.get((control, work, w))) for w in self.blocks)]
            for control, work in sorted({key[:2] for key in outcomes if key[1]})
        ]
        note = Paragraph(
            text="Guessing scores 50%. A difference between two authors means little unless it is found more "
            f"surely than that between the halves of one work. Works under {FEWEST_BLOCKS} blocks are left out."
        )
        return Report(
            answer=[
                f"{CONTROLS[control]} were told apart in {_range(list(own.values()))} of blocks."
                for control, own in means.items()
            ],
            sections=[
                Section(title="The controls", blocks=[self._table("Over all works", overall), note]),
                Section(title="Work by work", blocks=[self._table("Each work alone", by_work)], folded=True),
            ],
            data={
                "controls": {name: {str(w): mean for w, mean in own.items()} for name, own in means.items()}
            },
            holds="figures",
        )

    def _measure(self, study: Study) -> Outcomes:
        random, sets = np.random.default_rng(self.seed), self.sets_used()
        tests = []
        for words in self.blocks:
            for control, work, blocks, groups in list(self._trials(self.cut(study, words), random)):
                dealt = deal(
                    groups, np.arange(len(blocks)), most=self.folds, seed=int(random.integers(2**31))
                )
                tests += [((control, work, words), blocks, groups, fold) for fold in dealt]

        def rights(number: int) -> list[NDArray[np.bool_]]:
            _, blocks, groups, fold = tests[number]
            (answers,) = BlockFold(blocks, fold.training, fold.test).predict([sets], groups, self)
            return [answers == groups[fold.test]]

        outcomes: Outcomes = defaultdict(list)
        for (key, *_), (right,) in zip(tests, in_folds(rights, range(len(tests)), study), strict=True):
            outcomes[key] += right.tolist()
        return outcomes

    def _trials(
        self, blocks: Samples, random: np.random.Generator
    ) -> Iterator[tuple[str, str, Samples, NDArray[np.str_]]]:
        """Each control's name, its work, its blocks and the group of each."""
        for work in np.flatnonzero(np.bincount(blocks.works) >= FEWEST_BLOCKS):
            own = blocks.take(blocks.works == work)
            document = next(iter(own)).document
            title = f"{document.work} ({document.author})"
            for _ in range(self.shuffles):
                yield "halves", title, own, _halves(len(own))
                yield "random", title, own, random.permutation(_halves(len(own)))
        if len(set(blocks.authors)) > 1 and len(blocks) >= FEWEST_BLOCKS:
            for _ in range(self.shuffles):
                yield "mixed", "", blocks, random.permutation(_halves(len(blocks)))

    def _table(self, title: str, rows: list[list]) -> Table:
        headings = [heading(words) for words in self.blocks]
        return Table(
            title=title,
            columns=["Groups", *headings],
            rows=rows,
            formats=dict.fromkeys(headings, ".1%"),
            holds="figures",
        )


def _halves(count: int) -> NDArray[np.str_]:
    return np.where(np.arange(count) < count // 2, "first", "second")


def _mean(right: list[bool] | None) -> Cell:
    return float(np.mean(right)) if right else None


def _range(shares: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{share:.0%}" for share in (min(shares), max(shares))))
