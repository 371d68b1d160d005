"""Files from a request. Archives and large files are kept as they came, and a worker unpacks them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import transaction

from corpora.intake.importing import keep, new_batch, receive
from corpora.intake.spooling import Archives, SpooledFile
from corpora.models import Batch, Corpus
from projects.jobs import files
from projects.jobs.queue import add_units, lock_unfinished
from projects.jobs.runner import Cancelled, UnitContext, action
from stylolib.progress import Progress
from stylolib.reading.batches import Entry, Problem
from stylolib.reading.limits import MB

# So much is kept sooner than a worker could be told of it.
MOST_BYTES_AT_ONCE = 10 * MB


@transaction.atomic
def receive_files(
    *, corpus: Corpus, uploads: Sequence[SpooledFile], paths: Mapping[str, object] = {}, **said: Any
) -> Batch:
    """`paths` gives files their folders, which an upload's name loses. `said` is as for `receive`."""
    names = [str(paths.get(file.name or "", "")) for file in uploads]
    if sum(file.length for file in uploads) <= MOST_BYTES_AT_ONCE and not any(
        file.is_zip for file in uploads
    ):
        found = chain.from_iterable(map(SpooledFile.entries, uploads, names, strict=True))
        return receive(corpus=corpus, entries=found, **said)
    batch = new_batch(corpus=corpus, **said)
    listing = json.dumps([[file.name, path, file.length] for file, path in zip(uploads, names, strict=True)])
    contents = chain.from_iterable(file.chunks() for file in uploads if not file.is_too_large)
    files.store(batch.job, chain([f"{listing}\n".encode()], contents))
    add_units(batch.job, unpack_files.__name__, [{}], weight=0.001)
    return batch


@action
def unpack_files(context: UnitContext) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=context.job).first()
    if batch is None or not context.job.file_parts.exists():
        return
    with files.fetched(context.job) as spool, context.atomic() as progress:
        listing, start, archives, uploads = json.loads(spool.readline()), spool.tell(), Archives(), []
        for name, path, length in listing:
            uploads.append((file := SpooledFile(spool, name, start, length, archives), path))
            start += 0 if file.is_too_large else length
        keep(batch, _entries(uploads, progress))
        if not lock_unfinished(context.job):
            raise Cancelled
        files.drop(context.job)


def _entries(uploads: Sequence[tuple[SpooledFile, str]], progress: Progress) -> Iterator[Entry | Problem]:
    for count, entry in enumerate(chain.from_iterable(file.entries(path) for file, path in uploads)):
        progress(0, f"Unpacking: {count:,} files so far" if count > 1 else "Unpacking")
        yield entry
