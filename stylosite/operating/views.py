import sys
from datetime import timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.db.models import Count, F, Min, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views import defaults
from django.views.decorators.cache import never_cache

from analysis.models import FeatureVector, Run
from corpora.models import Corpus
from projects.access import Request, require
from projects.jobs import roster
from projects.jobs.claiming import held
from projects.jobs.runner import CRASHED, CUT_OFF, OUT_OF_MEMORY
from projects.jobs.wake import send_wake_ups
from projects.models import Job, Unit, User
from projects.outages import DATABASE_AWAY, DATABASE_ERRORS, DISK_FULL, is_disk_full
from stylolib.errors import Refusal
from stylosite.embedded.home import check_space

FAILURES_SHOWN, FAILURES_SINCE = 50, timedelta(days=7)
KINDS = {
    "carry_out": "Run",
    "import_files": "Import",
    "tag_text": "Tagging",
    "tag_short_texts": "Tagging",
    "index_corpus": "Indexing",
}


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Only the database decides the status: without the others, pages are served and jobs wait."""
    try:
        database, workers = True, sum(worker.processes for worker in roster.workers())
    except Error:
        database, workers = False, 0
    state = {"database": database, "broker": send_wake_ups(0), "workers": workers}
    return JsonResponse(state, status=200 if database else 503)


@never_cache
def operations(request: Request) -> HttpResponse:
    require(request.user.is_staff)
    running = Unit.objects.filter(pk__in=held()).select_related("job").defer("output").order_by("started")
    queues = (
        Job.objects.filter(finished=None)
        .values("kind")
        .annotate(jobs=Count("id"), waiting=Count("id", filter=Q(started=None)), oldest=Min("created"))
        .order_by("oldest")
    )
    failed = Job.objects.filter(state=Job.State.FAILED, finished__gt=timezone.now() - FAILURES_SINCE)
    failures = list(failed.order_by("-finished")[:FAILURES_SHOWN])
    pages = _pages(request.user, [*failures, *(unit.job for unit in running)])
    with connection.cursor() as cursor:
        sizes = "SELECT pg_database_size(current_database()), pg_total_relation_size(%s)"
        cursor.execute(sizes, [FeatureVector._meta.db_table])
        database_bytes, vector_bytes = cursor.fetchone()
    context = {
        "workers": roster.workers(),
        "broker": send_wake_ups(0),
        "database_bytes": database_bytes,
        "vector_bytes": vector_bytes,
        "queues": [{**queue, "kind": KINDS.get(queue["kind"], queue["kind"])} for queue in queues],
        "running": [(_title(unit.job), pages.get(unit.job_id), unit) for unit in running],
        "failures": [
            (_title(job), pages.get(job.pk), job.finished, _reason(job, request.user, job.pk in pages))
            for job in failures
        ],
    }
    return render(request, "operating/operations.html", context)


def _title(job: Job) -> str:
    return f"{KINDS.get(job.kind, job.kind)}, job {job.pk}"


def _pages(user: User, jobs: list[Job]) -> dict[int, Run | Corpus]:
    """What each job is for, where the user may see that anyway."""
    runs = Run.objects.for_user(user).filter(job__in=jobs).only("name", "job")
    pages: dict[int, Run | Corpus] = {run.job_id: run for run in runs}
    for way in ("batches__job", "versions__annotations__job"):
        corpora = Corpus.objects.filter(pk__in=Corpus.objects.for_user(user), **{f"{way}__in": jobs})
        pages |= {corpus.job_id: corpus for corpus in corpora.annotate(job_id=F(way))}
    return pages


def _reason(job: Job, user: User, is_visible: bool) -> str:
    """A refusal may quote the names of texts and authors. The reasons that concern the server quote nothing."""
    if is_visible or user.is_superuser or job.error in (CRASHED, CUT_OFF, DISK_FULL, OUT_OF_MEMORY):
        return job.error
    return "Shown to the project's members."


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error. It must not need the database."""
    error = sys.exception()
    if is_disk_full(error):
        status, detail = 507, DISK_FULL
    elif isinstance(error, DATABASE_ERRORS):
        try:
            check_space()
            status, detail = 503, DATABASE_AWAY
        except Refusal:
            status, detail = 507, DISK_FULL
    elif request.path.startswith("/api/"):
        status, detail = 500, "The server met an unexpected error; its log has the details."
    else:
        return defaults.server_error(request)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(render_to_string("operating/outage.html", {"detail": detail}), status=status)
