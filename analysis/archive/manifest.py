"""The archive's table of contents. Released formats must stay readable, so this is apart from the models."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from analysis.court.case import Case
from analysis.court.records import RunRecord

FORMAT = 2
MANIFEST = "stylosite.json"

# A member of the folder `files`, named for the SHA-256 of its bytes.
Blob = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
# A position in one of the manifest's lists.
Place = Annotated[int, Field(ge=0)]
Name = Annotated[str, Field(min_length=1)]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Layer(Record):
    layer: Literal["words", "tagged", "uncut", "structure"]
    language: str
    tool: str
    data: Blob


class File(Record):
    name: Name
    data: Blob
    # The archive, mailbox or sheet that held it, and that file's SHA-256.
    received_name: str = ""
    received_digest: Annotated[str, Field(pattern=r"^(?:[0-9a-f]{64})?$")] = ""
    # For a message, the file that was split.
    container: File | None = None


class Seam(Record):
    at: Place
    gap: Place
    parts: list[tuple[str, str]]


class Version(Record):
    """`content` is None for a text that was purged, or that stayed behind."""

    content: Blob | None
    characters: Place
    word_count: Place
    is_running_text: bool = True
    corpus: Place | None = None
    file: File | None = None
    cuts: list[Seam] = []
    header: dict[str, str] = {}
    layers: list[Layer] = []


class Labels(Record):
    name: Name
    author: Name | None
    work: str
    language: str
    fields: dict[str, str]
    version: Place


class Comment(Record):
    signed: str
    body: str
    created: AwareDatetime


class Text(Labels):
    earlier_versions: list[Place]
    pooled_into: Name | None
    split_from: Name | None = None
    comments: list[Comment]


class Corpus(Record):
    name: Name
    description: str
    texts: list[Text]


class SavedSelection(Record):
    name: Name
    corpora: list[Place]
    criteria: dict[str, Any]


class RunText(Labels):
    corpus: str
    purged: bool = False
    analyse_only: bool = False


class Run(Record):
    name: Name
    kind: str
    spec: dict[str, Any]
    created: AwareDatetime
    signed: str = ""
    state: Literal["done", "failed", "cancelled"]
    error: str
    libraries: dict[str, str]
    result: Blob | None
    tags: list[str]
    pinned: bool
    case: Case | None = None
    texts: list[RunText]
    comments: list[Comment]


class Manifest(Record):
    format: int
    name: Name
    question: str
    versions: list[Version]
    corpora: list[Corpus]
    selections: list[SavedSelection]
    runs: list[Run]
    past_runs: list[RunRecord] = []
