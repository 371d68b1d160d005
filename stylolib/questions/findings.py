"""A verification's findings, and how a report puts them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stylolib.methods.verification.calibration import Assessment, strength
from stylolib.reports.charts.tippett import tippett_chart
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Section, Table
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.wording import counted, listed

MOST_TOLD_SINGLY = 3
MOST_ROWS = 100
NEGLIGIBLE = 0.3  # a ratio within a factor of two of 1
TITLES = {"lambdag": "LambdaG", "imposters": "Imposters"}


@dataclass(frozen=True)
class Finding:
    """One text against one candidate. Without a ratio, `doubt` says why there is none."""

    text: Document
    candidate: str
    scores: dict[str, float]
    log_ratio: float | None = None
    bounded: bool = False
    doubt: str = ""
    reference: Sequence[str] = ()
    calibration: int | None = None  # the length of the trials behind the ratio

    @property
    def rank(self) -> tuple[float, ...]:
        """A ratio that was withheld from one candidate would have been in their favour."""
        return (NEGLIGIBLE if self.log_ratio is None else self.log_ratio, *self.scores.values())

    @property
    def supports(self) -> bool:
        return (self.log_ratio or 0) >= NEGLIGIBLE

    @property
    def support(self) -> str | None:
        if self.log_ratio is None:
            return None
        if abs(self.log_ratio) < NEGLIGIBLE:
            return "next to no support either way"
        return (
            f"{strength(self.log_ratio)} support for {self.candidate if self.supports else 'another writer'}"
        )

    def data(self) -> dict[str, Any]:
        return {
            "file": self.text.name,
            "candidate": self.candidate,
            "scores": self.scores,
            "likelihood_ratio": None if self.log_ratio is None else 10**self.log_ratio,
            "bounded": self.bounded,
            "support": self.support,
            "doubt": self.doubt or None,
            "reference": list(self.reference),
            "calibration": self.calibration,
        }


def in_words(findings: Mapping[Document, Sequence[Finding]]) -> list[str]:
    """Each text's findings come best first."""
    doubts = list(dict.fromkeys(own[0].doubt for own in findings.values() if own[0].doubt))[:MOST_TOLD_SINGLY]
    rated = [own for own in findings.values() if own[0].log_ratio is not None]
    if rated and len(rated) < len(findings):
        unrated = [text.title for text, own in findings.items() if own[0].log_ratio is None]
        doubts[0] = f"No ratio is given for {listed(unrated)}. {doubts[0]}"
    if len(rated) > MOST_TOLD_SINGLY:
        tally = Counter(map(_outcome, rated)).most_common()
        parts = [f"{number:,} {'gives' if number == 1 else 'give'} {outcome}" for outcome, number in tally]
        return [f"Of {counted(len(rated), 'questioned text')}, {listed(parts)}.", *doubts]
    return [*map(_sentence, rated), *doubts]


def _outcome(own: Sequence[Finding]) -> str:
    supported = sorted(finding.candidate for finding in own if finding.supports)
    if len(supported) > 1:
        return f"support for each of {listed(supported)}"
    return str(own[0].support) if supported or len(own) == 1 else "no support for any known author"


def _sentence(own: Sequence[Finding]) -> str:
    best = own[0]
    opening = f"The style of “{best.text.title}” gives {_outcome(own)}"
    supported = [f"{finding.candidate} (ratio {_ratio(finding)})" for finding in own if finding.supports]
    if len(supported) > 1:
        return (
            f"The style of “{best.text.title}” gives support for {listed(supported)}. Each is weighed against "
            "writers at large: to choose between them, run an attribution."
        )
    if best.log_ratio is None or abs(best.log_ratio) < NEGLIGIBLE or (len(own) > 1 and not best.supports):
        return f"{opening}." if len(own) > 1 else f"{opening} on whether {best.candidate} wrote it."
    writers = [best.candidate, "another writer like those in this corpus"]
    likelier, other = writers if best.supports else reversed(writers)
    bound = " That is the most that a corpus of this size can support." if best.bounded else ""
    return (
        f"{opening}: it is about {10 ** abs(best.log_ratio):.0f} times as probable if {likelier} wrote it "
        f"as if {other} did.{bound}"
    )


