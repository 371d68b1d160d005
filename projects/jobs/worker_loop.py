"""What one worker process does between being woken and resting."""

import logging
import resource
import time
from collections.abc import Callable
from contextlib import suppress

from projects.jobs import roster
from projects.jobs.runner import run_first
from projects.outages import DATABASE_ERRORS

WORK_SECONDS = 10

logger = logging.getLogger(__name__)


def work_for_a_while(worker: str, candidates: Callable[[], list[int]]) -> bool:
    """Say whether there may be work left."""
    deadline = time.monotonic() + WORK_SECONDS
    try:
        roster.sign_in_process(worker)
        while run_first(candidates(), worker):
            if time.monotonic() > deadline:
                return True
    except DATABASE_ERRORS as error:
        logger.warning("The work will go on when the database is back (%s).", " ".join(str(error).split()))
    return False


def limit_memory(size: int) -> None:
    """Past it, this process gets a MemoryError instead of the machine's last memory."""
    # Refused where a lower limit is already in force.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def raise_memory_limit(size: int) -> None:
    """For address space that a library reserves and hardly uses, which the limit would count."""
    limit = resource.getrlimit(resource.RLIMIT_DATA)[0]
    if limit != resource.RLIM_INFINITY:
        limit_memory(limit + size)
