"""Running units, and what becomes of their jobs."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone
from psycopg.errors import DeadlockDetected, SerializationFailure

from projects.jobs import roster
from projects.jobs.aside import another_connection
from projects.jobs.claiming import HELPING, claimed, next_units
from projects.jobs.queue import end, lock_unfinished, wake_on_commit
from projects.jobs.sharing import Helped, Owner, help_with, making_way
from projects.models import Job, Unit
from projects.outages import DATABASE_ERRORS, DISK_FULL, is_disk_full
from stylolib.errors import Refusal
from stylolib.pieces import shared_by
from stylolib.progress import Progress
from stylolib.threads import on_cores

MOST_CRASHES = 5
# Restarts and outages are seldom the unit's doing, so it may outlive many more of those.
MOST_ATTEMPTS = 25
PROGRESS_SECONDS = 0.3

OUT_OF_MEMORY = (
    "The job needs more memory than a worker may use: try fewer texts or features, "
    "or have STYLOSITE_WORKER_MB raised."
)
CRASHED = (
    f"The job crashed its worker {MOST_CRASHES} times, probably for lack of memory: "
    "try fewer texts or features."
)
CUT_OFF = f"The job was cut off {MOST_ATTEMPTS} times by restarts of the server: try it again."

logger = logging.getLogger(__name__)


class Cancelled(Exception):
    pass


class UnitContext:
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
        step = F("step") if self.unit.action == HELPING else self._step
        if not Job.objects.filter(pk=self.job.pk, finished=None).update(step=step):
            raise Cancelled
        Unit.objects.filter(pk=self.unit.pk).update(share_done=self._share)

    @contextmanager
    def atomic(self) -> Iterator[Progress]:
        """A long transaction. Its progress goes through another connection, or nobody would see it."""
        with another_connection() as aside, transaction.atomic():
            yield lambda share, step: aside(partial(self.progress, share, step))


Action = Callable[..., bytes | None]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """Register `function(context, **arguments)` under its name. What it returns is the unit's output."""
    ACTIONS[function.__name__] = function
    return function


@action
def help_out(context: UnitContext, unit: int) -> None:
    """It is tried once and never fails the job: the unit that it helps meets a piece's error itself."""
    if context.unit.attempts or not (helped := Unit.objects.filter(pk=unit).first()):
        return
    try:
        with shared_by(partial(help_with, context.job)), making_way():
            ACTIONS[helped.action](context, **helped.arguments)
    except Helped, Cancelled, Refusal, MemoryError:
        pass
    except Exception:
        logger.exception("%s gave up", context.unit)


def work_once(**only: Any) -> bool:
    """Run the most urgent unit that is ready and free, if there is one. `only` filters the units."""
    return run_first(next_units(eager=True, **only), worker="")


def run_first(candidates: Iterable[int], worker: str) -> bool:
    for pk in candidates:
        with claimed(pk) as unit:
            if unit:
                if reason := _begin(unit, worker) or _run(unit, worker):
                    end(unit.job, Job.State.FAILED, reason)
                return True
    return False


def excuse(unit: int) -> None:
    """The present attempt is about to stop through no fault of the unit's."""
    Unit.objects.filter(pk=unit).update(worker="")


def _begin(unit: Unit, worker: str) -> str | None:
    """Record the attempt, or give the reason why the job must fail instead."""
    if failed := unit.job.after.exclude(state=Job.State.DONE).first():
        return failed.error or "Work that this job needed was cancelled."
    unit.crashes += _crashed(unit)
    if unit.crashes >= MOST_CRASHES:
        return CRASHED
    if unit.attempts >= MOST_ATTEMPTS:
        return CUT_OFF
    Unit.objects.filter(pk=unit.pk).update(
        attempts=unit.attempts + 1, crashes=unit.crashes, worker=worker, started=Now(), share_done=0
    )
    if unit.job.state == Job.State.QUEUED:
        queued = Job.objects.filter(pk=unit.job_id, state=Job.State.QUEUED)
        queued.update(state=Job.State.RUNNING, started=timezone.now())
    return None


def _crashed(unit: Unit) -> bool:
    """Whether the last attempt's process died alone, while its worker and the database lived on."""
    if not unit.worker or unit.started is None:
        return False
    return any(alive.name == unit.worker and alive.since < unit.started for alive in roster.workers())


def _run(unit: Unit, worker: str) -> str | None:
    """Give the reason if the job must fail."""
    try:
        with (
            shared_by(lambda pieces: Owner(unit, pieces).outcomes()),
            on_cores(lambda: 1 + roster.idle_processes(worker)),
        ):
            output = ACTIONS[unit.action](UnitContext(unit), **unit.arguments)
        _complete(unit, output)
    except Cancelled:
        pass
    except Refusal as refusal:
        return str(refusal)
    except MemoryError:
        return OUT_OF_MEMORY
    except Exception as error:
        if is_disk_full(error):
            return DISK_FULL
        if isinstance(error.__cause__, DeadlockDetected | SerializationFailure):
            excuse(unit.pk)
            return None
        if isinstance(error, DATABASE_ERRORS) and not connection.is_usable():
            raise
        logger.exception("%s failed", unit)
        return (
            f"Stylosite met an unexpected error ({type(error).__name__}); the workers' log has the details."
        )
    return None


@transaction.atomic
def _complete(unit: Unit, output: bytes | None) -> None:
    # The row lock makes the last two units finish in turn, so that one of them sees the other done.
    if lock_unfinished(unit.job):
        Unit.objects.filter(pk=unit.pk).update(done=True, share_done=1, output=output)
        left = unit.job.units.filter(done=False).exclude(action=HELPING)
        stage = left.order_by("stage").values_list("stage", flat=True).first()
        if stage is None:
            end(unit.job, Job.State.DONE)
        elif stage > unit.stage:
            # This worker goes on to one of them.
            wake_on_commit(left.filter(stage=stage).count() - 1)
