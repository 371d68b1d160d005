"""Watching real processes, through Linux's /proc."""

import time
from contextlib import suppress
from pathlib import Path

import pytest

needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="needs Linux's /proc")


def parents():
    """Each living process's parent."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state not in "ZX":
                found[int(stat.parent.name)] = int(parent)
    return found


def family(*pids):
    """These processes and all their descendants."""
    found, parent_of = set(pids), parents()
    while children := {pid for pid, parent in parent_of.items() if parent in found} - found:
        found |= children
    return found


def living(pids):
    return set(pids) & parents().keys()


def service_pid(home, name):
    """The process that now runs "postgres", "valkey" or "worker" for this home."""
    (running,) = Path(home).glob(f"run/{name}*.running")
    return int(running.read_text().split()[-1])


def service_processes(home, *names):
    """The services' keepers and all that they have started."""
    return family(*(parents()[service_pid(home, name)] for name in names))


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
