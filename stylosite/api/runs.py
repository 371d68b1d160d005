from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from analysis import comments
from analysis.models import Comment, Run
from analysis.runs import actions
from analysis.runs.submitting import chosen_texts, submit
from analysis.views.large_results import in_turn
from analysis.views.runs import get_run
from corpora.models import Corpus
from projects.access import Request, get_project
from stylolib.errors import Refusal
from stylolib.questions.registry import EXPERIMENTS, METHODS
from stylolib.reports.matrices import Matrix, json_in_pieces
from stylolib.reports.schema import Shading, Table
from stylosite.api.common import (
    IfMatch,
    Input,
    Name,
    Paged,
    Progress,
    Words,
    answers,
    change_answers,
    progress_of,
    require_match,
    set_etag,
)
from stylosite.api.waiting import Wait, waited_for

router = Router(tags=["Runs"])


class Specs(Schema):
    job_types: dict[str, dict[str, Any]]
    methods: dict[str, dict[str, Any]]


class RunIn(Input):
    kind: Words = Field("attribute", json_schema_extra={"enum": list(EXPERIMENTS)})
    options: dict[str, Any] = Field({}, description="The job type's options and its method's: see /specs.")
    corpora: list[int] | None = Field(
        None, max_length=1000, description="By default, all of the project's own."
    )
    selections: list[int] = Field([], max_length=1000)
    name: Name | None = None


class RunChange(Input):
    name: Name | None = None
    tags: list[Words] | None = None
    pinned: bool | None = None


class RunInList(Schema):
    id: int
    name: str
    kind: str
    state: str = Field(validation_alias="job.state")
    summary: str = Field(validation_alias="headline")
    tags: list[str]
    pinned: bool
    created: datetime


class RunOut(RunInList):
    project: int = Field(validation_alias="project_id")
    spec: dict[str, Any]
    libraries: dict[str, str]
    progress: Progress

    @staticmethod
    def resolve_progress(run: Run) -> dict[str, Any]:
        return progress_of(run.job)


class TableOut(Schema):
    title: str
    columns: list[str]
    rows: list[list[int | float | str | None]]


class Result(Schema):
    answer: list[str]
    data: dict[str, Any] = Field(description="What the command line prints with --json.")
    tables: list[TableOut]
    report: dict[str, Any] | None = Field(None, description="With `whole`: every section, charts included.")
    shaded_texts: dict[str, str] = Field({}, description="With `whole`: the texts that the report shades.")


class CommentIn(Input):
    body: Words


class CommentOut(Schema):
    id: int
    signed: str
    body: str
    created: datetime


def _editable(run: Run) -> list[Any]:
    return [run.name, run.tags, run.pinned]


@router.get("/specs", response=answers(Specs))
def read_specs(request: Request) -> dict[str, Any]:
    """The JSON Schema of each job type's and each method's options."""
    job_types = {name: experiment.model_json_schema() for name, experiment in EXPERIMENTS.items()}
    for schema in job_types.values():
        if schema.pop("$defs", None):
            schema["properties"]["method"] = {"type": "string", "enum": list(METHODS)}
            del schema["required"], schema["additionalProperties"]
    return {
        "job_types": job_types,
        "methods": {name: spec.model_json_schema() for name, spec in METHODS.items()},
    }


@router.get("/projects/{int:pk}/runs", response=answers(list[RunInList]))
@paginate(Paged)
def list_runs(
    request: Request,
    pk: int,
    state: Literal["queued", "running", "done", "failed", "cancelled"] | None = None,
    tag: Words | None = None,
) -> Any:
    runs = get_project(request, pk).runs.listed()
    runs = runs.filter(job__state=state) if state else runs
    return runs.filter(tags__contains=[tag.lower()[: Run.LONGEST_TAG]]) if tag else runs


