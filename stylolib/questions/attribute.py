"""Attribute the questioned texts, and show how far the answer can be trusted."""

from collections.abc import Sequence
from statistics import median
from typing import ClassVar

import numpy as np

from stylolib.editions.levelling import Levelling
from stylolib.errors import Refusal
from stylolib.methods.answers import Answer
from stylolib.methods.base import Attributor
from stylolib.questions.answers import (
    MOST_TOLD_SINGLY,
    VERDICTS,
    Answers,
    ClosedSet,
    doubts,
    headline,
    lines_section,
    remedies,
    result,
)
from stylolib.questions.base import MethodExperiment, Study
from stylolib.questions.groups import ByField
from stylolib.questions.only_text import OnlyText
from stylolib.questions.overview import overview
from stylolib.questions.pitfalls import Pitfalls
from stylolib.questions.together import Together
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Report, Section, Table
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples
from stylolib.validation import reporting
from stylolib.validation.cross_validation import Validation, validate

MOST_CANDIDATES_SHOWN = 20
PASSAGES_TESTED = 600
DEFINITIONS = {
    "Somebody else?": "“Somebody else?” says whether an author who is no candidate could have written it.",
    "Probability": "The probability is that of being the author, if one of the candidates is.",
    "Score": "A score is the likeness to that candidate rather than to the others; more is nearer.",
    "Distance": "A distance is the difference from that candidate's style; less is nearer.",
    "Lead": "The lead is the gap between the best candidate and the runner-up.",
}


