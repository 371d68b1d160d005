"""Jobs that build a file for one user to download, or that read one which they sent."""

from collections.abc import Callable, Mapping
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction

from projects.jobs import files, roster
from projects.jobs.queue import await_end, cancel, lock_unfinished, start_jobs
from projects.jobs.runner import ACTIONS, UnitContext, work_once
from projects.models import FilePart, Job, Transfer, User
from stylolib.errors import Refusal

# Of one user's: how many may be unfinished, and how many finished ones keep their file.
MOST_TRANSFERS = 10
LOOK_SECONDS = 1

Builder = Callable[..., None]


def builder(write: Builder) -> Builder:
    """Register `write(user, file, progress, **arguments)` as an action under its name."""

    def build(context: UnitContext, **arguments: Any) -> None:
        transfer = Transfer.objects.select_related("user").filter(job=context.job).first()
        if transfer is None or context.job.file_parts.exists():
            return
        with TemporaryFile() as file:
            write(transfer.user, file, context.progress, **arguments)
            with transaction.atomic():
                if lock_unfinished(context.job):
                    files.store(context.job, files.parts_of(file))

    ACTIONS[write.__name__] = build
    return write


@transaction.atomic
def start(*, user: User, action: str, arguments: Mapping[str, Any], download: str = "") -> Transfer:
    """`download` is the address that gives the file. Asking there again joins a job that is still running."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    own = user.transfers.select_related("job").order_by("-pk")
    running = list(own.filter(job__finished=None))
    if same := next((transfer for transfer in running if download and transfer.download == download), None):
        return same
    if len(running) >= MOST_TRANSFERS:
        raise Refusal(f"You have {MOST_TRANSFERS} downloads and imports under way: wait for one to end.")
    FilePart.objects.filter(job__in=own.exclude(job__finished=None).values("job")[MOST_TRANSFERS:]).delete()
    (job,) = start_jobs(action, [dict(arguments)], priority=Job.Priority.IMPORT)
    return Transfer.objects.create(job=job, user=user, download=download)


def wait_for(job: Job, seconds: int | None) -> None:
    """With None, until it ends. Where no worker runs, this process does the work."""
    waited = 0
    while not job.is_finished and waited != seconds:
        if roster.workers() or not work_once(job=job):
            await_end(job, LOOK_SECONDS)
        job.refresh_from_db()
        waited += LOOK_SECONDS


def discard_downloads() -> None:
    """For a purge, since any of them may hold its words. Whoever is waiting for one gets it built afresh."""
    downloads = Job.objects.filter(transfer__download__gt="")
    for job in downloads.filter(finished=None).order_by("pk"):
        cancel(job)
    FilePart.objects.filter(job__in=downloads).delete()
