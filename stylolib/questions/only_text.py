"""Answering for one of the questioned texts, so that its evidence is shown however many there are."""

from dataclasses import replace

from pydantic import Field

from stylolib.errors import Refusal
from stylolib.questions.base import Experiment, Study
from stylolib.reading.intake import LONGEST_NAME


class OnlyText(Experiment):
    only_text: str = Field(
        "",
        max_length=LONGEST_NAME,
        title="Only this questioned text",
        description="Its file's name. Its answer stays the same, and its evidence is shown in full.",
    )

    def narrowed(self, study: Study) -> Study:
        if not self.only_text:
            return study
        if not (asked := [text for text in study.questioned if text.name == self.only_text]):
            raise Refusal(f"No questioned text is named “{self.only_text}”.")
        return replace(study, documents=[*study.known, *asked])
