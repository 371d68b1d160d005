"""Sharing one running program among all the commands that use a home.

Two file locks do it, and the system releases both however a process ends:

- `run/NAME.users`: each command holds it shared. The keeper waits to hold it alone, then stops the program.
- `run/NAME.running`: held by the keeper, the program and its children. Whoever can take it knows that none
  of them is left, and hands it to a new keeper. The file lists the process id of each start.
"""

import fcntl
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stylolib.errors import Refusal
from stylosite.embedded.home import check_space, private_folder
from stylosite.embedded.programs import STOP_SECONDS, Program, last_line

LOG_BYTES = 10_000_000
FAILED_STARTS = 4


class Service:
    """A program that commands share. Subclasses say how to run it."""

    name: str
    title: str
    scratch: Path | None = None  # removed when the program stops

    def program(self) -> Program:
        """Prepare for a start. No other process of this service is running or preparing."""
        raise NotImplementedError

    @property
    def log(self) -> Path:
        return private_folder("logs") / f"{self.name}.log"

    @property
    def users_lock(self) -> Path:
        return private_folder("run") / f"{self.name}.users"

    @property
    def running_lock(self) -> Path:
        return private_folder("run") / f"{self.name}.running"

    def starts(self) -> list[int]:
        """The process ids that the present keeper has started, oldest first."""
        return (
            [int(pid) for pid in self.running_lock.read_text().split()] if self.running_lock.exists() else []
        )

    def check_starts(self, since: int) -> None:
        """Refuse if the program has kept dying since it had been started that many times."""
        if len(self.starts()) - since > FAILED_STARTS:
            check_space()
            reason = last_line(self.log.read_bytes())
            raise Refusal(f"The {self.title} does not start ({reason}); see {self.log}.")


class Lease:
    """One command's claim on a service."""

    def __init__(self, service: Service) -> None:
        self.service = service
        # Fixed now, since the environment may name another home later.
        self._users_lock, self._running_lock, self._log = (
            service.users_lock,
            service.running_lock,
            service.log,
        )
        self._released = threading.Event()
        self._starting = threading.Lock()
        self._users = self._users_lock.open("a")
        fcntl.flock(self._users, fcntl.LOCK_SH)

    def start(self) -> None:
        """Start the service unless it is running, and again whenever its keeper is killed."""
        self._ensure_keeper()
        threading.Thread(target=self._watch, daemon=True).start()

    def wait_until(self, answers: Callable[[], bool]) -> None:
        """Wait for as long as a download or a recovery takes, but not for a program that keeps dying."""
        earlier_starts = len(self.service.starts())
        while not answers():
            self._ensure_keeper()
            self.service.check_starts(since=earlier_starts)
            # Without one free block, the keeper cannot even count its starts.
            check_space(least=1)
            time.sleep(0.005)

    def release(self) -> None:
        with self._starting:
            self._released.set()
            self._users.close()

    def wait_for_stop(self) -> None:
        """Return when the service has stopped, or at once if another command is using it."""
        deadline = time.monotonic() + 2 * STOP_SECONDS
        while time.monotonic() < deadline and not _can_lock(self._running_lock, fcntl.LOCK_EX):
            if not _can_lock(self._users_lock, fcntl.LOCK_EX) and _can_lock(self._users_lock, fcntl.LOCK_SH):
                return
            time.sleep(0.003)

    def _watch(self) -> None:
        while not self._released.wait(0.5):
            # A full disk must not end the watch.
            with suppress(OSError, Refusal):
                self._ensure_keeper()

    def _ensure_keeper(self) -> None:
        with self._starting:
            if self._released.is_set():
                return
            with self._running_lock.open("a") as running:
                if _try_lock(running.fileno(), fcntl.LOCK_EX):
                    running.truncate(0)
                    self._start_keeper(running.fileno())

    def _start_keeper(self, running: int) -> None:
        orders = {
            "program": self.service.program(),
            "running": running,
            "users": self._users_lock,
            "scratch": self.service.scratch,
        }
        if self._log.exists() and self._log.stat().st_size > LOG_BYTES:
            self._log.replace(self._log.with_suffix(".old"))
        with self._log.open("ab") as log:
            keeper = subprocess.Popen(
                [sys.executable, "-E", "-S", Path(__file__).with_name("keeper.py"), self._running_lock],
                cwd="/",
                stdin=subprocess.PIPE,  # the orders may hold passwords, and a command line is public
                stdout=log,
                stderr=log,
                pass_fds=[running],
                start_new_session=True,
            )
        assert keeper.stdin
        with keeper.stdin:
            keeper.stdin.write(json.dumps(orders, default=os.fspath).encode())
        threading.Thread(target=keeper.wait, daemon=True).start()


@contextmanager
def leased(*services: Service) -> Iterator[list[Lease]]:
    """Have the services running during the block. They start side by side, and stop side by side."""
    leases: list[Lease] = []
    try:
        for service in services:
            leases.append(Lease(service))
            leases[-1].start()
        yield leases
    finally:
        for lease in leases:
            lease.release()
        for lease in leases:
            lease.wait_for_stop()


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _can_lock(path: Path, mode: int) -> bool:
    with path.open("a") as file:
        return _try_lock(file.fileno(), mode)
