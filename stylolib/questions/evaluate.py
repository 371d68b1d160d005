"""Cross-validate a method on the known texts."""

from typing import ClassVar

from pydantic import Field

from stylolib.errors import Refusal
from stylolib.questions.base import MethodExperiment, Study
from stylolib.questions.groups import ByField
from stylolib.reports.schema import Report, Section
from stylolib.text.documents import authors_of
from stylolib.text.works import Works
from stylolib.validation import reporting
from stylolib.validation.cross_validation import validate
from stylolib.validation.splitting import UNITS, ProtocolField


class Evaluate(ByField, MethodExperiment):
    """Hides the author of each known text in turn, and counts how often a method finds it."""

    name: ClassVar[str] = "evaluate"
    question: ClassVar[str] = "How well does a method work here?"

    protocol: ProtocolField = "work-held-out"
    folds: int = Field(
        10, ge=2, le=100, title="Folds", description="How many folds the k-fold protocol makes."
    )
    passage: int = Field(
        0,
        ge=0,
        le=10**6,
        title="Passage length",
        description="Test on passages of this many words; 0 tests whole texts.",
    )
    shared_statistics: bool = Field(
        True,
        title="Savoy's shared statistics",
        description="In leave-one-out only: take the word list and its statistics from all texts, as he does.",
    )

    def check(self, study: Study) -> None:
        study = self.classified(study)
        study.require_authors()
        no_second = {
            "work-held-out": not Works(study.known, copies=False).testable,
            "leave-one-out": len(study.known) == len(authors_of(study.known)),
        }
        if no_second.get(self.protocol):
            raise self._nothing_to_hold_out()

    def report(self, study: Study) -> Report:
        study = self.classified(study)
        validation = validate(
            self.method,
            self.method.cut(study.known),
            self.protocol,
            k=self.folds,
            passage=self.passage,
            shared_statistics=self.shared_statistics,
            seed=self.seed,
            progress=study.progress,
        )
        if validation is None:
            raise self._nothing_to_hold_out()
        return Report(
            answer=[reporting.in_words(validation, self.method.title)],
            sections=[
                Section(title="The test", blocks=reporting.details(validation)),
                reporting.tables(validation),
            ],
            data={"method": self.method.name, **validation.summary()},
            holds="figures",
        )

    def _nothing_to_hold_out(self) -> Refusal:
        return Refusal(
            f"Every author has only one {UNITS[self.protocol]}, so the {self.protocol} protocol has nothing to "
            "test: add a second for at least one author, or choose another protocol."
        )
