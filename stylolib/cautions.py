"""Cautions that arise deep in a method, and belong in the report of whichever job is running."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_raised: ContextVar[list[str]] = ContextVar("cautions")


def caution(text: str) -> None:
    """Outside a job it is a Python warning."""
    if (raised := _raised.get(None)) is None:
        warnings.warn(text, stacklevel=2)
    elif text not in raised:
        raised.append(text)


@contextmanager
def collecting() -> Iterator[list[str]]:
    token = _raised.set([])
    try:
        yield _raised.get()
    finally:
        _raised.reset(token)
