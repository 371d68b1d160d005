"""A thread in each Celery worker that sees to what its busy processes cannot."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Container
from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from projects.jobs import roster
from projects.jobs.claiming import HELPING, awaited_units, next_units, untried_units
from projects.jobs.runner import excuse
from projects.jobs.sharing import MAKE_WAY
from projects.jobs.wake import send_wake_ups
from projects.limits import worker_bytes
from projects.models import FilePart, Job, Unit
from projects.outages import DATABASE_ERRORS
from projects.schema import is_migrated

LOOK_SECONDS = 0.5
# An action that reports progress stops by itself within this, and its process keeps the taggers it has loaded.
GRACE_SECONDS = 1
PATIENCE_SECONDS = 2
SPARE_SECONDS = 6
TIDY_EVERY = FILES_KEPT = timedelta(hours=1)

logger = logging.getLogger(__name__)


class Watchdog:
    def __init__(self, processes: int) -> None:
        self.name, self.processes, self.memory = roster.new_name(), processes, worker_bytes(processes)
        self._session: object = None
        self._spare: subprocess.Popen[bytes] | None = None
        # When each was first seen.
        self._claims: dict[roster.Claim, float] = {}
        self._unwanted: dict[roster.Claim, float] = {}
        self._last_moved = self._next_tidying = time.monotonic()

    def start(self) -> None:
        # A child forked in the middle of a look could inherit a lock that nobody will release.
        looking = threading.RLock()
        os.register_at_fork(
            before=looking.acquire, after_in_parent=looking.release, after_in_child=looking.release
        )

        def watch() -> None:
            while True:
                time.sleep(LOOK_SECONDS)
                with looking:
                    try:
                        self._look()
                    except DATABASE_ERRORS:
                        connection.close()
                    except Exception:
                        logger.exception("The watchdog met an error, and carries on")

        threading.Thread(target=watch, name="watchdog", daemon=True).start()

    def _look(self) -> None:
        connection.ensure_connection()
        if self._session is not connection.connection:
            # The command that started this worker may still be making the tables.
            if self._session is None and not is_migrated():
                return
            roster.sign_in_worker(self.name, self.processes)
            self._session = connection.connection
        if self._spare and self._spare.poll() is not None:
            self._spare = None
        now = time.monotonic()
        self._claims = {claim: self._claims.get(claim, now) for claim in roster.claims(self.name)}
        running = Unit.objects.filter(pk__in=[claim.unit for claim in self._claims], job__finished=None)
        priorities = dict(running.values_list("pk", "job__priority"))
        if Job.Priority.AWAITED in priorities.values():
            # Tagging comes in short pieces, though the first must load the tagger.
            self._last_moved = now
        self._stop_unwanted(now, wanted=priorities)
        self._make_way()
        self._keep_moving(now)
        if now > self._next_tidying:
            self._next_tidying = now + TIDY_EVERY.total_seconds()
            tidy()

    def _stop_unwanted(self, now: float, wanted: Container[int]) -> None:
        """Kill processes whose job was cancelled or deleted: inside a long NumPy call nothing else reaches them."""
        self._unwanted = {c: self._unwanted.get(c, now) for c in self._claims if c.unit not in wanted}
        for claim, since in self._unwanted.items():
            if now - since >= GRACE_SECONDS:
                _kill(claim.pid)

    def _make_way(self) -> None:
        """Stop helpers whose job has ended, and one more if other work waits for a process."""
        claims = {claim.unit: claim.pid for claim in self._claims}
        helpers = Unit.objects.filter(pk__in=claims, action=HELPING).values_list("pk", flat=True)
        in_the_way = list(helpers.exclude(job__finished=None))
        if len(claims) >= self.processes and not in_the_way and awaited_units().exists():
            in_the_way += helpers[:1]
        for unit in in_the_way:
            _kill(claims[unit], MAKE_WAY)

    def _keep_moving(self, now: float) -> None:
        """Make up for lost wake-ups, and give new jobs a spare process when the usual ones take none."""
        spare = self._spare and self._spare.pid
        usual = [since for claim, since in self._claims.items() if claim.pid != spare]
        waiting = len(next_units())
        if wake_ups := max(0, min(waiting, self.processes - len(usual))):
            send_wake_ups(wake_ups)
        self._last_moved = max([self._last_moved, *usual]) if waiting else now
        if now - self._last_moved < PATIENCE_SECONDS or not untried_units():
            return
        if not spare:
            command = [sys.executable, "-P", "-m", "projects.jobs.spare", self.name, str(self.memory)]
            self._spare = subprocess.Popen(command)
        for claim, since in self._claims.items():
            if claim.pid == spare and now - since > SPARE_SECONDS and untried_units(besides=claim.unit):
                # It has proved long as well, and now waits for a usual process.
                excuse(claim.unit)
                _kill(claim.pid)


def tidy() -> None:
    now = timezone.now()
    Unit.objects.filter(job__finished__lt=now - TIDY_EVERY).delete()
    Job.objects.filter(finished__lt=now - FILES_KEPT, transfer__isnull=False).delete()
    FilePart.objects.filter(job__finished__lt=now - FILES_KEPT).delete()
    Session.objects.filter(expire_date__lt=now).delete()


def _kill(pid: int, how: signal.Signals = signal.SIGKILL) -> None:
    with suppress(ProcessLookupError):
        # PostgreSQL can list a process that has died, and its id may have passed to a stranger.
        if os.getpgid(pid) == os.getpgrp():
            os.kill(pid, how)