class Attribute(OnlyText, Together, ClosedSet, ByField, MethodExperiment):
    """Compares each questioned text with the known authors, and tests the method on the known texts."""

    name: ClassVar[str] = "attribute"
    question: ClassVar[str] = "Who wrote this?"

    def check(self, study: Study) -> None:
        study = self.narrowed(self.classified(Study(self.joined(study.documents))))
        study.require_authors()
        study.require_questioned()

    def report(self, study: Study) -> Report:
        study = self.narrowed(self.classified(study))
        study.progress(0, "Learning from the known texts")
        pitfalls = Pitfalls(study)
        known, questioned = self.method.cut(study.known), self.method.cut(study.questioned)
        estimator = self.method.estimator(seed=self.seed).fit_to_answer(known, known.authors)
        pitfalls.levelling, pitfalls.typing = estimator.levelling(), estimator.typing()
        study.progress(0.25, "Attributing the questioned texts")
        answers = {
            document: pitfalls.tempered(document, answer, closed_set=self.closed_set)
            for document, answer in zip(study.questioned, estimator.answers(questioned), strict=True)
        }
        pitfalls.add_cautions(answers.items())
        validation = self._validate(study, estimator, known, questioned)
        study.progress(0.9, "Gathering the evidence")
        reasons = [Paragraph(text=doubt) for doubt in doubts(answers)]
        why = [*overview(answers), *reasons, *remedies(answers)]
        sections = [
            *([Section(title="Why", blocks=why)] if why else []),
            Section(title="Candidates", blocks=self._candidates(answers)),
            *pitfalls.sections(),
            *estimator.explain(questioned, list(answers.values())),
            *lines_section(answers),
            *self._validation_sections(
                validation, has_picture=any(answer.fits for answer in answers.values())
            ),
            *self._details(answers, estimator, questioned),
        ]
        return Report(
            answer=[*headline(answers), *self._trust(answers, validation, pitfalls.levelling)],
            sections=sections,
            data={
                "method": self.method.name,
                "results": [result(document, answer) for document, answer in answers.items()],
                "validation": validation and validation.summary(),
                "cautions": pitfalls.cautions,
                **({"typing": pitfalls.typing.summary()} if pitfalls.typing else {}),
            },
            holds="figures",
        )

    def _validate(
        self, study: Study, estimator: Attributor, known: Samples, questioned: Samples
    ) -> Validation | None:
        """Accuracy on whole novels says little about a page, so test at the questioned texts' length."""
        length = max(round(median(sample.word_count for sample in questioned)), 1)
        if own_test := estimator.held_out(length):
            return Validation("work-held-out", estimator.classes_.tolist(), *own_test)
        shorter = 2 * length <= median(sample.word_count for sample in known)
        try:
            return validate(
                self.method,
                known,
                passage=length if shorter else 0,
                most_passages=max(PASSAGES_TESTED // len(known), 1),
                seed=self.seed,
                progress=study.between(0.4, 0.9),
            )
        except Refusal:
            # What remains after a work is held out can be too little to learn from.
            return None

    def _trust(
        self, answers: Answers, validation: Validation | None, levelling: Levelling | None
    ) -> list[str]:
        notes = self.assumption(list(answers.values()))
        if validation:
            notes.append(f"With whole works held out, {reporting.in_words(validation, 'the method')}")
            if levelling and levelling.pervasive:
                notes.append("The editions differ, and whatever levelling missed flatters that test.")
        return [" ".join(notes)] if notes else []

    def _candidates(self, answers: Answers) -> list[Block]:
        if len(answers) <= MOST_TOLD_SINGLY:
            return [self._ranking(document, answer) for document, answer in answers.items()]
        rows: list[dict[str, Cell]] = []
        for document, answer in answers.items():
            best, second = answer.ranking[:2]
            row: dict[str, Cell] = {"Text": Link.to(Sample.whole(document)), "Words": document.word_count}
            row["Best candidate"] = best
            if answer.verdict:
                row["Verdict"] = VERDICTS[answer.verdict]
                row["Why not attributed"] = answer.reason.label if answer.reason else None
                row["Somebody else?"] = answer.outsider
            rows.append(row | self._figures(answer, best) | {"Runner-up": second, "Lead": answer.lead})
        return [_table("The best candidate for each text", rows)]

    def _ranking(self, document: Document, answer: Answer) -> Table:
        rows: list[dict[str, Cell]] = [
            {"Rank": rank, "Candidate": author, **self._figures(answer, author)}
            for rank, author in enumerate(answer.ranking[:MOST_CANDIDATES_SHOWN], 1)
        ]
        return _table(f"Candidates for {document.title}", rows)

    def _figures(self, answer: Answer, author: str) -> dict[str, Cell]:
        score = answer.scores[author]
        figures: dict[str, Cell] = {"Distance": -score} if self.method.scores_distance else {"Score": score}
        return {"Probability": answer.probabilities[author], **figures} if answer.probabilities else figures

    def _validation_sections(self, validation: Validation | None, *, has_picture: bool) -> list[Section]:
        title = "How the method did on the known texts"
        if validation is None:
            text = (
                "The method could not be tested here: that takes enough text, and two works by at least one "
                "author, so that a whole work can be held out."
            )
            return [Section(title=title, blocks=[Paragraph(text=text, caution=True)])]
        summary = Paragraph(text=reporting.in_words(validation, self.method.title))
        return [
            Section(title=title, blocks=[summary, *reporting.details(validation)], folded=has_picture),
            reporting.tables(validation),
        ]

    def _details(self, answers: Answers, estimator: Attributor, questioned: Samples) -> list[Section]:
        sections = []
        if len(answers) > MOST_TOLD_SINGLY:
            rows: list[dict[str, Cell]] = [
                {"Text": document.title, "Rank": rank, "Candidate": author, **self._figures(answer, author)}
                for document, answer in answers.items()
                for rank, author in enumerate(answer.ranking[:5], 1)
            ]
            table = _table("The leading candidates for each text", rows)
            sections.append(Section(title="Ranked candidates", blocks=[table], folded=True))
        if len(questioned) > len(answers):
            rows = [
                {"Block": Link.to(sample), "From character": sample.start, "Points to": author}
                for sample, author in zip(questioned, estimator.predict(questioned).tolist(), strict=True)
            ]
            sections.append(
                Section(title="Block by block", blocks=[_table("Each block alone", rows)], folded=True)
            )
        return sections


def _table(title: str, rows: Sequence[dict[str, Cell]]) -> Table:
    columns = list(rows[int(np.argmax([len(row) for row in rows]))])
    cells = [[row.get(column) for column in columns] for row in rows]
    note = " ".join(DEFINITIONS[column] for column in columns if column in DEFINITIONS)
    formats = {"Probability": ".1%"}
    return Table(title=title, columns=columns, rows=cells, formats=formats, note=note, holds="figures")
