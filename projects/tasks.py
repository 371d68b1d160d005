"""The one Celery task. Each app's `tasks` module registers the actions that units can name."""

import gc
import os
from typing import Any

from celery import shared_task
from celery.signals import worker_init, worker_process_init
from django.db import close_old_connections

from projects.jobs.claiming import next_units
from projects.jobs.wake import TASK, send_wake_ups
from projects.jobs.watchdog import Watchdog
from projects.jobs.worker_loop import limit_memory, work_for_a_while

# The worker sets these before it starts its processes. Spawned ones, as on macOS, inherit only the environment.
NAME, MEMORY = "STYLOSITE_THIS_WORKER", "STYLOSITE_THIS_WORKERS_BYTES"


@worker_init.connect
def start_watchdog(sender: Any, **_: Any) -> None:
    watchdog = Watchdog(sender.concurrency)
    os.environ.update({NAME: watchdog.name, MEMORY: str(watchdog.memory)})
    watchdog.start()


@worker_process_init.connect
def prepare_process(**_: Any) -> None:
    limit_memory(int(os.environ[MEMORY]))
    # Or every full collection walks all the imported modules.
    gc.freeze()


@shared_task(name=TASK)
def work() -> None:
    close_old_connections()
    # Celery replaces a child that has grown too large only between tasks, so a task does not last.
    if work_for_a_while(os.environ[NAME], next_units):
        send_wake_ups(1)
