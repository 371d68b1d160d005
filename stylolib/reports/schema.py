"""What an experiment hands back: plain data, which the site and the command line each lay out."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

if TYPE_CHECKING:
    from stylolib.text.samples import Sample


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Link(Part):
    """Text that opens a passage of a document or, given `search`, that phrase's occurrences in it."""

    text: str
    document: int
    start: int = 0
    end: int = 0
    search: str = ""

    @classmethod
    def to(cls, sample: Sample) -> Self:
        start, end = (0, 0) if sample.is_whole else (sample.start, sample.end)
        return cls(text=sample.document.title, document=sample.document.id, start=start, end=end)


Cell = Link | int | float | str | None

# How much of the texts a part of a report holds. It decides what outlasts a purge, and what is shown to those who
# may analyse a text but not read it.
#   figures     names, labels and numbers, but no word of any text
#   words       also terms from any of the texts, each standing alone
#   quotations  a table in which each row quotes only the texts that it links to
#   phrases     runs of words, with how often any of the texts has them
#   anything    the default, so that a part which does not say is never given away
Holds = Literal["figures", "words", "quotations", "phrases", "anything"]


def without_links(note: str) -> str:
    """A note for a page that has no links, less each sentence that says what something “links to” or “opens”."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", note)
    return " ".join(own for own in sentences if not re.search(r"\b(links? to|opens)\b", own))


class Paragraph(Part):
    kind: Literal["paragraph"] = "paragraph"
    text: str
    caution: bool = False
    holds: Holds = "figures"


class Table(Part):
    """`formats` maps a column's heading to a format for its numbers, such as `.1%`."""

    kind: Literal["table"] = "table"
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    formats: dict[str, str] = {}
    note: str = ""
    holds: Holds = "anything"

    def numeric_columns(self) -> list[bool]:
        return [any(isinstance(row[n], int | float) for row in self.rows) for n in range(len(self.columns))]

    def plain_rows(self) -> list[list[int | float | str | None]]:
        return [[cell.text if isinstance(cell, Link) else cell for cell in row] for row in self.rows]

    def shown(self, cell: Cell, column: str) -> str:
        if isinstance(cell, Link):
            return cell.text
        if isinstance(cell, int | float):
            return format(cell, self.formats.get(column, "," if isinstance(cell, int) else ",.3f"))
        return "–" if cell is None else cell


class Chart(Part):
    """A Vega-Lite spec. Users' text belongs in its data values, never in a field name or an expression.

    A datum that stands for a passage has the keys `document`, `start` and `end`.
    """

    kind: Literal["chart"] = "chart"
    title: str
    spec: dict[str, Any]
    note: str = ""
    holds: Holds = "anything"


class Stretch(Part):
    start: int
    end: int
    label: str
    strength: float = Field(1.0, ge=0, le=1)


class Shading(Part):
    """A document's text, with stretches of it coloured by label. The text itself is not stored here."""

    kind: Literal["shading"] = "shading"
    title: str
    document: int
    stretches: list[Stretch]
    note: str = ""
    # Each label's place in the palette.
    hues: dict[str, int] = {}


FileName = Literal["table_with_frequencies.txt", "wordlist.txt", "distances.csv", "network.gexf", "tree.nwk"]
# The key of a report's data without which a file cannot be written.
FILE_SOURCES: dict[FileName, str] = {
    "distances.csv": "distances",
    "table_with_frequencies.txt": "frequencies",
    "wordlist.txt": "terms",
    "network.gexf": "network",
    "tree.nwk": "tree",
}


class Files(Part):
    """Files for other programs, each with a line of help. They are written from the report's `data`."""

    kind: Literal["files"] = "files"
    title: str
    files: dict[FileName, str]
    note: str = ""


Block = Annotated[Paragraph | Table | Chart | Shading | Files, Field(discriminator="kind")]


class Section(Part):
    """A `folded` section is detail: the page shows it on request and the command line leaves it out."""

    title: str
    blocks: list[Block]
    folded: bool = False


class Report(Part):
    """`answer` says the outcome in plain words, a sentence or two an item. Scripts read `data`.

    Of several items, the last says how far to trust the rest, and the page sets it smaller.
    `holds` speaks for the answer and for the data, except those of its keys that `data_holds` has.
    """

    answer: list[str]
    sections: list[Section] = []
    data: dict[str, Any] = {}
    holds: Holds = "anything"
    data_holds: dict[str, Holds] = {}

    def blocks[AnyBlock: Part](self, kind: type[AnyBlock]) -> list[AnyBlock]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, kind)]
