"""Why a text got its answer: its lines of evidence, what weighs most in each, and whom each passage points to."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from stylolib.methods.answers import LINE_DEFINITIONS, Answer
from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, cut
from stylolib.methods.auto.calibration import Thresholds
from stylolib.methods.auto.features import Feature, Features, Habits
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.streams import Preparation
from stylolib.reports.schema import Block, Cell, Holds, Paragraph, Section, Shading, Stretch, Table
from stylolib.text.samples import Sample, Samples

# The rest get theirs on request.
MOST_TEXTS = 12
MOST_TEXTS_UNFOLDED = 3
MOST_STRETCHES = 200
MOST_CANDIDATES = 12


@dataclass(frozen=True)
class Evidence:
    """`thresholds` are those of one block, or None without calibration."""

    preparation: Preparation
    habits: Habits
    model: Model
    authors: list[str]
    thresholds: Thresholds | None

    def sections(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        folded = len(answers) > MOST_TEXTS_UNFOLDED
        return [
            self._section(questioned.take(questioned.texts == text), answer, folded)
            for text, answer in zip(np.unique(questioned.texts), answers[:MOST_TEXTS], strict=False)
            if any(sample.word_count for sample in questioned.take(questioned.texts == text))
        ]

    @cached_property
    def _features(self) -> Features:
        return Features(self.preparation, self.habits, self.model)

    def _section(self, text: Samples, answer: Answer, folded: bool) -> Section:
        pieces, _ = cut(text)
        blocks = Blocks.count(pieces, self.preparation)
        measures = self.model.measure(blocks)
        ranking = [self.authors.index(author) for author in answer.ranking]
        features = list(self._features.of(pieces, blocks, *ranking[:2]))
        words = [feature for feature in features if feature.line == "vocabulary"]
        others = [feature for feature in features if feature.line != "vocabulary"]
        parts: list[Block] = [Paragraph(text=answer.doubt)] if answer.doubt and folded else []
        parts += [self._lines(answer)] if answer.lines else []
        parts += [self._words(words, ranking)] if words else []
        parts += [self._constructions(others, ranking)] if others else []
        parts += [self._shading(pieces, measures)]
        return Section(title=f"Evidence for {pieces[0].document.title}", blocks=parts, folded=folded)

    def _lines(self, answer: Answer) -> Table:
        rows: list[list[Cell]] = [
            ["Points to", answer.author, *(line.author for line in answer.lines.values())]
        ]
        if answer.probabilities:
            chances = [line.probability or 0 for line in answer.lines.values()]
            rows.append(["Probability", answer.probabilities[answer.author], *chances])
        columns = ["All together", *map(str.capitalize, answer.lines)]
        return Table(
            title="Each line of evidence by itself",
            holds="figures",
            columns=["Line", *columns],
            rows=[[cell if isinstance(cell, str) else f"{cell:.1%}" for cell in row] for row in rows],
            note=" ".join(map(LINE_DEFINITIONS.__getitem__, answer.lines)),
        )

    def _words(self, features: list[Feature], ranking: list[int]) -> Table:
        rows = [
            [
                own.example.term,
                "more" if own.is_more else "less" if own.rate else "never",
                *self._cells(own, ranking),
            ]
            for own in features
        ]
        note = (
            "“Used here” compares this text with the known ones. A word that it never uses is shown in a known text. "
            "A weight is what the word adds to that candidate's score for words; the rest comes from thousands of "
            "lighter ones."
        )
        return self._table("words", ["Word", "Used here"], rows, ranking, note, holds="quotations")

    def _constructions(self, features: list[Feature], ranking: list[int]) -> Table:
        rows = [[own.example.term, own.line, *self._cells(own, ranking)] for own in features]
        note = "Square brackets stand for any such word. Weights can be compared only within a line."
        if any(own.line == "typing" for own in features):
            note += " ␣ is a space, and ↵ a line break."
        return self._table("constructions", ["Construction", "Line"], rows, ranking, note, holds="phrases")

    def _cells(self, feature: Feature, ranking: list[int]) -> list[Cell]:
        rates = [feature.known_rates[author] for author in ranking[:MOST_CANDIDATES]]
        favoured = self.authors[ranking[feature.amount < 0]]
        return [favoured, abs(feature.amount), feature.example.context, feature.rate, *rates]

    def _table(
        self,
        what: str,
        first: list[str],
        rows: list[list[Cell]],
        ranking: list[int],
        note: str,
        *,
        holds: Holds,
    ) -> Table:
        rates = ["Rate here", *(f"{self.authors[author]}'s rate" for author in ranking[:MOST_CANDIDATES])]
        return Table(
            title=f"{self.authors[ranking[0]]} or {self.authors[ranking[1]]}: the {what} that weigh most",
            holds=holds,
            columns=[*first, "Points to", "Weight", "Example", *rates],
            rows=rows,
            formats={"Weight": ".3f", **dict.fromkeys(rates, ",.1f")},
            note=f"{note} Rates are for a thousand words.",
        )

    def _shading(self, pieces: list[Sample], measures: Measures) -> Shading:
        groups = np.arange(len(pieces)) * min(len(pieces), MOST_STRETCHES) // len(pieces)
        scores = measures.by_group(groups).scores
        if self.thresholds:
            strengths = self.thresholds.probabilities(self.thresholds.inverse_temperature * scores).max(
                axis=1
            )
        else:
            strengths = np.diff(np.sort(scores)[:, -2:]).ravel() / max(np.ptp(scores), 1e-12)
        edges = np.searchsorted(groups, np.arange(len(scores) + 1))
        stretches = [
            Stretch(
                start=pieces[first].start,
                end=pieces[stop - 1].end,
                label=self.authors[best],
                strength=strength,
            )
            for (first, stop), best, strength in zip(
                pairwise(edges), scores.argmax(axis=1), strengths, strict=True
            )
        ]
        size = BLOCK_WORDS * round(len(pieces) / len(stretches))
        note = f"Passages of about {size:,} words; a paler one is a closer call. They err more often than the whole."
        return Shading(
            title="Whom each passage points to",
            document=pieces[0].document.id,
            stretches=stretches,
            note=note,
        )