@router.post("/projects/{int:pk}/runs", response=answers(RunOut, 201))
def submit_run(request: Request, pk: int, body: RunIn) -> Status:
    project = get_project(request, pk, to_edit=True)
    corpora = list(Corpus.objects.for_project(project).filter(pk__in=body.corpora or []))
    selections = list(project.selections.filter(pk__in=body.selections))
    if len(corpora) + len(selections) < len(set(body.corpora or [])) + len(set(body.selections)):
        raise Http404
    texts = chosen_texts(
        project.corpora.all() if body.corpora is None and not selections else corpora, selections
    )
    run = submit(
        project=project,
        user=request.user,
        kind=body.kind,
        options=body.options,
        texts=texts,
        name=body.name or "",
    )
    return Status(201, run)


@router.get("/runs/{int:pk}", response=answers(RunOut))
def read_run(request: Request, response: HttpResponse, pk: int, wait: Wait = 0) -> Run:
    run = get_run(request, pk)
    if waited_for(run.job, wait):
        return read_run(request, response, pk)
    set_etag(response, _editable(run))
    return run


@router.get("/runs/{int:pk}/result", response=answers(Result))
def read_result(request: Request, pk: int, whole: bool = False) -> HttpResponseBase:
    run = get_run(request, pk)
    if run.job.state != "done":
        raise Refusal(run.job.error or f"The run has no result: it is {run.job.state}.")
    with in_turn(run):
        report = run.report
    tables = [
        {"title": table.title, "columns": table.columns, "rows": table.plain_rows()}
        for table in report.blocks(Table)
    ]
    result = {"answer": report.answer, "data": report.data, "tables": tables}
    shaded = run.texts.filter(position__in=[block.document for block in report.blocks(Shading) if whole])
    texts = {str(text.position): text.version.content for text in shaded if text.can_read(request.user)}
    pieces = json_in_pieces(result | {"report": report if whole else None, "shaded_texts": texts})
    is_large = any(isinstance(value, Matrix) for value in report.data.values())
    return (StreamingHttpResponse if is_large else HttpResponse)(pieces, content_type="application/json")


@router.patch("/runs/{int:pk}", response=change_answers(RunOut))
@transaction.atomic
def change_run(
    request: Request, response: HttpResponse, pk: int, body: RunChange, if_match: IfMatch = ""
) -> Run:
    run = get_run(request, pk, to_edit=True)
    run.refresh_from_db(
        fields=list(RunChange.model_fields), from_queryset=Run.objects.select_for_update(no_key=True)
    )
    require_match(if_match, _editable(run))
    if body.name is not None:
        actions.rename(run=run, user=request.user, name=body.name)
    if body.tags is not None:
        actions.set_tags(run=run, user=request.user, tags=body.tags)
    if body.pinned is not None:
        actions.set_pinned(run=run, user=request.user, pinned=body.pinned)
    set_etag(response, _editable(run))
    return run


@router.post("/runs/{int:pk}/cancel", response=answers(RunOut))
def cancel_run(request: Request, pk: int) -> Run:
    actions.cancel(run=get_run(request, pk), user=request.user)
    return get_run(request, pk)


@router.post("/runs/{int:pk}/retry", response=answers(RunOut))
def retry_run(request: Request, pk: int) -> Run:
    actions.retry(run=get_run(request, pk), user=request.user)
    return get_run(request, pk)


@router.delete("/runs/{int:pk}", response=answers(None, 204))
def delete_run(request: Request, pk: int) -> Status:
    actions.delete_run(run=get_run(request, pk), user=request.user)
    return Status(204, None)


@router.get("/runs/{int:pk}/comments", response=answers(list[CommentOut]))
@paginate(Paged)
def list_comments(request: Request, pk: int) -> Any:
    return get_run(request, pk).comments.all()


@router.post("/runs/{int:pk}/comments", response=answers(CommentOut, 201))
def add_comment(request: Request, pk: int, body: CommentIn) -> Status:
    run = get_run(request, pk)
    return Status(201, comments.add_comment(project=run.project, user=request.user, on=run, body=body.body))


@router.delete("/comments/{int:pk}", response=answers(None, 204))
def delete_comment(request: Request, pk: int) -> Status:
    comments.delete_comment(
        comment=get_object_or_404(Comment.objects.for_user(request.user), pk=pk), user=request.user
    )
    return Status(204, None)
