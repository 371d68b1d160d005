"""A large result takes ten times its size in memory, so a web process opens them one at a time."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from analysis.models import Run

LARGE = 1_000_000  # characters of JSON

_turn = threading.Lock()


@contextmanager
def in_turn(run: Run) -> Iterator[None]:
    """For a block that only computes, which Python's threads could not do at once anyway."""
    if len(run.result) < LARGE:
        yield
        return
    with _turn:
        # The last one is still there, since runs and templates' contexts are in cycles.
        gc.collect()
        yield
