"""Queries on a second connection, beside the work of a unit."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection, connections

Aside = Callable[[Callable[[], object]], None]


def at_once(work: Callable[[], object]) -> None:
    work()


@contextmanager
def another_connection() -> Iterator[Aside]:
    """Gives a function that starts some work once the last has ended, and raises the last one's error.

    Inside a transaction the work is done at once, since no other connection would see its rows.
    """
    if connection.in_atomic_block:
        yield at_once
        return
    with ThreadPoolExecutor(1) as thread:
        latest = None

        def start(work: Callable[[], object]) -> None:
            nonlocal latest
            if latest:
                latest.result()
            latest = thread.submit(work)

        try:
            yield start
        finally:
            if latest:
                thread.submit(connections.close_all)
    if latest:
        latest.result()
