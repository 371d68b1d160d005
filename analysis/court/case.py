"""What only the analyst knows of a case. It is kept with the run, and changes none of its numbers."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

# PostgreSQL cannot hold a null character.
Line = Annotated[str, Field(max_length=200, pattern=r"^[^\x00\n]*$")]
Passage = Annotated[str, Field(max_length=5000, pattern=r"^[^\x00]*$")]
# Without these, every page of the report is marked as a draft.
NEEDED = ("reference", "analyst", "background", "population")


class Case(BaseModel):
    """Archives hold it, so it may only gain fields."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, defer_build=True)

    reference: Line = Field("", title="Case reference", description="The court's, the client's or your own.")
    instructed_by: Line = Field("", title="Instructed by", description="The authority or party that asked.")
    instructions: Passage = Field("", title="Instructions", description="The question that was put to you.")
    background: Passage = Field(
        "",
        title="Background information",
        description="What you were told and took as given, such as how the known texts' authorship is established.",
    )
    custody: Passage = Field(
        "", title="Receipt of the items", description="When, how and from whom the files came to you."
    )
    population: Passage = Field(
        "",
        title="Relevant population",
        description="Who else could have written the texts, and why the reference writers can stand for them.",
    )
    analyst: Line = Field("", title="Analyst", description="Whoever will sign.")
    organisation: Line = Field("", title="Position and organisation")
    qualifications: Passage = Field("", title="Qualifications and experience")
    remarks: Passage = Field(
        "", title="Analyst's remarks", description="Your own discussion. It is printed under the conclusion."
    )
    declaration: Passage = Field(
        "", title="Declaration", description="Any wording that your jurisdiction requires above a signature."
    )

    def missing(self) -> list[str]:
        return [title_of(name) for name in NEEDED if not getattr(self, name)]

    def stated(self, *names: str) -> list[tuple[str, str]]:
        """The title and value of those of these fields, or of all, that are filled in."""
        return [
            (title_of(name), value) for name in names or Case.model_fields if (value := getattr(self, name))
        ]


def title_of(name: str) -> str:
    return Case.model_fields[name].title or name
