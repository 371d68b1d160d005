from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal, cast

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view
from ninja.pagination import paginate
from pydantic import Field

from corpora import services
from corpora.curating import labelling, removal
from corpora.intake.columns import change_columns
from corpora.intake.spooling import SpooledFile, SpoolingHandler
from corpora.intake.unpacking import receive_files
from corpora.models import Batch, Corpus, Text, Upload
from corpora.models.catalogue import TextQuerySet
from corpora.search.concordance import concordance
from corpora.search.frequencies import frequencies
from corpora.search.phrases import Phrase
from corpora.views.scope import get_corpus
from corpora.views.uploads import get_batch
from projects.access import Request, get_project, require
from projects.activity import record
from stylolib.reading.messages.columns import ROLES, parsed_choices
from stylosite.api.common import (
    IfMatch,
    Input,
    Name,
    Note,
    Paged,
    Progress,
    answers,
    change_answers,
    progress_of,
    require_match,
    set_etag,
)
from stylosite.api.waiting import Wait, waited_for

router = Router(tags=["Corpora"])
Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
Column = Literal["form", "lemma", "tag"]


class CorpusIn(Input):
    name: Name
    description: Note = ""


class CorpusOut(Schema):
    id: int
    name: str
    description: str
    analyse_only: bool
    created: datetime


class Refused(Schema):
    file: str
    cause: str


class FileNotice(Schema):
    file: str
    notice: str


class ColumnOut(Schema):
    file: str
    heading: str
    role: str | None = Field(description="Null for a column that became a field.")


class ColumnsIn(Input):
    file: str = Field(max_length=500)
    columns: dict[str, str] = Field(
        description=f"Headings by role: {', '.join(ROLES)}. “” gives a role to none."
    )


class UploadOut(Schema):
    id: int
    progress: Progress
    refused: list[Refused]
    notices: list[FileNotice] = Field(description="Chiefly the parts of imported files that were not read.")
    columns: list[ColumnOut] = Field(description="How the sheets of messages were understood.")

    @staticmethod
    def resolve_columns(batch: Batch) -> list[dict[str, Any]]:
        return [
            {"file": name, "heading": heading, "role": role or None}
            for name, columns in batch.tables().values_list("name", "columns")
            for heading, role, _ in columns
        ]

    @staticmethod
    def resolve_progress(batch: Batch) -> dict[str, Any]:
        return progress_of(batch.job)

    @staticmethod
    def resolve_refused(batch: Batch) -> list[dict[str, str]]:
        refused = batch.uploads.filter(outcome=Upload.Outcome.REFUSED).values_list("name", "problem")
        return [{"file": name, "cause": problem} for name, problem in refused]

    @staticmethod
    def resolve_notices(batch: Batch) -> list[dict[str, str]]:
        return [{"file": name, "notice": notice} for name, notice in batch.notices()]


class TextOut(Schema):
    id: int
    name: str
    author: str | None = Field(validation_alias="author_name", description="Null if the text is questioned.")
    authors: list[str] = Field(description="A text with several is a known text of none of them.")
    work: str = Field(validation_alias="work.title")
    language: str
    fields: dict[str, str]
    words: int = Field(validation_alias="version.word_count")
    is_part: bool = Field(description="Whether it was split from a text that undo-split can bring back.")

    @staticmethod
    def resolve_is_part(text: Text) -> bool:
        return text.whole_id is not None


class TextChange(Input):
    author: Name | None = Field(
        None, description="Null marks the text as questioned. Semicolons part several authors."
    )
    work: Name | None = None
    language: Language | None = None
    fields: dict[Name, Note] | None = Field(None, max_length=100)


class Content(Schema):
    text: str


class SelectionOut(Schema):
    id: int
    name: str
    criteria: dict[str, Any]


class Frequency(Schema):
    term: str
    occurrences: int
    per_cent: float
    texts: int


class Frequencies(Schema):
    count: int
    items: list[Frequency]


class Line(Schema):
    text: int
    before: str
    found: str
    after: str


class Lines(Schema):
    count: int
    items: list[Line]


def _spooled(view: Callable[..., Any]) -> Callable[..., Any]:
    def spooling(request: Request, **parameters: Any) -> Any:
        request.upload_handlers = [SpoolingHandler(request)]
        return view(request, **parameters)

    return spooling


def get_text(request: Request, pk: int, *, to_edit: bool = False) -> Text:
    text = get_object_or_404(Text.objects.for_user(request.user).with_labels(), pk=pk)
    require(not to_edit or text.corpus.can_edit(request.user))
    return text


def _editable(text: Text) -> list[Any]:
    return [text.author_name, text.work.title, text.language, text.fields]


def _readable_texts(request: Request, pk: int) -> TextQuerySet:
    corpus = get_corpus(request, pk)
    require(corpus.can_read(request.user))
    return Text.objects.filter(corpus=corpus)


@router.get("/projects/{int:pk}/corpora", response=answers(list[CorpusOut]))
@paginate(Paged)
def list_corpora(request: Request, pk: int) -> Any:
    """The project's own corpora, and those shared with it."""
    return Corpus.objects.for_project(get_project(request, pk))


