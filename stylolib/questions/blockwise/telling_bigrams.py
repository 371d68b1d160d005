"""The label bigrams that weigh most, across folds and block sizes: Hirst and Feiguina's Table 5."""

from dataclasses import asdict, dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.sets import FeatureSet
from stylolib.methods import label_bigrams
from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockTest, Score, ValidatedExperiment, in_folds
from stylolib.reports.schema import Cell, Report, Section, Table
from stylolib.syntax import parse_of
from stylolib.text.counts import Counts, Floats
from stylolib.text.documents import authors_of
from stylolib.text.samples import Samples
from stylolib.wording import listed


@dataclass(frozen=True)
class Telling:
    """`rate` and `others_rate` are per thousand bigrams."""

    bigram: str
    description: str
    author: str
    weight: float
    rate: float
    others_rate: float


class TellingBigrams(ValidatedExperiment):
    """Lists the pairs of syntactic labels that best tell the authors apart, with example sentences."""

    name: ClassVar[str] = "telling-bigrams"
    question: ClassVar[str] = "Which turns of syntax tell the authors apart?"

    top: int = Field(
        default=5, ge=1, le=50, title="Bigrams an author", description="How many to list for each author."
    )

    def sets_used(self) -> list[FeatureSet]:
        return self.sets_named(["label-bigrams"])

    def check(self, study: Study) -> None:
        super().check(study)
        if self.kernel != "linear":
            raise Refusal("Only the linear kernel gives each bigram a weight: choose that kernel.")
        if len({document.language for document in study.known}) > 1:
            raise Refusal("Each language has labels of its own: choose known texts in one language.")

    def report(self, study: Study) -> Report:
        weights, scores = self._weigh(study)
        texts = Samples.whole(study.known)
        counts = texts.counts(self.sets_used()[0].extractor)
        found: list[Telling] = []
        examples: list[list[Cell]] = []
        for number, author in enumerate(authors_of(study.known)):
            own = texts.authors == author
            ranked = sorted(weights, key=lambda bigram: -weights[bigram][number])
            rates = zip(ranked, _rates(counts, own, ranked), _rates(counts, ~own, ranked), strict=True)
            # A weight can favour an author who uses the bigram less, to offset another. That is no habit.
            habits = [row for row in rates if weights[row[0]][number] > 0 and row[1] > row[2]][: self.top]
            parses = {text: parse_of(text) for text in study.known if text.author == author}
            for bigram, rate, others in habits:
                description = label_bigrams.description(bigram, study.known[0].language)
                found.append(
                    Telling(bigram, description, author, weights[bigram][number].item(), rate, others)
                )
                examples += [
                    [bigram, author, sentence] for sentence in label_bigrams.examples(bigram, parses)
                ]
        return self._report(found, examples, scores)

    def _weigh(self, study: Study) -> tuple[dict[str, Floats], dict[int, Score]]:
        """Each bigram's mean weight for each author, with every machine's largest weight taken as 1."""
        [features] = sets = self.sets_used()

        def weighed(test: BlockTest) -> list[NDArray]:
            fold = test.block_fold()
            machine = fold.machine(sets, test.blocks.authors, self)
            answers, weights = machine.predict(fold.vectors(sets, fold.test)), machine.weights()
            return [answers, np.array(fold.terms[features]), weights / (np.abs(weights).max() or 1)]

        tests = self.tests(study)
        found = in_folds(weighed, tests, study)
        sums: dict[str, Floats] = {}
        for _, bigrams, weights in found:
            for bigram, column in zip(bigrams.tolist(), weights.T, strict=True):
                sums[bigram] = sums.get(bigram, 0) + column
        scores = self.scores(tests, (answers for answers, _, _ in found))
        return {bigram: total / len(tests) for bigram, total in sums.items()}, scores

    def _report(self, found: list[Telling], examples: list[list[Cell]], scores: dict[int, Score]) -> Report:
        table = Table(
            title="The most discriminating label bigrams",
            columns=["Bigram", "Description", "Favours", "Weight", "Their rate", "Others' rate"],
            rows=[list(asdict(telling).values()) for telling in found],
            formats={"Weight": ".2f", "Their rate": ".1f", "Others' rate": ".1f"},
            note="Weights are means over all folds and block sizes. Rates are per thousand bigrams.",
            holds="figures",
        )
        sentences = Table(
            title="Example sentences",
            columns=["Bigram", "Author", "Sentence"],
            rows=examples,
            note=label_bigrams.BRACKETS,
            holds="quotations",
        )
        strongest = sorted(found, key=lambda telling: -telling.weight)[:3]
        accuracies = [f"{score.accuracy:.1%} of {words:,}-word blocks" for words, score in scores.items()]
        return Report(
            answer=[
                *(f"{t.author} is marked by “{t.bigram}”: {t.description}." for t in strongest),
                f"Label bigrams together named the right author for {listed(accuracies)}.",
            ],
            sections=[
                Section(title="Telling bigrams", blocks=[table, *self.how_tested(scores[self.blocks[0]])]),
                Section(title="Examples", blocks=[sentences]),
            ],
            data={"protocol": self.protocol, "bigrams": [asdict(telling) for telling in found]},
            holds="figures",
        )


def _rates(counts: Counts, rows: NDArray[np.bool_], bigrams: list[str]) -> list[float]:
    return (1000 * (rows @ counts.select(bigrams)) / max(rows @ counts.totals, 1)).tolist()
