"""A file that a job reads or has built. It is kept in the database, since workers may share no disk with the site."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from django.db import connection

from projects.models import FilePart, Job
from stylolib.errors import Refusal

PART_BYTES = 4_000_000
_READ = "SELECT data FROM projects_filepart WHERE id = %s"


def parts_of(file: IO[bytes]) -> Iterable[bytes]:
    file.seek(0)
    return iter(partial(file.read, PART_BYTES), b"")


def store(job: Job, chunks: Iterable[bytes]) -> None:
    """Call it in a transaction, and once."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        if len(pending) >= PART_BYTES:
            FilePart.objects.create(job=job, data=bytes(pending))
            pending.clear()
    FilePart.objects.create(job=job, data=bytes(pending))


def fetched(job: Job) -> IO[bytes]:
    """A temporary copy, which the caller closes."""
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        for pk in list(job.file_parts.order_by("pk").values_list("pk", flat=True)) or [0]:
            with connection.wrap_database_errors:
                row = connection.connection.execute(_READ, [pk], binary=True).fetchone()
            if row is None:
                raise Refusal("That file is no longer kept: ask for it again.")
            file.write(row[0])
        stack.pop_all()
    file.seek(0)
    return file


def drop(job: Job) -> None:
    job.file_parts.all().delete()
