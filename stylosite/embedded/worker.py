"""The Celery worker, whose children do the importing, tagging and experiments."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager

from projects import limits
from stylolib.downloads import cache
from stylosite.embedded.home import home, private_folder
from stylosite.embedded.leases import Service, leased
from stylosite.embedded.programs import Program, python_module

THREAD_LIMITS = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
# The most that glibc would adapt to by itself. Below it, each text's arrays are handed back and faulted in again.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "32000000", "MALLOC_TRIM_THRESHOLD_": "64000000"}


def site_program(module: str, *arguments: str) -> Program:
    """A process that loads the site's code. Celery and gunicorn import from the folder they start in."""
    environment = {**KEEP_FREED_MEMORY, **os.environ, **dict.fromkeys(THREAD_LIMITS, "1")}
    environment |= {"STYLOSITE_HOME": str(home()), "STYLOSITE_CACHE": str(cache())}
    return Program(python_module(module, *arguments), str(private_folder("run")), environment)


def concurrency() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return limits.whole_number("STYLOSITE_WORKERS", cores)


def worker_program() -> Program:
    """It is stopped by SIGKILL: PostgreSQL holds the state of jobs, so unfinished work is taken up again."""
    # A senseless limit is refused here, where the user sees it.
    limits.worker_bytes(concurrency())
    limits.vector_bytes()
    return site_program(
        "celery",
        *("--app=stylosite.celery:app", "--quiet", "worker", "--pool=prefork", "--loglevel=WARNING"),
        *(f"--concurrency={concurrency()}", "--without-gossip", "--without-mingle", "--without-heartbeat"),
    )


class Worker(Service):
    title = "worker"

    def __init__(self) -> None:
        servers = f"{os.environ['DATABASE_URL']} {os.environ['REDIS_URL']}"
        self.name = f"worker-{hashlib.sha256(servers.encode()).hexdigest()[:8]}"
        self._program = worker_program()

    def program(self) -> Program:
        return self._program


@contextmanager
def workers() -> Iterator[None]:
    """Inside `services()`, have a worker running for this database. Does not wait for it to come up."""
    with leased(Worker()):
        yield
