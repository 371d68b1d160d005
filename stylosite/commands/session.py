"""What a command needs before it can use the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from stylolib.errors import Refusal
from stylosite import embedded
from stylosite.embedded.home import check_space

# Two keys, so that it cannot meet a unit's lock, which has one.
MIGRATION_LOCK = (0, 0)


@contextmanager
def session(*, workers: bool, migrate: bool = True) -> Iterator[None]:
    """Running servers, Django set up, and an up-to-date database."""
    with embedded.services(), embedded.workers() if workers else nullcontext():
        import django
        from django.db import connections

        from projects.outages import DATABASE_ERRORS, DISK_FULL, is_disk_full

        os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"
        django.setup()
        import_module("stylosite.celery")
        try:
            if migrate:
                _migrate()
            yield
        except DATABASE_ERRORS as error:
            if is_disk_full(error):
                raise Refusal(DISK_FULL) from error
            check_space()
            raise Refusal(f"The database cannot be used: {str(error).strip().splitlines()[0]}") from error
        finally:
            connections.close_all()


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s::int, %s::int)", MIGRATION_LOCK)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(%s::int, %s::int)", MIGRATION_LOCK)
