"""What all operations share: the shapes of input, errors, pages and jobs."""

from typing import Annotated, Any, Literal

from ninja import Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import ConfigDict, Field

from projects.models import Job

# PostgreSQL cannot hold a null character.
Words = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Name = Annotated[Words, Field(min_length=1, max_length=200)]
Note = Annotated[Words, Field(max_length=5000)]


class Input(Schema):
    model_config = ConfigDict(extra="forbid")


class Error(Schema):
    detail: str


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 422}): Error}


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
