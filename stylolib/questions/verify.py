"""Ask whether one author wrote each questioned text, and weigh the answer on the known works."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from stylolib.editions.options import EditionOptions
from stylolib.errors import Refusal
from stylolib.methods.verification import verifiers
from stylolib.questions.base import Study
from stylolib.questions.only_text import OnlyText
from stylolib.questions.together import Together
from stylolib.questions.verification import sections, wording
from stylolib.questions.verification.claims import FEWEST_WORDS, Claims
from stylolib.questions.verification.inquiry import Inquiry
from stylolib.reports.schema import Report
from stylolib.text.documents import Document, authors_of
from stylolib.wording import listed

MOST_PAIRS = 100_000


class Verify(OnlyText, EditionOptions, Together):
    """Weighs one author against the other known writers of the same kind, as a likelihood ratio."""

    name: ClassVar[str] = "verify"
    question: ClassVar[str] = "Did this author write it?"

    candidate: str = Field(
        "",
        title="Candidate",
        description="The author to test. Without one, each text is tested against the author in its field “claimed” "
        "or, if it has none, against each known author in turn.",
        json_schema_extra={"choices": "authors"},
    )
    verifier: verifiers.Name = Field(
        "lines",
        title="Verifier",
        description="“Lines” weighs words, letters, grammar and punctuation together. LambdaG (grammar) and General "
        "Imposters (word frequencies) are published methods, which are slower; “both” joins those two.",
    )

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return bool(self.to_tag(documents))

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        if "lambdag" not in verifiers.CHOICES[self.verifier].scores:
            return []
        usable = Claims(self._asked(documents).documents, self.candidate).usable
        return usable if all(text.taggable for text in usable) else []

    def check(self, study: Study) -> None:
        study = self._asked(study.documents)
        study.require_authors()
        study.require_questioned()
        authors = authors_of(study.documents)
        if self.candidate and self.candidate not in authors:
            raise Refusal(
                f"No known text is by “{self.candidate}”: choose a candidate from {listed(authors)}."
            )
        claims = Claims(study.documents, self.candidate)
        if not any(self.candidate in ("", *own) for own in claims.writers.values()):
            raise Refusal(
                f"Verification needs {FEWEST_WORDS} known words or more, in one language, by the candidate and by "
                "at least one other author: add some texts."
            )
        if not any(map(claims.is_testable, study.questioned)):
            raise Refusal(
                f"No questioned text has {FEWEST_WORDS} words or more in the known texts' language."
            )
        if (pairs := sum(len(claims.candidates(text)) for text in study.questioned)) > MOST_PAIRS:
            raise Refusal(
                f"That would test {pairs:,} pairs of a text and an author, and the limit is {MOST_PAIRS:,}: choose "
                "a candidate, or name each text's supposed author in a field “claimed”."
            )

    def report(self, study: Study) -> Report:
        study = self.narrowed(study)
        for table in (text for text in study.documents if not text.is_running_text):
            table.text  # noqa: B018 (it refuses, with the reason)
        study.progress(0, "Choosing the reference writers")
        claims = Claims(study.documents, self.candidate)
        inquiry = Inquiry(study, claims, self, self.verifier, self.needs_tags(study.documents), self.seed)
        return Report(
            answer=[*wording.in_words(inquiry.findings), wording.caveat(inquiry)],
            sections=sections.of(inquiry, verifiers.CHOICES[self.verifier].scores),
            data={
                "results": [finding.data() for own in inquiry.findings.values() for finding in own],
                "calibration": [each.data() for each in inquiry.validations],
                "cautions": inquiry.pitfalls.cautions,
            },
            holds="figures",
        )

    def _asked(self, documents: Sequence[Document]) -> Study:
        return self.narrowed(Study(self.joined(documents)))
