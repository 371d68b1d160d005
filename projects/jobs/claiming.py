"""Which unit comes next, and the session advisory lock under which it runs.

PostgreSQL releases the lock if the worker dies. The unit may then run again, so its writes must be safe to repeat.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import Error, OperationalError, connection
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from projects.jobs.roster import HELD_UNITS
from projects.models import Job, Unit

CANDIDATES = 16
# The action of a unit that takes some of another's pieces. Its job can do without it.
HELPING = "help_out"
LULL, LONGEST_WAIT = timedelta(seconds=5), timedelta(seconds=30)


def ready() -> QuerySet[Unit]:
    """Units that wait for no other work. Some may be running."""
    earlier = Unit.objects.filter(job=OuterRef("job"), stage__lt=OuterRef("stage"), done=False)
    awaited = Job.after.through.objects.filter(from_job=OuterRef("job"), to_job__finished=None)
    return Unit.objects.filter(~Exists(earlier), ~Exists(awaited), done=False, job__finished=None)


def held() -> RawSQL:
    """For `pk__in`: the units that are running."""
    return RawSQL(HELD_UNITS, [])


def awaited_units() -> QuerySet[Unit]:
    """Free units that somebody is waiting for."""
    free = ready().exclude(pk__in=held()).exclude(action=HELPING)
    return free.filter(job__priority__lt=Job.Priority.BACKGROUND)


def next_units(*, eager: bool = False, **only: Any) -> list[int]:
    """The free units that have the first places, and background ones only if there are no others.

    Unless `eager`, background work waits for a lull, since a question often follows an upload at once, and a run
    borrows the cores of idle processes.
    """
    free = ready().exclude(pk__in=held()).filter(**only).order_by("place", "pk").values_list("pk", flat=True)
    if urgent := list(free.filter(job__priority__lt=Job.Priority.BACKGROUND)[:CANDIDATES]):
        return urgent
    if not eager:
        now = timezone.now()
        awaited = Job.objects.filter(priority__lt=Job.Priority.BACKGROUND)
        latest = awaited.only("created").last()
        is_busy = latest and (latest.created > now - LULL or awaited.filter(finished=None).exists())
        free = free.filter(job__created__lt=now - (LONGEST_WAIT if is_busy else LULL))
    return list(free[:CANDIDATES])


def untried_units(*, besides: int | None = None) -> list[int]:
    """Free units that somebody is waiting for and that may prove short. The newest job comes first.

    The job of the unit `besides` is left out, and so is any job with a unit that has had to give way.
    """
    free = awaited_units()
    untried = free.exclude(job__in=free.filter(attempts__gt=0).values("job")).exclude(job__units=besides or 0)
    return list(untried.order_by("-job_id", "pk").values_list("pk", flat=True)[:CANDIDATES])


@contextmanager
def claimed(pk: int) -> Iterator[Unit | None]:
    """The unit, unless another worker has taken or finished it since it was listed."""
    with advisory_lock("%s::bigint", pk) as locked:
        yield ready().select_related("job").filter(pk=pk).first() if locked else None


@contextmanager
def advisory_lock(placeholders: str, *keys: int) -> Iterator[bool]:
    """Whether this session got it. PostgreSQL keeps locks of one key, such as units', apart from those of two."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock({placeholders})", keys)
        (locked,) = cursor.fetchone()
    if not locked:
        yield False
        return
    with connection.execute_wrapper(_only_on(connection.connection)):
        try:
            yield True
        finally:
            # A broken connection has let go already.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({placeholders})", keys)


def _only_on(session: object) -> Callable[..., Any]:
    """Django may reconnect unasked, and the new session would not hold the lock."""

    def execute_or_refuse(execute: Callable[..., Any], *statement: Any) -> Any:
        if connection.connection is not session:
            raise OperationalError("the connection that held this unit's lock was lost")
        return execute(*statement)

    return execute_or_refuse
