"""Sharing a unit's pieces (`stylolib.pieces`) with processes that have nothing else to do.

The unit adds helper units. Each runs the same action up to the pieces, computes those that nobody holds, and ends.
The unit computes all the rest, so a helper may be late, killed or absent without harm.
A unit with pieces must be its job's only one, since their outcomes are stored as the job's next stage.
"""

import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

from django.db import transaction

from projects.jobs import roster
from projects.jobs.claiming import HELPING, advisory_lock, awaited_units
from projects.jobs.queue import lock_unfinished, wake_on_commit
from projects.locks import PIECE_LOCKS
from projects.models import Job, Unit
from projects.release import release
from stylolib.errors import Refusal
from stylolib.pieces import MOST_PIECES, Outcome, Pieces

# Less work than this is done before a helper has caught up.
WORTH_SECONDS = 1.0
WAIT_SECONDS = 0.02
# The unit does a helper's piece itself after waiting this many times as long as its own longest took.
PATIENCE = 2
LAST_PLACE = 2**31 - 1
# Tells a helper to stop. Any other process ignores it by default.
MAKE_WAY = signal.SIGURG
# An exception from nowhere could leave a query, a lock or an import half done.
UNINTERRUPTED = ("django.", "psycopg", "contextlib", "importlib")


class Helped(BaseException):
    """Ends a helper's run of the action."""


class Outcomes:
    """Each is stored as a finished unit's output, and so is dropped when the job ends."""

    def __init__(self, job: Job, pieces: Pieces) -> None:
        # A job that resumes after an upgrade must not mix the work of two releases.
        label = {"name": pieces.name, "count": pieces.count, "release": release()}
        self.job, self._fields = job, {"job": job, "stage": 1, "action": "piece", "arguments": label}

    def read(self, numbers: list[int]) -> dict[int, Outcome]:
        rows = Unit.objects.filter(**self._fields, number__in=numbers).values_list("number", "output")
        return {number: Outcome.from_bytes(bytes(data)) for number, data in rows if data}

    def write(self, outcomes: dict[int, Outcome]) -> None:
        units = [
            Unit(**self._fields, number=number, output=outcome.to_bytes(), done=True, weight=0)
            for number, outcome in outcomes.items()
        ]
        with transaction.atomic():
            if lock_unfinished(self.job):
                Unit.objects.bulk_create(units, ignore_conflicts=True)

    @contextmanager
    def claimed(self, number: int) -> Iterator[bool]:
        """Whether the piece is still to do, and nobody else is at it."""
        key = (self.job.pk * MOST_PIECES + number) % 2**31
        with advisory_lock("%s::int, %s::int", PIECE_LOCKS, key) as locked:
            yield locked and not Unit.objects.filter(**self._fields, number=number).exists()


class Owner:
    """It leaves the database alone until the work proves worth sharing."""

    def __init__(self, unit: Unit, pieces: Pieces) -> None:
        self.unit, self.pieces, self.stored = unit, pieces, Outcomes(unit.job, pieces)
        self.found: dict[int, Outcome] = {}
        self.seconds: list[float] = []
        self.last_busy = time.monotonic()
        # An earlier attempt may have left outcomes, and helpers.
        self.is_shared = unit.attempts > 0

    def outcomes(self) -> list[Outcome]:
        if self.pieces.long:
            self._call_helpers(self.pieces.count)
        self.pieces.meanwhile()
        self.seconds.append(time.monotonic() - self.last_busy)
        self.last_busy = time.monotonic()
        while left := self._left():
            self.pieces.progress(len(self.found))
            if not self.is_shared:
                self._compute(left[0])
            elif not any(map(self._compute_if_free, left)):
                if time.monotonic() - self.last_busy > PATIENCE * max(WORTH_SECONDS, *self.seconds):
                    self._compute(left[0])
                time.sleep(WAIT_SECONDS)
                continue
            # The first piece fills the caches, so the latest is the best guide.
            if self.seconds[-1] * (len(left) - 1) > WORTH_SECONDS:
                self._call_helpers(len(self._left()) - 1)
        return [self.found[number] for number in range(self.pieces.count)]

    def _left(self) -> list[int]:
        numbers = [number for number in range(self.pieces.count) if number not in self.found]
        self.found |= self.stored.read(numbers) if self.is_shared else {}
        return [number for number in numbers if number not in self.found]

    def _compute_if_free(self, number: int) -> bool:
        with self.stored.claimed(number) as free:
            if free:
                self._compute(number)
            return free

    def _compute(self, number: int) -> None:
        started = time.monotonic()
        self.found[number] = self.pieces.compute(number)
        self.last_busy = time.monotonic()
        self.seconds.append(self.last_busy - started)
        if self.is_shared:
            self.stored.write({number: self.found[number]})

    def _call_helpers(self, most: int) -> None:
        """One for each other process. They come last in the queue, so only an idle process takes one."""
        job = self.unit.job
        if (wanted := min(most, sum(worker.processes for worker in roster.workers()) - 1)) < 1:
            return
        if not self.is_shared:
            self.stored.write(self.found)
            self.is_shared = True
        done = list(job.units.filter(action=HELPING).values_list("done", flat=True))
        fields = {"action": HELPING, "arguments": {"unit": self.unit.pk}, "place": LAST_PLACE, "weight": 0}
        helpers = [Unit(job=job, number=n + 1, **fields) for n in range(len(done), sum(done) + wanted)]
        with transaction.atomic():
            if helpers and lock_unfinished(job):
                Unit.objects.bulk_create(helpers, ignore_conflicts=True)
                wake_on_commit(len(helpers))


@contextmanager
def making_way() -> Iterator[None]:
    """The signal ends the block, unless it comes at a bad moment. The watchdog then sends it again."""

    def stop(_: int, frame: FrameType | None) -> None:
        modules = (caller.f_globals.get("__name__", "") for caller, _ in traceback.walk_stack(frame))
        if not any(module.startswith(UNINTERRUPTED) for module in modules):
            signal.signal(MAKE_WAY, signal.SIG_DFL)
            raise Helped

    signal.signal(MAKE_WAY, stop)
    try:
        yield
    finally:
        signal.signal(MAKE_WAY, signal.SIG_DFL)


def help_with(job: Job, pieces: Pieces) -> NoReturn:
    stored = Outcomes(job, pieces)
    # From the end, since neighbouring pieces use the same counts. A refusal is for the owner to meet and handle.
    with suppress(Refusal):
        for number in reversed(range(pieces.count)):
            pieces.progress(0)
            if awaited_units().exists():
                break
            with stored.claimed(number) as free:
                if free:
                    stored.write({number: pieces.compute(number)})
    raise Helped
