"""The words that mark one group of texts against another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.sampling import SamplingOptions
from stylolib.features.selection import SelectionOptions, TermFilter
from stylolib.features.sets import FeatureSet
from stylolib.methods.exploring.zeta import Form, Zeta
from stylolib.questions.base import Experiment, Study
from stylolib.questions.groups import members, others
from stylolib.reports.charts import bars, plane, text_map
from stylolib.reports.charts.key import Key
from stylolib.reports.schema import Block, Cell, Chart, Paragraph, Report, Section, Table
from stylolib.text.counts import Counts, Floats, Indices
from stylolib.text.documents import Document
from stylolib.text.samples import Samples
from stylolib.validation.splitting import deal
from stylolib.wording import counted, listed

USUAL_SEGMENT, SHORTEST_SEGMENT = 3000, 50
BARS, ROWS = 20, 500
FOLDS, INNER_FOLDS = 10, 3
# A segment's side: in the first group, in the second, or in neither and only placed.
FIRST, SECOND, PLACED = range(3)


@dataclass(frozen=True)
class Sides:
    names: list[str]
    of: dict[Document, int]


class Contrast(SelectionOptions, Experiment):
    """Finds the words that one group keeps using and another avoids (Zeta), and places questioned texts by them."""

    name: ClassVar[str] = "contrast"
    question: ClassVar[str] = "What sets these groups apart?"

    group: str = Field(
        "",
        max_length=500,
        title="Group",
        description="An author, or a value of a field. If empty, the author with most text.",
        json_schema_extra={"choices": "groups"},
    )
    against: str = Field(
        "",
        max_length=500,
        title="Against",
        description="If empty, all the other known texts.",
        json_schema_extra={"choices": "groups"},
    )
    zeta: Form = Field(
        "craig",
        title="Zeta",
        description="Craig's is the difference in the shares of segments with a word; Eder's divides it by their sum.",
    )
    segment: int = Field(
        0,
        ge=0,
        le=10**6,
        title="Segment size",
        description="Words in each segment; 0 takes 3,000, or less if the texts are short.",
    )
    threshold: float = Field(
        0.1, ge=0, lt=1, title="Threshold", description="How far from zero a marker's Zeta must lie."
    )

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return self.terms().layer == "tagged"

    def check(self, study: Study) -> None:
        self._segment_size(self._sides(study))

    def report(self, study: Study) -> Report:
        study.progress(0, "Cutting the texts into segments")
        sides = self._sides(study)
        size = self._segment_size(sides)
        long_enough = [document for document in sides.of if document.word_count >= size]
        segments = SamplingOptions(sampling="consecutive", sample_size=size).sampled(long_enough)
        side = np.array([sides.of[segment.document] for segment in segments])
        zeta = self._markers(segments, side, np.flatnonzero(side != PLACED))
        counts = segments.counts(self.terms())
        study.progress(0.5, "Testing the markers on held-out works")
        right, tested = self._held_out(segments, side)
        lists = [
            {counts.terms[n]: float(zeta.scores[n]) for n in own} for own in (zeta.preferred, zeta.avoided)
        ]
        plot: list[Block] = [_plot(segments, side, zeta.place(counts), sides.names, size)]
        if short := [document.title for document in sides.of if document.word_count < size]:
            plot.append(
                Paragraph(text=f"Left out, being shorter than a segment: {listed(short)}.", caution=True)
            )
        tables: list[Block] = [
            _table(name, columns, zeta, counts, sides.names)
            for name, columns in zip(sides.names, (zeta.preferred, zeta.avoided), strict=True)
        ]
        return Report(
            answer=[*map(_sentence, sides.names, lists, strict=True), _trust(sides.names, right, tested)],
            sections=[
                Section(title="The markers", blocks=[self._bars(lists, sides.names), *plot]),
                Section(title="The markers in full", blocks=tables, folded=True),
            ],
            data={
                "groups": sides.names,
                "segment": size,
                "preferred": lists[0],
                "avoided": lists[1],
                "validation": {"correct": sum(right), "total": sum(tested)},
            },
            holds="words",
            data_holds=dict.fromkeys(("groups", "segment", "validation"), "figures"),
        )

    def _sides(self, study: Study) -> Sides:
        group = self.group
        if not group:
            words: Counter[str] = Counter()
            taken = members(study.documents, self.against) if self.against else []
            for document in set(study.known).difference(taken):
                words[document.author or ""] += document.word_count
            if not words:
                raise Refusal("No text has an author to contrast: choose a group, such as genre=novel.")
            group = max(sorted(words), key=words.__getitem__)
        first = dict.fromkeys(members(study.documents, group), FIRST)
        if self.against:
            rest, against = members(study.documents, self.against), self.against
        else:
            rest, against = others(study.documents, group)
        if both := [document.title for document in rest if document in first]:
            raise Refusal(f"The two groups share {listed(both)}: choose groups with no text in common.")
        if not rest:
            raise Refusal(
                f"There is no other text to set against {group}: add some, or choose another group."
            )
        sides = dict.fromkeys(study.questioned, PLACED) | first | dict.fromkeys(rest, SECOND)
        return Sides(
            [group, against], {document: sides[document] for document in study.documents if document in sides}
        )

    def _segment_size(self, sides: Sides) -> int:
        """Segments must be equal, since a longer one contains more of every word."""
        lengths = [
            [text.word_count for text, own in sides.of.items() if own == side] for side in (FIRST, SECOND)
        ]
        suited = min(
            USUAL_SEGMENT, *(min(np.quantile(own, 0.1, method="lower"), sum(own) // 10) for own in lengths)
        )
        size = max(self.segment or int(suited) // SHORTEST_SEGMENT * SHORTEST_SEGMENT, SHORTEST_SEGMENT)
        for name, own in zip(sides.names, lengths, strict=True):
            if max(own) < size:
                raise Refusal(
                    f"No text of {name} fills a segment of {size:,} words: choose shorter segments."
                )
        return size

    def _markers(self, segments: Samples, side: Indices, rows: Indices) -> Zeta:
        training = segments.take(rows)
        counts = training.counts(self.terms())
        allowed = np.ones(len(counts.terms), bool)
        if self.min_texts > 1 or self.selection() != TermFilter():
            terms = FeatureSet(self.terms(), min_samples=self.min_texts, selection=self.selection())
            kept = [counts.vocabulary.index[term] for term in terms.choose(training)]
            allowed = np.isin(np.arange(len(allowed)), kept)
        first, second = (counts[np.flatnonzero(side[rows] == own)] for own in (FIRST, SECOND))
        return Zeta.of(first, second, allowed, form=self.zeta, threshold=self.threshold)

    def _held_out(self, segments: Samples, side: Indices) -> tuple[list[int], list[int]]:
        """Each group's segments placed rightly, and tested. Markers are chosen without the work under test."""
        rows, answers = np.flatnonzero(side != PLACED), np.full(len(side), PLACED)
        for fold in deal(side[rows], segments.works[rows], most=FOLDS, seed=self.seed):
            training, test = rows[fold.training], rows[fold.test]
            leaning = self._leaning(segments, side, training, test)
            answers[test] = np.where(leaning > self._middle(segments, side, training), FIRST, SECOND)
        tested = [answers[(side == own) & (answers != PLACED)] == own for own in (FIRST, SECOND)]
        return [int(right.sum()) for right in tested], list(map(len, tested))

    def _middle(self, segments: Samples, side: Indices, rows: Indices) -> float:
        """Halfway between the groups, as segments lean that had no say in the markers.

        Segments lean far towards their own markers, and a small group's furthest, so it would lose every new text.
        """
        sides, units = side[rows], 2 * segments.works[rows]
        for own in (FIRST, SECOND):
            if len(np.unique(units[(places := np.flatnonzero(sides == own))])) == 1:
                units[places[: len(places) // 2]] += 1  # the halves of a group's only work
        leaning = np.full(len(rows), np.nan)
        for fold in deal(sides, units, most=INNER_FOLDS, seed=self.seed):
            leaning[fold.test] = self._leaning(segments, side, rows[fold.training], rows[fold.test])
        # A group of one segment has none to hold out.
        if (lone := np.isnan(leaning)).any():
            leaning[lone] = self._leaning(segments, side, rows, rows[lone])
        return float(np.mean([leaning[sides == own].mean() for own in (FIRST, SECOND)]))

    def _leaning(self, segments: Samples, side: Indices, training: Indices, tested: Indices) -> Floats:
        places = self._markers(segments, side, training).place(segments.counts(self.terms())[tested])
        return places @ np.array([1, -1])

    def _bars(self, lists: list[dict[str, float]], names: list[str]) -> Block:
        if not any(lists):
            return Paragraph(text="No term passes the threshold.")
        return bars.markers(
            {term: score for own in lists for term, score in list(own.items())[:BARS]},
            names,
            title="The strongest markers",
            axis=f"{self.zeta.title()}'s Zeta",
            note="Zeta asks in how many segments a word occurs, not how often. Names and topics show up too.",
        )


def _sentence(name: str, markers: dict[str, float]) -> str:
    if not markers:
        return f"No term marks {name}."
    return f"The strongest markers of {name} are {listed([f'“{term}”' for term in list(markers)[:5]])}."


def _trust(names: list[str], right: list[int], tested: list[int]) -> str:
    parts = [
        f"{hits:,} of {counted(total, 'segment')} of {name}"
        for name, hits, total in zip(names, right, tested, strict=True)
        if total
    ]
    if not parts:
        return (
            "The markers could not be tested: that takes two works in a group, so that one can be held out."
        )
    return f"With whole works held out, the markers recognised {listed(parts)}."


def _plot(segments: Samples, side: Indices, points: Floats, names: list[str], size: int) -> Chart:
    rows = text_map.drawable(list(segments))
    key = Key(segments.take(rows), [[*names, None][own] for own in side[rows]], title="Group")
    spec = plane.spec(
        [key.datum(row) for row in range(len(rows))],
        points[rows],
        marks=key.marks(),
        axes=[f"Share of its distinct terms that mark {name}" for name in names],
        number_format="~%",
    )
    note = (
        f"Each point is a segment of {size:,} words. The groups look further apart than new texts will, since the "
        f"markers were chosen to part them; questioned texts had no say.{text_map.left_out(len(segments))}"
    )
    return Chart(title="Segments by their markers", spec=spec, note=note, holds="figures")


def _table(name: str, columns: Indices, zeta: Zeta, counts: Counts, names: list[str]) -> Table:
    shares = [f"Segments of {group}" for group in names]
    rows: list[list[Cell]] = [
        [counts.terms[n], float(zeta.scores[n]), *zeta.shares[:, n].tolist()] for n in columns[:ROWS]
    ]
    return Table(
        title=f"Markers of {name}",
        columns=["Term", "Zeta", *shares],
        rows=rows,
        formats=dict.fromkeys(shares, ".0%"),
        note=f"The strongest {ROWS} of {len(columns):,}." if len(columns) > ROWS else "",
        holds="words",
    )
