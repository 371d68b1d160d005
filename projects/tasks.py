"""The one Celery task. Each app's `tasks` module registers the actions that units can name."""

import time

from celery import shared_task

from projects.jobs.runner import work_once
from projects.jobs.wake import TASK, wake

SHIFT_SECONDS = 10


@shared_task(name=TASK)
def work() -> None:
    # Celery replaces a child that has grown too large only between tasks, so a task does not last.
    shift_end = time.monotonic() + SHIFT_SECONDS
    while work_once():
        if time.monotonic() > shift_end:
            wake()
            return
