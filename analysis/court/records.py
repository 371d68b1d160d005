"""What a court's report tells of another run. It outlasts the run, so it holds no word of any text."""

from typing import Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict


class RunRecord(BaseModel):
    """Archives hold it, so it may only gain optional fields."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    name: str
    # Empty for a run that was deleted before records were kept, whose `asked` is the time of its deletion.
    kind: str = ""
    spec: dict[str, Any] = {}
    asked: AwareDatetime
    by: str = ""
    state: str = ""
    known_texts: int = 0
    known_authors: int = 0
    questioned: list[str] = []
    answer: str = ""
    # By the name of a questioned text, and then by author, the best first.
    outcomes: dict[str, dict[str, str]] = {}
    # Why the project does not have the run.
    fate: str = ""

    def with_fate(self, fate: str) -> Self:
        return self.model_copy(update={"fate": self.fate or fate})
