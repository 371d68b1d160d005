"""Bringing the database up to this release."""

from django.core.management import call_command
from django.db import NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor

from projects.jobs import roster
from projects.locks import MIGRATION_LOCKS
from stylolib.errors import Refusal

MIGRATION_LOCK = (MIGRATION_LOCKS, 0)


def require_postgresql() -> None:
    try:
        connection.ensure_connection()
    except NotSupportedError as error:
        raise Refusal(f"{error} Upgrade it, or unset DATABASE_URL to use the embedded server.") from error


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    if roster.has_another_release():
        raise Refusal(
            "Another version of Stylosite is running on this database: stop the site and its workers first, then "
            "start them again with this one."
        )
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s::int, %s::int)", MIGRATION_LOCK)
        if not is_migrated():
            call_command("migrate", verbosity=0, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(%s::int, %s::int)", MIGRATION_LOCK)
