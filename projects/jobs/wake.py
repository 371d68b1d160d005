"""Wake-ups name no work, so losing or repeating one is harmless."""

from contextlib import suppress
from functools import cache
from threading import BoundedSemaphore, Thread

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

TASK = "stylosite.work"
MOST_WAKE_UPS = 8
IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}

_senders = BoundedSemaphore(4)


def wake(workers: int = 1) -> None:
    """From a thread of its own, so that a silent broker holds nobody up."""

    def send() -> None:
        try:
            send_wake_ups(workers)
        finally:
            _senders.release()

    if workers > 0 and _senders.acquire(blocking=False):
        Thread(target=send, daemon=True).start()


def send_wake_ups(workers: int) -> bool:
    """Say whether the broker took them."""
    sender = _sender()
    broker = sender.connection_for_write(transport_options=IMPATIENT)
    with suppress(OperationalError, *broker.connection_errors, *broker.channel_errors), broker:
        broker.ensure_connection(max_retries=0)
        for _ in range(min(workers, MOST_WAKE_UPS)):
            sender.send_task(TASK, connection=broker, retry=False, ignore_result=True)
        return True
    return False


@cache
def _sender() -> Celery:
    # Not Celery's current app, which differs from thread to thread.
    return Celery(set_as_current=False, broker=settings.CELERY_BROKER_URL, fixups=[])
