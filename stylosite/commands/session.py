"""What a command needs before it can use the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from stylolib.errors import Refusal
from stylosite import embedded
from stylosite.embedded.home import check_space


@contextmanager
def session(*, workers: bool, migrate: bool = True) -> Iterator[None]:
    """Running servers, Django set up, and an up-to-date database."""
    with embedded.services(), embedded.workers() if workers else nullcontext():
        import django
        from django.db import connections

        os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"
        django.setup()
        import_module("stylosite.celery")
        from projects import schema

        try:
            with database_errors_explained():
                schema.require_postgresql()
                if migrate:
                    schema.migrate()
                yield
        finally:
            connections.close_all()


@contextmanager
def database_errors_explained() -> Iterator[None]:
    from projects.outages import DATABASE_ERRORS, DISK_FULL, is_disk_full

    try:
        yield
    except DATABASE_ERRORS as error:
        if is_disk_full(error):
            raise Refusal(DISK_FULL) from error
        check_space()
        raise Refusal(f"The database cannot be used: {str(error).strip().splitlines()[0]}") from error
