"""Ask whether one author wrote each questioned text, and weigh the answer on the known works."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.editions.levelling import TOO_LITTLE_LEFT, Levelling
from stylolib.editions.options import EditionOptions
from stylolib.errors import Refusal
from stylolib.methods.verification import calibration
from stylolib.methods.verification.calibration import Assessment
from stylolib.methods.verification.evidence import evidence
from stylolib.methods.verification.imposters import Imposters
from stylolib.methods.verification.lambdag import LambdaG
from stylolib.methods.verification.masking import has_universal_tags
from stylolib.methods.verification.subjects import SubjectCheck
from stylolib.methods.verification.trials import Fit, Trial, run_trials, trial_length
from stylolib.questions.base import Experiment, Study
from stylolib.questions.findings import (
    Finding,
    assessment_data,
    assessment_section,
    findings_section,
    in_words,
)
from stylolib.questions.pitfalls import Pitfalls
from stylolib.reports.schema import Report
from stylolib.text.documents import Document, authors_of
from stylolib.text.works import Works
from stylolib.wording import listed

FEWEST_WORDS = 50
STYLE_ALONE = "This weighs the style alone, against writers like the other known authors."
MOST_SHADED = 12
USELESS_CLLR = 0.95
TOO_SMALL = (
    f"There is no likelihood ratio, because this corpus is too small to calibrate one: that takes at least "
    f"{calibration.FEWEST_AUTHORS} authors with two works or more, and {calibration.FEWEST_WORKS} such works in all. "
    "The raw scores alone do not show who wrote a text."
)


class Verify(EditionOptions, Experiment):
    """Weighs one author against writers at large, for whom the other known authors stand, as a likelihood ratio."""

    name: ClassVar[str] = "verify"
    question: ClassVar[str] = "Did this author write it?"

    candidate: str = Field(
        "",
        title="Candidate",
        description="The author to test. Leave it empty to test each known author in turn.",
        json_schema_extra={"choices": "authors"},
    )
    verifier: Literal["both", "lambdag", "imposters"] = Field(
        "both",
        title="Verifier",
        description="LambdaG compares grammar, General Imposters compares word frequencies; together they err least.",
    )

    @property
    def verifiers(self) -> list[str]:
        return ["lambdag", "imposters"] if self.verifier == "both" else [self.verifier]

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return bool(self.to_tag(documents))

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        usable = self._usable(documents)
        return usable if "lambdag" in self.verifiers and all(text.taggable for text in usable) else []

    def check(self, study: Study) -> None:
        study.require_authors()
        study.require_questioned()
        authors = authors_of(study.documents)
        if self.candidate and self.candidate not in authors:
            raise Refusal(
                f"No known text is by “{self.candidate}”: choose a candidate from {listed(authors)}."
            )
        usable = self._usable(study.documents)
        authors = authors_of(usable)
        if len(authors) < 2 or self.candidate not in ["", *authors]:
            raise Refusal(
                f"Verification needs known texts of {FEWEST_WORDS} words or more, in one language, by the "
                "candidate and at least one other author: add some, or pool short texts."
            )
        if all(text.author for text in usable):
            raise Refusal(
                f"No questioned text has {FEWEST_WORDS} words or more in the known texts' language."
            )

    def report(self, study: Study) -> Report:
        study.progress(0, "Preparing the trials")
        usable, pitfalls = Study(self._usable(study.documents)), Pitfalls(study)
        known = usable.known
        levelling = pitfalls.levelling = Levelling(known, self)
        tagged = self.needs_tags(study.documents) and not levelling.pervasive
        tagged = tagged and all(map(has_universal_tags, usable.documents))
        candidates = [self.candidate] if self.candidate else authors_of(known)
        lengths = {text: trial_length(text.word_count, known) for text in usable.questioned}
        enough = calibration.enough(list(Works(known).testable.values()))
        fits: dict[str, Fit] = {
            "lambdag": partial(LambdaG, levelling=levelling, tagged=tagged),
            "imposters": partial(Imposters, levelling=levelling),
        }
        outcome = run_trials(
            known,
            usable.questioned,
            candidates,
            [fits[name] for name in self.verifiers],
            lengths=sorted(set(lengths.values())) if enough else [],
            seed=self.seed,
            progress=study.between(0.05, 0.85),
        )
        study.progress(0.85, "Calibrating")
        assessed = {length: calibration.assess(trials) for length, trials in sorted(outcome.trials.items())}
        assessments = {length: assessment for length, assessment in assessed.items() if assessment}

        subjects = SubjectCheck(known, usable.questioned, levelling)
        findings: dict[Document, list[Finding]] = {}
        for text in study.questioned:
            if text not in lengths:
                doubt = f"“{text.title}” was not tested: it has under {FEWEST_WORDS} words, or is in another language."
                findings[text] = [Finding(text, candidate, {}, doubt=doubt) for candidate in candidates]
                continue
            assessment = assessments.get(lengths[text])
            pitfall = pitfalls.doubt(text)
            doubt = pitfall.text if pitfall else _doubt(assessment, lengths[text], levelling)
            own = [
                self._finding(text, each, outcome.scores[text, each], assessment, doubt)
                for each in candidates
            ]
            own = [
                _unless_confounded(each, pitfalls, subjects, outcome.trials.get(lengths[text], []))
                for each in own
            ]
            own = [
                replace(
                    each,
                    reference=[author for author in authors_of(known) if author != each.candidate],
                    calibration=lengths[text] if assessment else None,
                )
                for each in own
            ]
            findings[text] = sorted(own, key=lambda finding: finding.rank, reverse=True)

        sections = [findings_section(findings, self.verifiers), *pitfalls.sections()]
        if assessments:
            sections.append(assessment_section(assessments))
        if "lambdag" in self.verifiers:
            study.progress(0.9, "Gathering the evidence")
            shaded = {text: findings[text][0].candidate for text in islice(lengths, MOST_SHADED)}
            sections += evidence(known, shaded, levelling, tagged=tagged, seed=self.seed)
        return Report(
            answer=[*in_words(findings), " ".join([*_left_out(study, usable), STYLE_ALONE])],
            sections=sections,
            data={
                "results": [finding.data() for own in findings.values() for finding in own],
                "calibration": [assessment_data(*each) for each in assessments.items()],
                "cautions": pitfalls.cautions,
            },
            holds="figures",
        )

    def _usable(self, documents: Sequence[Document]) -> list[Document]:
        """Writers in another language would make any text in the candidate's look like the candidate's."""
        long = [text for text in documents if text.word_count >= FEWEST_WORDS]
        languages = Counter(
            text.language for text in long if text.author and self.candidate in ("", text.author)
        )
        main = max(sorted(languages), key=languages.__getitem__, default=None)
        return [text for text in long if text.language == main]

    def _finding(
        self, text: Document, candidate: str, rounds: list[NDArray], assessment: Assessment | None, doubt: str
    ) -> Finding:
        mean = np.mean(rounds, axis=0)
        scores = dict(zip(self.verifiers, mean.tolist(), strict=True))
        if doubt or assessment is None:
            return Finding(text, candidate, scores, doubt=doubt)
        scale = assessment.calibration
        log_ratio = scale.log_ratios(mean[None]).item()
        return Finding(text, candidate, scores, log_ratio, bounded=log_ratio in (scale.lowest, scale.highest))


def _doubt(assessment: Assessment | None, length: int, levelling: Levelling) -> str:
    if levelling.too_little_left:
        return TOO_LITTLE_LEFT
    if assessment is None:
        return TOO_SMALL
    if assessment.cllr >= USELESS_CLLR:
        return (
            f"There is no likelihood ratio for texts of about {length:,} words: on known passages of that "
            f"length, the ratios were hardly better than none (Cllr {assessment.cllr:.2f})."
        )
    return ""


def _unless_confounded(
    finding: Finding, pitfalls: Pitfalls, subjects: SubjectCheck, trials: list[Trial]
) -> Finding:
    """What a text shares with the candidate alone can only flatter, so support for another writer stands."""
    if not finding.supports:
        return finding
    shared = pitfalls.confounded(finding.text, finding.candidate)
    doubt = (
        shared.text
        if shared
        else subjects.doubt(finding.text, finding.candidate, finding.scores.get("lambdag"), trials)
    )
    return replace(finding, log_ratio=None, bounded=False, doubt=doubt) if doubt else finding


def _left_out(study: Study, usable: Study) -> list[str]:
    used = set(usable.known)
    unused = [text.title for text in study.known if text not in used]
    return [f"Left out, as too short or in another language: {listed(unused)}."] if unused else []