def findings_section(findings: Mapping[Document, Sequence[Finding]], verifiers: Sequence[str]) -> Section:
    shown = max(MOST_ROWS // len(findings), 3)
    rows: list[list[Cell]] = [
        [
            Link.to(Sample.whole(finding.text)),
            finding.candidate,
            _ratio(finding),
            finding.support or ("no ratio" if finding.doubt else None),
            *map(finding.scores.get, verifiers),
        ]
        for own in findings.values()
        for finding in own[:shown]
    ]
    notes = {
        "lambdag": "LambdaG's score is λG for a hundred tokens.",
        "imposters": "The Imposters score is the share of rounds that the candidate won.",
    }
    table = Table(
        title="Each text against its best candidates",
        columns=["Text", "Candidate", "Likelihood ratio", "In words", *map(TITLES.__getitem__, verifiers)],
        rows=rows,
        formats=dict.fromkeys(TITLES.values(), ".2f"),
        note=" ".join([*map(notes.__getitem__, verifiers), "A score is not a probability."]),
        holds="figures",
    )
    meaning = Paragraph(
        text="A likelihood ratio weighs the style alone. It is not the probability that the candidate wrote the "
        "text: multiply it by the odds that the rest of your evidence gives. It assumes that the other known "
        "authors are like the people who could have written the text, in genre and period."
    )
    return Section(title="Findings", blocks=[table, meaning])


def _ratio(finding: Finding) -> str | None:
    if finding.log_ratio is None:
        return None
    times = 10 ** abs(finding.log_ratio)
    figure = f"{'1/' if finding.log_ratio < 0 else ''}{times:.{1 if times < 9.95 else 0}f}"
    return f"{figure}, the bound" if finding.bounded else figure


def assessment_data(length: int, assessment: Assessment) -> dict[str, Any]:
    ratios, same = assessment.log_ratios, assessment.same
    return {
        "words": length,
        "works": assessment.works,
        "trials": len(same),
        "cllr": assessment.cllr,
        "auc": assessment.auc,
        "wrongly_for": float(np.mean(ratios[~same] >= NEGLIGIBLE)),
        "wrongly_against": float(np.mean(ratios[same] <= -NEGLIGIBLE)),
        "largest_ratio": 10**assessment.calibration.highest,
        "smallest_ratio": 10**assessment.calibration.lowest,
        "same_author": ratios[same].round(3).tolist(),
        "different_author": ratios[~same].round(3).tolist(),
    }


def assessment_section(assessments: Mapping[int, Assessment]) -> Section:
    columns = ["Words", "Works", "Trials", "Cllr", "AUC", "Wrongly for", "Wrongly against", "Largest ratio"]
    table = Table(
        title="Trials on held-out works",
        columns=columns,
        rows=[list(assessment_data(*each).values())[: len(columns)] for each in assessments.items()],
        formats={"Wrongly for": ".1%", "Wrongly against": ".1%", "Largest ratio": ".0f"},
        note="Cllr is 0 for perfect ratios and 1 for useless ones. “Wrongly for” is the share of other authors' "
        "passages that got a ratio of 2 or more, and “wrongly against” the share of the candidate's own that got "
        "1/2 or less. Each passage's ratio comes from a calibration that left its author out.",
        holds="figures",
    )
    longest = assessment_data(*max(assessments.items()))
    title = f"Ratios given to known passages of {longest['words']:,} words"
    blocks: list[Block] = [table, tippett_chart(title, longest["same_author"], longest["different_author"])]
    return Section(title="How the method did on the known texts", blocks=blocks)
