"""Waiting for a job, with its progress on standard error."""

import time
from contextlib import suppress

from django.db import Error, connection

from projects.jobs import roster
from projects.jobs.queue import await_end, cancel
from projects.jobs.runner import work_once
from projects.models import Job
from projects.outages import DATABASE_ERRORS, DISK_FULL, is_disk_full
from stylolib.errors import Refusal
from stylosite.commands.console import Console
from stylosite.embedded.home import check_space
from stylosite.embedded.worker import Worker

# How soon a command that helps looks for another unit.
HELPING_SECONDS = 0.03
PROGRESS_SECONDS = 0.3
OUTAGE_SECONDS = 120
DELETED = "The job was deleted on the site."


def wait_for(job: Job, console: Console | None = None, *, helping: bool = False) -> None:
    """`helping` runs the job's units here as well, which saves waiting for workers that are still starting."""
    console = console or Console()
    watch = _Watch(job, console)
    try:
        while not job.is_finished:
            try:
                if not (helping and work_once(job=job)):
                    await_end(job, HELPING_SECONDS if helping else PROGRESS_SECONDS)
                job.refresh_from_db()
                watch.report()
            except DATABASE_ERRORS as error:
                if is_disk_full(error):
                    raise Refusal(DISK_FULL) from error
                _wait_for_database(console)
    except Job.DoesNotExist:
        raise Refusal(DELETED) from None
    except KeyboardInterrupt:
        with suppress(Error):
            cancel(job)
        raise
    finally:
        console.progress("")
    if job.state != Job.State.DONE:
        raise Refusal(job.error or "The job was cancelled on the site.")


class _Watch:
    def __init__(self, job: Job, console: Console) -> None:
        self._job, self._console, self._worker = job, console, Worker()
        self._shown, self._good_starts = time.monotonic(), len(self._worker.starts())

    def report(self) -> None:
        if time.monotonic() - self._shown < PROGRESS_SECONDS:
            return
        self._shown = time.monotonic()
        if roster.workers():
            self._good_starts = len(self._worker.starts())
        self._worker.check_starts(since=self._good_starts)
        self._console.progress("{:4.0%} {}".format(*self._job.progress()))


def _wait_for_database(console: Console) -> None:
    console.progress("")
    console.note("Waiting for the database to come back")
    deadline = time.monotonic() + OUTAGE_SECONDS
    while True:
        connection.close()
        time.sleep(0.5)
        try:
            return connection.ensure_connection()
        except DATABASE_ERRORS:
            check_space()
            if time.monotonic() > deadline:
                raise
