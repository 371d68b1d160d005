"""What all operations share: the shapes of input, errors, pages and jobs."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from django.http import HttpResponse
from django.utils.http import parse_etags, quote_etag
from ninja import Header, Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import ConfigDict, Field

from projects.conflicts import revision
from projects.models import Job
from stylolib.errors import Refusal

# PostgreSQL cannot hold a null character.
Words = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*[^\x00\s][^\x00]*$")]
Note = Annotated[Words, Field(max_length=5000)]
IfMatch = Annotated[
    str, Header(alias="If-Match", description="The ETag that you read. If it is stale, nothing is changed.")
]


class Input(Schema):
    model_config = ConfigDict(extra="forbid")


class Error(Schema):
    detail: str


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 422}): Error}


def change_answers(schema: Any) -> dict[Any, Any]:
    return answers(schema) | {412: Error}


class Stale(Refusal):
    pass


def set_etag(response: HttpResponse, values: Iterable[Any]) -> None:
    """`values` are those that a PATCH can change, so a run's progress makes no edit stale."""
    response["ETag"] = quote_etag(revision(values))
    # The tag does not cover the whole answer, so it is of no use to a cache.
    response["Cache-Control"] = "no-store"


def require_match(if_match: str, values: Iterable[Any]) -> None:
    """Call it with the record locked. Weak tags count, since a proxy that compresses weakens ours."""
    tags = {tag.removeprefix("W/") for tag in parse_etags(if_match)}
    if if_match and not tags & {"*", quote_etag(revision(values))}:
        raise Stale("Someone else has changed this since you read it, so nothing was saved: read it again.")


class Paged(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=1000)
        offset: int = Field(0, ge=0, le=10**9)


class Progress(Schema):
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    share_done: float
    step: str
    error: str


def progress_of(job: Job) -> dict[str, Any]:
    share, step = (1.0, "") if job.is_finished else job.progress()
    return {"state": job.state, "share_done": share, "step": step, "error": job.error}
