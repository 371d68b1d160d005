"""Importing an archive as a job."""

from collections.abc import Iterable

from django.db import transaction

from analysis.archive.reading import import_project
from projects.jobs import files, transfers
from projects.jobs.queue import lock_unfinished
from projects.jobs.runner import Cancelled, UnitContext, action
from projects.models import Transfer, User


@transaction.atomic
def start_import(*, chunks: Iterable[bytes], user: User) -> Transfer:
    transfer = transfers.start(user=user, action=import_archive.__name__, arguments={})
    files.store(transfer.job, chunks)
    return transfer


@action
def import_archive(context: UnitContext) -> None:
    transfer = Transfer.objects.select_related("user").filter(job=context.job, project=None).first()
    if transfer is None:
        return
    with files.fetched(context.job) as file, context.atomic() as progress:
        transfer.project = import_project(data=file, user=transfer.user, progress=progress)
        if not lock_unfinished(context.job):
            raise Cancelled
        transfer.save(update_fields=["project"])
        files.drop(context.job)
