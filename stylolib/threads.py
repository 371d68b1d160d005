"""Array work on the cores that nothing else is using. NumPy and SciPy let other threads run while they compute."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

# Each thread holds one view's arrays, and three views are most of the work.
MOST_THREADS = 4
# With fewer words, the work is mostly Python's own, which threads only slow.
FEWEST_WORDS = 50_000

_free_cores: ContextVar[Callable[[], int]] = ContextVar(
    "free_cores", default=lambda: os.process_cpu_count() or 1
)


@contextmanager
def on_cores(free_cores: Callable[[], int]) -> Iterator[None]:
    """In the block, `free_cores` says how many threads may run now."""
    with _free_cores.set(free_cores):
        yield


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], *, words: float
) -> list[Result]:
    """`work(item)` for each item, whose arrays come from so many `words`. The longest items should come first.

    `work` must read no store, whose connection belongs to the calling thread, and raise no caution.
    """
    threads = min(_free_cores.get()(), len(items), MOST_THREADS) if words >= FEWEST_WORDS else 1
    if threads < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
