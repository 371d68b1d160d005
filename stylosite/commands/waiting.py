"""Waiting for a job, with its progress on standard error."""

import sys
import time
from contextlib import suppress

import click
from django.db import Error

from projects.errors import Refusal
from projects.jobs.queue import cancel
from projects.jobs.runner import work_once
from projects.models import Job

POLL_SECONDS = 0.03
TERMINAL_SECONDS, LOG_SECONDS = 0.3, 3.0


def wait_for(job: Job, *, helping: bool = False) -> None:
    """`helping` runs the job's units here as well, which saves waiting for workers that are still starting."""
    on_terminal, shown = sys.stderr.isatty(), time.monotonic()
    try:
        while not job.is_finished:
            if not (helping and work_once(job=job)):
                time.sleep(POLL_SECONDS)
            job.refresh_from_db()
            if time.monotonic() - shown > (TERMINAL_SECONDS if on_terminal else LOG_SECONDS):
                shown = time.monotonic()
                line = "{:4.0%} {}".format(*job.progress())
                click.echo(f"\r\x1b[K{line}" if on_terminal else line, err=True, nl=not on_terminal)
    except KeyboardInterrupt:
        with suppress(Error):
            cancel(job)
        raise
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)
    if job.state != Job.State.DONE:
        raise Refusal(job.error or "The job was cancelled on the site.")
