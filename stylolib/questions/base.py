"""What every job type provides: options, a quick check, and its report."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from pydantic import Field, SerializeAsAny

from stylolib.cautions import caution, collecting
from stylolib.editions.options import SpellingOptions
from stylolib.editions.respelling import Respelling
from stylolib.editions.segmenting import segmented_alike
from stylolib.errors import Refusal
from stylolib.methods.base import Method
from stylolib.progress import Progress, between, silently
from stylolib.questions.limits import LimitOptions
from stylolib.questions.spelling import spelling_sections
from stylolib.questions.titles import titled
from stylolib.reading.metadata.joint import JOINT
from stylolib.reports.schema import Block, Paragraph, Report, Section
from stylolib.text.documents import Document, authors_of
from stylolib.wording import listed


@dataclass(frozen=True)
class Study:
    """A job's texts. `progress` takes the share done and the step; it raises if the job is cancelled."""

    documents: Sequence[Document]
    progress: Progress = silently

    @property
    def known(self) -> list[Document]:
        return [document for document in self.documents if document.author is not None]

    @property
    def questioned(self) -> list[Document]:
        return [document for document in self.documents if document.author is None]

    def between(self, start: float, end: float) -> Progress:
        return between(self.progress, start, end)

    def require_authors(self, least: int = 2) -> None:
        authors = authors_of(self.documents)
        if len(authors) < least:
            found = f"only {', '.join(authors)}" if authors else "none"
            raise Refusal(f"This needs known texts by at least {least} authors, and the texts have {found}.")

    def require_questioned(self) -> None:
        if not self.questioned:
            raise Refusal("There is no questioned text to attribute: mark at least one text as questioned.")


class Experiment(LimitOptions, SpellingOptions):
    """A job type's options. The class's docstring is its description, for users."""

    name: ClassVar[str]
    question: ClassVar[str]
    # For a replication: the subfolders that it reads, each as a corpus. If empty, the folder is the corpus.
    folders: ClassVar[tuple[str, ...]] = ()
    # Whether even a questioned text that has no words gets a result.
    answers_each_text: ClassVar[bool] = False

    seed: int = Field(
        0,
        ge=0,
        lt=2**31,
        title="Random seed",
        description="The same seed gives the same shuffles and results.",
    )

    @property
    def heading(self) -> str:
        return self.question

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        """Whether the run must wait for the tagger. It is refused if a text cannot be tagged."""
        return False

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return documents if self.needs_tags(documents) else []

    def check(self, study: Study) -> None:
        """Raise `Refusal` if the job is impossible. It runs before queueing, so it reads only labels."""

    def run(self, study: Study) -> Report:
        respelling = Respelling(self)
        with collecting() as cautions:
            study = replace(study, documents=segmented_alike(titled(self._with_words(study))))
            words = sum(text.word_count for text in study.documents)
            study = self._limited(study) if self.limit else study
            _note_joint_works(study)
            study = replace(study, documents=respelling.documents(study.documents))
            report = self.report(study)
        if self.limit:
            left = sum(text.word_count for text in study.documents)
            note = f"The question was limited to {self.limit}, which leaves {left:,} of the texts' {words:,} words."
            report.answer.append(f"{note} {report.answer.pop()}" if report.answer[1:] else note)
        report.sections += spelling_sections(respelling, study.documents)
        if respelling.uses_regular_forms and (
            regular := sum(text.is_regularised for text in study.documents)
        ):
            report.data["regularised_texts"] = regular
        if cautions:
            blocks: list[Block] = [Paragraph(text=text, caution=True) for text in cautions]
            report.sections.insert(0, Section(title="Take care", blocks=blocks))
            report.data["cautions"] = [*report.data.get("cautions", []), *cautions]
        return report

    def _with_words(self, study: Study) -> Sequence[Document]:
        """A message may be only an emoji or a forward."""
        empty = {
            text: None
            for text in study.documents
            if not text.word_count and not (self.answers_each_text and text.author is None)
        }
        if not empty:
            return study.documents
        caution(f"Left out, having no words: {listed([text.title for text in empty])}.")
        kept = [text for text in study.documents if text not in empty]
        self.check(Study(kept))
        return kept

    def _limited(self, study: Study) -> Study:
        study = replace(study, documents=self.limited(study.documents))
        try:
            self.check(study)
        except Refusal as refusal:
            raise Refusal(f"Too few of the texts have enough of {self.limit}. {refusal}") from refusal
        return study

    @abstractmethod
    def report(self, study: Study) -> Report: ...


def _note_joint_works(study: Study) -> None:
    if works := list(dict.fromkeys(text.work for text in study.questioned if JOINT in text.fields)):
        caution(
            f"By several authors, and so taken as questioned: {listed(works)}. One name for such a work can only say "
            "whose hand prevails in it."
        )


class MethodExperiment(Experiment):
    """A job type that applies one attribution method."""

    method: SerializeAsAny[Method]

    @property
    def heading(self) -> str:
        return f"{self.question} ({self.method.title})"

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return self.method.to_tag(documents)

    def run(self, study: Study) -> Report:
        return Experiment.run(
            self.model_copy(update={"method": self.method.settled_on(study.documents)}), study
        )
