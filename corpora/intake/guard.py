"""Whatever a reader does with a bad file, only that file is refused."""

import faulthandler
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error

from stylolib.errors import Refusal
from stylolib.reading import limits

logger = logging.getLogger(__name__)


@contextmanager
def refusing_surprises() -> Iterator[None]:
    try:
        yield
    except (Refusal, Error):
        raise
    except MemoryError as error:
        raise Refusal(
            "The file needs too much memory to read. Split it, or save it as plain text."
        ) from error
    except Exception as error:
        logger.exception("A reader failed")
        raise Refusal(
            f"The file could not be read ({type(error).__name__}). Save it as plain text."
        ) from error


@contextmanager
def time_limit() -> Iterator[None]:
    """For workers. A reader stuck where no signal reaches it ends the process, and its unit is tried again."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGALRM, _too_slow)
    # It repeats, in case a reader catches the refusal and carries on.
    signal.setitimer(signal.ITIMER_REAL, limits.READING_SECONDS, 1)
    faulthandler.dump_traceback_later(limits.READING_SECONDS + 60, exit=True, file=sys.__stderr__ or 2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()
        signal.signal(signal.SIGALRM, before)


def _too_slow(*_: object) -> None:
    raise limits.too_slow()
