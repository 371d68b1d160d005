"""Accuracy by the amount of training text: Hirst and Feiguina's Figures 6 to 8."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockFold, BlockTest, Score, in_folds
from stylolib.questions.blockwise.feature_grid import RowName, RowsExperiment
from stylolib.reports.charts.curves import learning_chart
from stylolib.reports.schema import Block, Cell, Report, Section, Table
from stylolib.text.counts import Indices

SHARES = (0.025, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0)


class LearningCurve(RowsExperiment):
    """Trains a support vector machine on more and more of the known blocks, and tests it each time."""

    name: ClassVar[str] = "learning-curve"
    question: ClassVar[str] = "How much known text is enough?"

    rows: tuple[RowName, ...] = Field(
        default=("top-75-bigrams", "lexical", "top-75-and-lexical"),
        title="Feature sets",
        description="A curve for each. The default is Hirst and Feiguina's.",
    )

    def report(self, study: Study) -> Report:
        titles = {name: row.title for name, row in self.chosen().items()}
        answer, data = [], {}
        charts: list[Block] = []
        rows: list[list[Cell]] = []
        for words, (sizes, scores) in self._measure(study).items():
            curves = {name: [score.accuracy for score in own] for name, own in scores.items()}
            data[str(words)] = {"training_blocks": sizes, "accuracy": curves}
            charts.append(
                learning_chart(f"Blocks of {words:,} words", sizes, {titles[n]: curves[n] for n in curves})
            )
            rows += [[words, size, *figures] for size, *figures in zip(sizes, *curves.values(), strict=True)]
            best = max(curves, key=lambda name: curves[name][-1])
            answer.append(
                f"On blocks of {words:,} words, “{titles[best]}” goes from {curves[best][0]:.1%} right with "
                f"{sizes[0]:,} blocks to learn from to {curves[best][-1]:.1%} with {sizes[-1]:,}."
            )
        table = Table(
            title="Share of blocks attributed rightly",
            columns=["Block size", "Blocks learned from", *titles.values()],
            rows=rows,
            formats=dict.fromkeys(titles.values(), ".1%"),
            holds="figures",
        )
        return Report(
            answer=answer,
            sections=[
                Section(title="Learning curves", blocks=[*charts, *self.how_tested(scores[best][-1])]),
                Section(title="The figures", blocks=[table], folded=True),
            ],
            data={"protocol": self.protocol, "curves": data},
            holds="figures",
        )

    def _measure(self, study: Study) -> dict[int, tuple[list[int], dict[str, list[Score]]]]:
        """By block size: the blocks learned from at each step, and each feature set's scores."""
        sets, tests = self.row_sets(), self.tests(study)
        randoms = {words: np.random.default_rng(self.seed) for words in self.blocks}
        orders = {test: randoms[test.words].permutation(test.fold.training) for test in tests}

        def curves(test: BlockTest) -> list[NDArray]:
            sizes, answers, authors = [], [], test.blocks.authors
            for share in SHARES:
                fold = BlockFold(test.blocks, _first_of_each(orders[test], authors, share), test.fold.test)
                sizes.append(len(fold.training))
                answers.append(fold.predict(sets.values(), authors, self))
            return [np.array(sizes), np.array(answers)]

        sizes, answers = zip(*in_folds(curves, tests, study), strict=True)
        scores = {
            name: [self.scores(tests, (own[step, row] for own in answers)) for step in range(len(SHARES))]
            for row, name in enumerate(sets)
        }
        found = {}
        for words in self.blocks:
            means = np.array(sizes)[[test.words == words for test in tests]].mean(axis=0).tolist()
            found[words] = list(map(round, means)), {name: [s[words] for s in scores[name]] for name in sets}
        return found


def _first_of_each(rows: Indices, authors: NDArray[np.str_], share: float) -> Indices:
    """This share of each author's rows, and at least one."""
    parts = [rows[authors[rows] == author] for author in np.unique(authors[rows])]
    return np.sort(np.concatenate([own[: max(round(share * len(own)), 1)] for own in parts]))
