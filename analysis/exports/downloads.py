"""The files that workers build of runs and projects."""

from functools import cache
from typing import IO

from analysis.archive import one_run, writing
from analysis.court import report
from analysis.exports import full_report
from analysis.models import Run
from projects.jobs.transfers import builder
from projects.jobs.worker_loop import raise_memory_limit
from projects.models import Project, User
from stylolib.errors import Refusal
from stylolib.progress import Progress

GONE = "It has been deleted, or is no longer yours to download."
# What the JavaScript engine that draws charts reserves, for as long as the process lives.
CHART_ENGINE_BYTES = 600_000_000
REPORT_WRITERS = {"html": full_report.as_html, "pdf": full_report.as_pdf}


@builder
def export_project(user: User, file: IO[bytes], progress: Progress, project: int) -> None:
    found = Project.objects.filter(pk=project).first()
    if found is None or not found.is_owner(user):
        raise Refusal(GONE)
    writing.export_project(project=found, user=user, to=file, progress=progress)


@builder
def export_run(user: User, file: IO[bytes], progress: Progress, run: int) -> None:
    if not (found := _run(user, run)).project.can_edit(user):
        raise Refusal(GONE)
    one_run.export_run(run=found, user=user, to=file, progress=progress)


@builder
def write_report(user: User, file: IO[bytes], progress: Progress, run: int, extension: str) -> None:
    _make_room_for_charts()
    file.write(REPORT_WRITERS[extension](_run(user, run), user, progress))


@builder
def write_court_report(user: User, file: IO[bytes], progress: Progress, run: int) -> None:
    progress(0, "Setting the report")
    _make_room_for_charts()
    file.write(report.as_pdf(_run(user, run)))


@cache
def _make_room_for_charts() -> None:
    raise_memory_limit(CHART_ENGINE_BYTES)


def _run(user: User, pk: int) -> Run:
    if (run := Run.objects.for_user(user).filter(pk=pk).first()) is None:
        raise Refusal(GONE)
    return run
