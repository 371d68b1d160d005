"""Accuracy by the amount of training text: Hirst and Feiguina's Figures 6 to 8."""

from collections import defaultdict
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockFold, Score, Tally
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
        for words in self.blocks:
            sizes, scores = self._measure(study, words)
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

    def _measure(self, study: Study, words: int) -> tuple[list[int], dict[str, list[Score]]]:
        blocks, sets = self.cut(study, words), self.row_sets()
        random = np.random.default_rng(self.seed)
        tallies = {name: [Tally(blocks, self.protocol) for _ in SHARES] for name in sets}
        sizes = defaultdict(list)
        for shuffle, whole in self.each_fold(study, blocks, words):
            order = random.permutation(whole.training)
            for step, share in enumerate(SHARES):
                fold = BlockFold(blocks, _first_of_each(order, blocks.authors, share), whole.test)
                sizes[step].append(len(fold.training))
                for name in sets:
                    tallies[name][step].add(
                        shuffle, fold.test, fold.predict(sets[name], blocks.authors, self)
                    )
        means = [round(float(np.mean(own))) for own in sizes.values()]
        return means, {name: [tally.score() for tally in own] for name, own in tallies.items()}


def _first_of_each(rows: Indices, authors: NDArray[np.str_], share: float) -> Indices:
    """This share of each author's rows, and at least one."""
    parts = [rows[authors[rows] == author] for author in np.unique(authors[rows])]
    return np.sort(np.concatenate([own[: max(round(share * len(own)), 1)] for own in parts]))
