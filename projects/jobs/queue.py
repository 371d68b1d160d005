"""Starting and ending jobs."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from projects.jobs.wake import wake
from projects.models import Job, Unit

MOST_WAKE_UPS = 16

# Sent once with `job`, inside the transaction that ends it.
job_ended = Signal()


def start_jobs(action: str, arguments: Sequence[dict[str, Any]], *, priority: Job.Priority) -> list[Job]:
    """A job of one unit for each set of arguments. Call it in the transaction that records their purpose."""
    jobs = Job.objects.bulk_create(Job(kind=action, priority=priority) for _ in arguments)
    _queue(Unit(job=job, action=action, arguments=own) for job, own in zip(jobs, arguments, strict=True))
    return jobs


def add_units(job: Job, action: str, arguments: Iterable[dict[str, Any]], *, stage: int = 0) -> None:
    """Fill one stage of a job. Doing it again changes nothing, so a unit may plan the later stages."""
    _queue(
        Unit(job=job, stage=stage, number=n, action=action, arguments=own) for n, own in enumerate(arguments)
    )


def _queue(units: Iterable[Unit]) -> None:
    count = len(Unit.objects.bulk_create(units, batch_size=1000, ignore_conflicts=True))
    transaction.on_commit(lambda: wake(min(count, MOST_WAKE_UPS)))


@transaction.atomic
def end(job: Job, state: Job.State, error: str = "") -> None:
    """Only the first ending counts."""
    if Job.objects.filter(pk=job.pk, finished=None).update(state=state, error=error, finished=timezone.now()):
        job.units.exclude(output=None).update(output=None)
        job.refresh_from_db()
        job_ended.send(Job, job=job)
        if job.awaited_by.exists():
            transaction.on_commit(wake)


def cancel(job: Job) -> None:
    end(job, Job.State.CANCELLED)
