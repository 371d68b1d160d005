"""Wake-ups name no work, so losing or repeating one is harmless."""

import logging
from typing import Any

from celery import bootsteps, current_app
from kombu.exceptions import OperationalError

TASK = "stylosite.work"
SWEEP_SECONDS = 5

logger = logging.getLogger(__name__)


def wake(workers: int = 1) -> None:
    try:
        for _ in range(workers):
            current_app.send_task(TASK, retry=False, ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker is away (%s); the work will start when it is back.", error)


class Sweeper(bootsteps.StartStopStep):
    """Wakes an idle worker now and then, to pick up units whose wake-up or worker was lost."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, consumer: Any) -> None:
        self.sweep(consumer)
        self.timer = consumer.timer.call_repeatedly(SWEEP_SECONDS, self.sweep, (consumer,))

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()

    @staticmethod
    def sweep(consumer: Any) -> None:
        from celery.worker.state import reserved_requests

        wake(consumer.pool.num_processes - len(reserved_requests))
