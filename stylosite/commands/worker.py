import threading

import click


@click.command()
def worker() -> None:
    """Run workers without the site, logging to the terminal, until Ctrl-C."""
    from stylosite.commands.session import session
    from stylosite.embedded.programs import until_interrupted
    from stylosite.embedded.worker import worker_program

    with until_interrupted(), session(workers=False):
        from django.db import connections

        connections.close_all()
        worker_program().keep_running(until=threading.Event())
