"""Child processes that never outlive their parent and are started again when they die."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

PR_SET_PDEATHSIG = 1
STOP_SECONDS = 30
SHORTEST_PAUSE, LONGEST_PAUSE = 0.1, 5.0


class Program(NamedTuple):
    command: list[str]
    folder: str
    environment: dict[str, str]
    stop_signal: int = signal.SIGKILL
    user: int | None = None

    def start(self, **options: Any) -> subprocess.Popen[bytes]:
        """Start in a session of its own, so that Ctrl-C reaches only the parent, which stops it in order."""
        if self.user is not None:
            options |= {"user": self.user, "group": self.user, "extra_groups": []}
        return subprocess.Popen(
            self.command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=_on_death_of_parent(self.stop_signal),
            **options,
        )

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        """Stop the process, then any children it has left."""
        process.send_signal(self.stop_signal)
        deadline = time.monotonic() + STOP_SECONDS
        # Popen.wait backs off to naps of 50 ms, which every command would pay for.
        while process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.002)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def failure(self, **options: Any) -> str | None:
        """Run to the end. If it fails, return the last line that it wrote."""
        process = self.start(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        try:
            output, _ = process.communicate()
        finally:
            self.stop(process)
        return last_line(output) if process.returncode else None

    def keep_running(
        self,
        until: threading.Event,
        pass_fds: Sequence[int] = (),
        on_start: Callable[[int], object] = lambda pid: None,
    ) -> None:
        pause = SHORTEST_PAUSE
        while not until.is_set():
            started = time.monotonic()
            process = self.start(pass_fds=pass_fds)
            try:
                on_start(process.pid)
                while process.poll() is None and not until.wait(0.2):
                    pass
            finally:
                self.stop(process)
            ran_well = time.monotonic() - started > 2 * LONGEST_PAUSE
            pause = SHORTEST_PAUSE if ran_well else min(2 * pause, LONGEST_PAUSE)
            until.wait(pause)


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Make Ctrl-C and SIGTERM the ordinary way out of the block."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def python_module(name: str, *arguments: str) -> list[str]:
    """The command that runs a module without importing anything from the current folder."""
    return [sys.executable, "-P", "-m", name, *arguments]


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2].strip().rstrip(".")


def _on_death_of_parent(signal_number: int) -> Callable[[], None] | None:
    """What a new child runs to have Linux signal it when its parent dies, even by kill -9."""
    if sys.platform != "linux":
        return None
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def arrange() -> None:
        prctl(PR_SET_PDEATHSIG, int(signal_number))
        if os.getppid() != parent:
            os._exit(1)

    return arrange