@router.post("/projects/{int:pk}/corpora", response=answers(CorpusOut, 201))
def create_corpus(request: Request, pk: int, body: CorpusIn) -> Status:
    return Status(
        201, services.create_corpus(project=get_project(request, pk), user=request.user, **body.model_dump())
    )


@router.get("/projects/{int:pk}/selections", response=answers(list[SelectionOut]))
@paginate(Paged)
def list_selections(request: Request, pk: int) -> Any:
    return get_project(request, pk).selections.all()


@router.delete("/corpora/{int:pk}", response=answers(None, 204))
def delete_corpus(request: Request, pk: int, purge: bool = False) -> Status:
    """Finished runs keep their copy of the texts, unless they are purged."""
    removal.delete_corpus(corpus=get_corpus(request, pk, to_edit=True), user=request.user, purge=purge)
    return Status(204, None)


@router.post("/corpora/{int:pk}/uploads", response=answers(UploadOut, 202))
@decorate_view(_spooled)
def upload_files(
    request: Request,
    pk: int,
    files: File[list[UploadedFile]],
    questioned: bool = False,
    language: Language | None = None,
    column: Query[list[str] | None] = None,
) -> Status:
    """Texts or messages in any supported format, ZIP archives of them, and metadata sheets.

    Each `column`, such as `author=From`, gives a role to a column in the sheets of messages.
    """
    corpus = get_corpus(request, pk, to_edit=True)
    return Status(
        202,
        receive_files(
            corpus=corpus,
            user=request.user,
            uploads=cast(list[SpooledFile], files),
            questioned=questioned,
            language=language or "",
            columns=parsed_choices(column or []),
        ),
    )


@router.post("/uploads/{int:pk}/columns", response=answers(UploadOut, 202))
def choose_columns(request: Request, pk: int, body: ColumnsIn) -> Status:
    """Reads a sheet of messages again, as a new upload. Roles that are not given stay as they were."""
    batch = get_batch(request, pk)
    return Status(202, change_columns(batch=batch, name=body.file, choices=body.columns, user=request.user))


@router.get("/uploads/{int:pk}", response=answers(UploadOut))
def read_upload(request: Request, pk: int, wait: Wait = 0) -> Batch:
    batches = Batch.objects.filter(corpus__in=Corpus.objects.readable_by(request.user)).select_related("job")
    batch = get_object_or_404(batches.defer("rows"), pk=pk)
    return read_upload(request, pk) if waited_for(batch.job, wait) else batch


@router.get("/corpora/{int:pk}/texts", response=answers(list[TextOut]))
@paginate(Paged)
def list_texts(request: Request, pk: int) -> Any:
    return get_corpus(request, pk).texts.with_labels()


@router.get("/corpora/{int:pk}/frequencies", response=answers(Frequencies))
def list_frequencies(
    request: Request, pk: int, page: Query[Paged.Input], of: Column = "form"
) -> dict[str, Any]:
    found = frequencies(get_corpus(request, pk).texts.all(), of, slice(page.offset, page.offset + page.limit))
    return {"count": found.term_count, "items": [row._asdict() for row in found.rows]}


@router.get("/corpora/{int:pk}/concordance", response=answers(Lines))
def search(
    request: Request, pk: int, phrase: Name, page: Query[Paged.Input], of: Column = "form"
) -> dict[str, Any]:
    found = concordance(_readable_texts(request, pk), Phrase.parse(phrase, of))
    lines = found[page.offset : page.offset + page.limit]
    return {"count": len(found), "items": [{"text": entry.text, **line._asdict()} for entry, line in lines]}


@router.get("/texts/{int:pk}", response=answers(TextOut))
def read_text(request: Request, response: HttpResponse, pk: int) -> Text:
    text = get_text(request, pk)
    set_etag(response, _editable(text))
    return text


@router.patch("/texts/{int:pk}", response=change_answers(TextOut))
@transaction.atomic
def change_text(
    request: Request, response: HttpResponse, pk: int, body: TextChange, if_match: IfMatch = ""
) -> Text:
    """Only the values given are changed. An empty value removes a field."""
    labelling.lock(get_text(request, pk, to_edit=True).corpus)
    text = get_text(request, pk)
    require_match(if_match, _editable(text))
    which: dict[str, Any] = {"corpus": text.corpus, "texts": [text]}
    if "author" in body.model_fields_set:
        labelling.set_author(**which, author=body.author)
    if body.work:
        labelling.set_work(**which, title=body.work)
    if body.language:
        labelling.set_language(**which, language=body.language)
    for name, value in (body.fields or {}).items():
        labelling.set_field(**which, name=name, value=value)
    record(project=text.corpus.project, user=request.user, did="changed the labels of", what=text)
    return read_text(request, response, pk)


@router.get("/texts/{int:pk}/content", response=answers(Content))
def read_content(request: Request, pk: int) -> dict[str, str]:
    """The text as it is analysed."""
    text = get_text(request, pk)
    require(text.corpus.can_read(request.user))
    return {"text": text.version.content}


@router.delete("/texts/{int:pk}", response=answers(None, 204))
def delete_text(request: Request, pk: int, purge: bool = False) -> Status:
    text = get_text(request, pk, to_edit=True)
    removal.delete_texts(corpus=text.corpus, user=request.user, texts=[text], purge=purge)
    return Status(204, None)
