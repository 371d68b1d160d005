"""Limits that whoever runs the server sets in the environment."""

import os

from stylolib.errors import Refusal

MB = 1_000_000


def whole_number(variable: str, default: int, *, least: int = 1) -> int:
    wanted = os.environ.get(variable, "").strip()
    if wanted and (not wanted.isdecimal() or int(wanted) < least):
        raise Refusal(f"{variable} must be a whole number of {least} or more, not {wanted!r}.")
    return int(wanted) if wanted else default


def vector_bytes() -> int:
    return MB * whole_number("STYLOSITE_VECTORS_MB", 2_000)


def worker_bytes(processes: int) -> int:
    """What each worker process may allocate. By default they share three quarters of the machine's memory."""
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MB
    return MB * whole_number("STYLOSITE_WORKER_MB", max(2_000, machine * 3 // 4 // processes), least=500)
