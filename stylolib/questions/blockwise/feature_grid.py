"""Feature sets by block sizes: Hirst and Feiguina's Tables 3, 4 and 6."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from stylolib.features.catalogue import FeatureName
from stylolib.features.sets import FeatureSet
from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockTest, Score, ValidatedExperiment, in_folds
from stylolib.reports.schema import Cell, Report, Section, Table

# The first thirteen are the rows of the two tables.
RowName = Literal[
    "label-bigrams",
    "rules",
    "rule-richness",
    "bigrams-and-rules",
    "syntactic",
    "tags",
    "graham",
    "lexical",
    "syntactic-and-lexical",
    "all",
    "bigrams-and-lexical",
    "top-75-bigrams",
    "top-75-and-lexical",
    "label-unigrams",
    "tag-bigrams",
    "letter-bigrams",
    "words",
]
OWN = "combination"


@dataclass(frozen=True)
class Row:
    title: str
    features: Sequence[FeatureName]
    top_bigrams: int | None = None


ROWS: dict[str, Row] = {
    "label-bigrams": Row("Label bigrams", ["label-bigrams"]),
    "rules": Row("Rules", ["rules"]),
    "rule-richness": Row("K, D, R, S and W on rules", ["rule-richness"]),
    "bigrams-and-rules": Row("Label bigrams and rules", ["label-bigrams", "rules"]),
    "syntactic": Row("All syntactic features", ["syntactic"]),
    "tags": Row("Tags", ["tags"]),
    "graham": Row("Graham-style features", ["graham"]),
    "lexical": Row("All lexical features", ["lexical"]),
    "syntactic-and-lexical": Row("Syntactic and lexical features", ["syntactic", "lexical"]),
    "all": Row("All features", ["all"]),
    "bigrams-and-lexical": Row("Label bigrams and lexical features", ["label-bigrams", "lexical"]),
    "top-75-bigrams": Row("Top 75 label bigrams", ["label-bigrams"], 75),
    "top-75-and-lexical": Row("Top 75 label bigrams and lexical features", ["label-bigrams", "lexical"], 75),
    "label-unigrams": Row("Label unigrams", ["label-unigrams"]),
    "tag-bigrams": Row("Tag bigrams", ["tag-bigrams"]),
    "letter-bigrams": Row("Letter bigrams", ["letter-bigrams"]),
    "words": Row("The 150 commonest words", ["words"]),
}


class RowsExperiment(ValidatedExperiment):
    """An experiment that compares several feature sets."""

    rows: tuple[RowName, ...]
    combination: tuple[FeatureName, ...] = Field(
        default=(), title="Your own combination", description="These features together are compared too."
    )

    @model_validator(mode="after")
    def _require_a_row(self) -> Self:
        if not self.rows and not self.combination:
            raise ValueError("choose at least one feature set")
        return self

    def chosen(self) -> dict[str, Row]:
        own = {OWN: Row(" + ".join(self.combination), self.combination)} if self.combination else {}
        return {name: ROWS[name] for name in self.rows} | own

    def row_sets(self) -> dict[str, list[FeatureSet]]:
        return {
            name: self.model_copy(update={"top_bigrams": row.top_bigrams or self.top_bigrams}).sets_named(
                row.features
            )
            for name, row in self.chosen().items()
        }

    def sets_used(self) -> list[FeatureSet]:
        return [features for sets in self.row_sets().values() for features in sets]


def heading(words: int) -> str:
    return f"{words:,} words"


@dataclass(frozen=True)
class Grid:
    titles: dict[str, str]
    block_counts: dict[int, int]
    scores: dict[str, dict[int, Score]]

    def best(self, words: int) -> str:
        return max(self.scores, key=lambda name: self.scores[name][words].accuracy)

    def table(self, title: str, *, per_author: bool = False) -> Table:
        headings = [heading(words) for words in self.block_counts]
        rows: list[list[Cell]] = [
            [self.titles[name], *(s.mean_per_author if per_author else s.accuracy for s in scores.values())]
            for name, scores in self.scores.items()
        ]
        formats = dict.fromkeys(headings, ".1%")
        return Table(
            title=title, columns=["Features", *headings], rows=rows, formats=formats, holds="figures"
        )

    def intervals(self, title: str, *, best_only: bool) -> Table:
        rows: list[list[Cell]] = [
            [words, count, self.titles[name], score.accuracy, _span(score, 0.95), _span(score, 0.99)]
            for words, count in self.block_counts.items()
            for name in ([self.best(words)] if best_only else self.scores)
            for score in [self.scores[name][words]]
        ]
        return Table(
            title=title,
            columns=["Block size", "Blocks", "Features", "Accuracy", "95% interval", "99% interval"],
            rows=rows,
            formats={"Accuracy": ".1%"},
            note="The best of several figures is a little flattered by being picked." if best_only else "",
            holds="figures",
        )

    def data(self) -> dict[str, Any]:
        def cells(figure: Callable[[Score], Any]) -> dict[str, Any]:
            return {name: {str(w): figure(s) for w, s in row.items()} for name, row in self.scores.items()}

        return {
            "blocks": {str(words): count for words, count in self.block_counts.items()},
            "accuracy": cells(lambda score: score.accuracy),
            "mean_per_author": cells(lambda score: score.mean_per_author),
            "intervals": cells(lambda score: {"95": score.interval(0.95), "99": score.interval(0.99)}),
        }


def _span(score: Score, level: float) -> str:
    return "{:.1%} to {:.1%}".format(*score.interval(level))


class FeatureGrid(RowsExperiment):
    """Tests a support vector machine on each feature set at each block size, with confidence intervals."""

    name: ClassVar[str] = "feature-grid"
    question: ClassVar[str] = "Which features work on short passages?"

    rows: tuple[RowName, ...] = Field(
        default=get_args(RowName)[:13],
        title="Feature sets",
        description="The rows of the grid. The default is Hirst and Feiguina's.",
    )

    def measure(self, study: Study) -> Grid:
        sets, tests = self.row_sets(), self.tests(study)

        def every_row(test: BlockTest) -> list[NDArray[np.str_]]:
            return test.block_fold().predict(sets.values(), test.blocks.authors, self)

        by_row = zip(*in_folds(every_row, tests, study), strict=True)
        return Grid(
            {name: row.title for name, row in self.chosen().items()},
            {test.words: len(test.blocks) for test in tests},
            {name: self.scores(tests, answers) for name, answers in zip(sets, by_row, strict=True)},
        )

    def report(self, study: Study) -> Report:
        grid = self.measure(study)
        best = {words: grid.scores[grid.best(words)][words] for words in self.blocks}
        main = [
            grid.table("Share of blocks attributed rightly"),
            grid.intervals("The best at each block size", best_only=True),
            *self.how_tested(best[self.blocks[0]]),
        ]
        detail = [
            grid.table("Accuracy with every author weighing the same", per_author=True),
            grid.intervals("Every interval", best_only=False),
        ]
        return Report(
            answer=[
                f"On blocks of {words:,} words, “{grid.titles[grid.best(words)]}” did best: "
                f"{score.accuracy:.1%} right (95% interval {_span(score, 0.95)})."
                for words, score in best.items()
            ],
            sections=[
                Section(title="Features by block size", blocks=main),
                Section(title="In detail", blocks=list(detail), folded=True),
            ],
            data={"protocol": self.protocol, **grid.data()},
            holds="figures",
        )
