"""Whatever a reader does with a bad file, only that file is refused."""

import faulthandler
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import Error

from projects.jobs.runner import MOST_CRASHES, UnitContext
from projects.models import Unit
from stylolib.errors import Refusal
from stylolib.reading import intake, limits


def refusing_surprises() -> AbstractContextManager[None]:
    """The database's errors are no fault of the file."""
    return intake.refusing_surprises(Error)


def refuse_if_fatal(context: UnitContext) -> None:
    """On its last attempt a unit spares the worker, or it would fail the whole upload."""
    if context.unit.attempts and Unit.objects.filter(pk=context.unit.pk, crashes=MOST_CRASHES - 1).exists():
        raise Refusal("Reading the file stopped the worker every time. Split it, or save it as plain text.")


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
