"""Starting and ending jobs."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

from django.db import connection, transaction
from django.db.models import Max
from django.dispatch import Signal
from django.utils import timezone

from projects.jobs import files
from projects.jobs.wake import wake
from projects.models import Job, Unit

# Sent once with `job`, inside the transaction that ends it.
job_ended = Signal()


def start_jobs(action: str, arguments: Sequence[dict[str, Any]], *, priority: Job.Priority) -> list[Job]:
    """A job of one unit for each set of arguments. Call it in the transaction that records their purpose."""
    jobs = Job.objects.bulk_create(Job(kind=action, priority=priority) for _ in arguments)
    Unit.objects.bulk_create(
        (
            Unit(job=job, action=action, arguments=own, place=priority + rank)
            for rank, (job, own) in enumerate(zip(jobs, arguments, strict=True))
        ),
        batch_size=1000,
    )
    wake_on_commit(len(jobs))
    return jobs


def add_units(
    job: Job, action: str, arguments: Iterable[dict[str, Any]], *, stage: int = 0, weight: float = 1
) -> None:
    """Fill one stage of a job. Doing it again changes nothing, so a unit may plan the later stages."""
    last_place = job.units.filter(stage__lt=stage).aggregate(last=Max("place"))["last"]
    place = job.priority if last_place is None else last_place + 1
    units = [
        Unit(job=job, stage=stage, number=n, place=place + n, action=action, arguments=own, weight=weight)
        for n, own in enumerate(arguments)
    ]
    Unit.objects.bulk_create(units, batch_size=1000, ignore_conflicts=True)
    # A later stage is announced when the one before it ends.
    if last_place is None:
        wake_on_commit(len(units))


def wake_on_commit(workers: int) -> None:
    transaction.on_commit(lambda: wake(workers))


def lock_unfinished(job: Job) -> bool:
    """Whether the job is unfinished. If so, it stays so until the present transaction ends."""
    return Job.objects.select_for_update(no_key=True).filter(pk=job.pk, finished=None).first() is not None


@transaction.atomic
def end(job: Job, state: Job.State, error: str = "") -> None:
    """Only the first ending counts."""
    if Job.objects.filter(pk=job.pk, finished=None).update(state=state, error=error, finished=timezone.now()):
        job.units.exclude(output=None).update(output=None)
        if state != Job.State.DONE:
            files.drop(job)
        job.refresh_from_db()
        job_ended.send(Job, job=job)
        _on_channel("NOTIFY", job)
        wake_on_commit(job.awaited_by.filter(finished=None).exclude(after__state__in=Job.UNFINISHED).count())


def cancel(job: Job) -> None:
    end(job, Job.State.CANCELLED)


def await_end(job: Job, seconds: float) -> None:
    """Sleep until the job ends, or at most this long."""
    _on_channel("LISTEN", job)
    try:
        if Job.objects.filter(pk=job.pk, finished=None).exists():
            with (
                connection.wrap_database_errors,
                closing(connection.connection.notifies(timeout=seconds)) as news,
            ):
                # An earlier wait may have left its notice behind.
                any(notice.channel == _channel(job) for notice in news)
    finally:
        _on_channel("UNLISTEN", job)


def _channel(job: Job) -> str:
    return f"end_of_job_{job.pk:d}"


def _on_channel(verb: str, job: Job) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"{verb} {_channel(job)}")
