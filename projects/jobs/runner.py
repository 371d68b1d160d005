"""Claiming and running units.

A unit is claimed under a session advisory lock, which PostgreSQL releases if the worker dies. It may
then run again, so an action's writes must be safe to repeat.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from projects.errors import Refusal
from projects.jobs.queue import end
from projects.models import Job, Unit

MOST_ATTEMPTS = 4
CANDIDATES = 256
PROGRESS_SECONDS = 0.3

logger = logging.getLogger(__name__)


class Cancelled(Exception):
    pass


class Turn:
    """An action's view of the unit that it is running."""

    def __init__(self, unit: Unit) -> None:
        self.unit, self.job = unit, unit.job
        self._share, self._step, self._reported = 0.0, "", 0.0

    def progress(self, share: float, step: str) -> None:
        self._share, self._step = share, step
        self.heartbeat()

    def heartbeat(self) -> None:
        """Record progress now and then, and stop the action if its job has been cancelled."""
        if time.monotonic() - self._reported < PROGRESS_SECONDS:
            return
        self._reported = time.monotonic()
        if not Job.objects.filter(pk=self.job.pk, finished=None).update(step=self._step):
            raise Cancelled
        Unit.objects.filter(pk=self.unit.pk).update(share_done=self._share)


Action = Callable[..., bytes | None]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """Register `function(turn, **arguments)` under its name. What it returns is the unit's output."""
    ACTIONS[function.__name__] = function
    return function


def work_once(**only: Any) -> bool:
    """Run the most urgent unit that is ready and free, if there is one. `only` filters the units."""
    for pk in _ready().filter(**only).values_list("pk", flat=True)[:CANDIDATES]:
        with _lock(pk) as held:
            # Another worker may have finished it since the list was read.
            if held and (unit := _ready().select_related("job").filter(pk=pk).first()):
                _run(unit)
                return True
    return False


def _ready() -> QuerySet[Unit]:
    earlier = Unit.objects.filter(job=OuterRef("job"), stage__lt=OuterRef("stage"), done=False)
    awaited = Job.after.through.objects.filter(from_job=OuterRef("job"), to_job__finished=None)
    units = Unit.objects.filter(~Exists(earlier), ~Exists(awaited), done=False, job__finished=None)
    return units.order_by("job__priority", "job_id", "stage", "number")


@contextmanager
def _lock(key: int) -> Iterator[bool]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s::bigint)", [key])
        (held,) = cursor.fetchone()
    try:
        yield held
    finally:
        if held:
            # A broken connection has let go already.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])


def _run(unit: Unit) -> None:
    job = unit.job
    if failed := job.after.exclude(state=Job.State.DONE).first():
        return end(job, Job.State.FAILED, failed.error or "Work that this job needed was cancelled.")
    if unit.attempts >= MOST_ATTEMPTS:
        reason = (
            f"The work was cut off {MOST_ATTEMPTS} times; it probably needs more memory than a worker has."
        )
        return end(job, Job.State.FAILED, reason)
    Unit.objects.filter(pk=unit.pk).update(attempts=F("attempts") + 1)
    Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, started=timezone.now()
    )
    try:
        return _complete(unit, ACTIONS[unit.action](Turn(unit), **unit.arguments))
    except Cancelled:
        return None
    except Refusal as refusal:
        reason = str(refusal)
    except MemoryError:
        reason = "The job needs more memory than a worker has: try fewer texts or features."
    except Exception as error:
        if isinstance(error, OperationalError | InterfaceError) and not connection.is_usable():
            raise
        logger.exception("%s failed", unit)
        reason = (
            f"Stylosite met an unexpected error ({type(error).__name__}); the workers' log has the details."
        )
    return end(job, Job.State.FAILED, reason)


@transaction.atomic
def _complete(unit: Unit, output: bytes | None) -> None:
    # The row lock makes the last two units finish in turn, so that one of them sees the other done.
    if Job.objects.select_for_update(no_key=True).filter(pk=unit.job_id, finished=None).first():
        Unit.objects.filter(pk=unit.pk).update(done=True, share_done=1, output=output)
        if not unit.job.units.filter(done=False).exists():
            end(unit.job, Job.State.DONE)
