"""One more process, for new jobs while long ones hold all of a worker's own. Its watchdog starts it."""

import sys

import django
from celery.platforms import set_pdeathsig

from stylolib.memory import collect_rarely


def main(worker: str, memory: int) -> None:
    set_pdeathsig("SIGKILL")
    collect_rarely()
    django.setup()
    from django.utils.module_loading import autodiscover_modules

    from projects.jobs.claiming import untried_units
    from projects.jobs.worker_loop import limit_memory, work_for_a_while

    autodiscover_modules("tasks")
    limit_memory(memory)
    work_for_a_while(worker, untried_units)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
