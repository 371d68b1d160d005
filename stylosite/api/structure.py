"""A text's structure, and splitting it into parts."""

from typing import Annotated, Any

from ninja import Router, Schema, Status
from pydantic import Field

from corpora.curating import splitting
from corpora.curating.structure import structure_of
from corpora.models import Text
from projects.access import Request, require
from stylolib.reading.splitting import MOST_PARTS, Into
from stylosite.api.common import Input, answers
from stylosite.api.corpora import TextOut, get_text

router = Router(tags=["Corpora"])


class Division(Schema):
    name: str
    title: str
    start: int
    end: int


class StructureOut(Schema):
    divisions: dict[str, list[Division]] = Field(
        description="By kind, such as scenes. The finest come first."
    )
    speakers: dict[str, list[tuple[int, int]]]
    verse_lines: list[tuple[int, int]]


class SplitIn(Input):
    into: Into = Field("parts", description="The default takes the finest divisions; marks takes only `at`.")
    at: list[Annotated[int, Field(ge=0)]] = Field(
        [], max_length=MOST_PARTS, description="Characters of the content at which further parts begin."
    )


@router.get("/texts/{int:pk}/structure", response=answers(StructureOut))
def read_structure(request: Request, pk: int) -> dict[str, Any]:
    """Places count the characters of the text's content."""
    text = get_text(request, pk)
    require(text.corpus.can_read(request.user))
    structure = structure_of(text.version_id)
    return {
        "divisions": {
            f"{kind}s": [own._asdict() for own in structure.parts(kind)] for kind in structure.kinds
        },
        "speakers": {name: [span[:2] for span in own] for name, own in structure.speakers.items()},
        "verse_lines": [line[:2] for line in structure.lines],
    }


@router.post("/texts/{int:pk}/split", response=answers(list[TextOut], 201))
def split_text(request: Request, pk: int, body: SplitIn) -> Status:
    """The parts take the text's place, and stay one work."""
    text = get_text(request, pk, to_edit=True)
    return Status(
        201, splitting.split(text=text, user=request.user, seen=text.version_id, **body.model_dump())
    )


@router.post("/texts/{int:pk}/undo-split", response=answers(TextOut))
def undo_split(request: Request, pk: int) -> Text:
    """Given any of its parts, bring back the text that was split."""
    return splitting.undo(part=get_text(request, pk, to_edit=True), user=request.user)
