"""What is read before an upload's texts: sheets that describe them, and files that hold many."""

from collections.abc import Iterator, Mapping

from corpora.binary_rows import insert, raw_rows, update
from corpora.intake import keeping
from corpora.intake.guard import refuse_if_fatal, refusing_surprises, time_limit
from corpora.models import Batch, Upload
from projects.jobs.runner import UnitContext
from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.batches import Entry, Received
from stylolib.reading.messages import splitting
from stylolib.reading.messages.message import MessageFile

READ_FIRST = (Upload.Outcome.SHEET, Upload.Outcome.MESSAGES)


def read(context: UnitContext, batch: Batch) -> dict[Upload, MessageFile]:
    """Store the metadata sheets as one, and give the messages. A sheet named metadata has the last word."""
    files = batch.uploads.filter(outcome__in=READ_FIRST)
    texts = {
        *batch.uploads.values_list("name", flat=True),
        *batch.corpus.texts.values_list("name", flat=True),
    }
    batch.rows, found = [], {}
    in_order = sorted(files.defer("data"), key=lambda upload: intake.is_main_sheet(upload.name))
    for number, upload in enumerate(in_order):
        context.progress(number / len(in_order), "Reading the files")
        (data,) = raw_rows(files.filter(pk=upload.pk).values_list("data", flat=True))
        try:
            refuse_if_fatal(context)
            with refusing_surprises(), time_limit():
                if messages := splitting.read_messages(upload.name, data, texts, batch.columns):
                    found[upload] = messages
                    continue
                sheet = intake.imported_sheet(upload.name, data)
            batch.rows += sheet.rows
            files.filter(pk=upload.pk).update(problem=" ".join(sheet.notices))
        except Refusal as refusal:
            keeping.store_refusals([keeping.refused(upload, str(refusal))])
    batch.save(update_fields=["rows"])
    return found


def keep_messages(batch: Batch, files: Mapping[Upload, MessageFile]) -> Iterator[list[int]]:
    """Store each message as an upload of its own, and give those that each unit of work is to read."""
    by_name = {file.name: file for file in files}
    containers = {}

    def entries() -> Iterator[Entry]:
        for file, name, record in splitting.records({file.name: read for file, read in files.items()}):
            containers[0] = container = by_name[file]
            yield Entry(name, record, Received(container.received_name, container.received_digest))

    def uploads() -> Iterator[Upload]:
        for upload in keeping.uploads_of(batch, entries()):
            upload.container = containers[0]
            yield upload

    for group in keeping.groups(uploads(), keeping.MESSAGES_A_UNIT):
        insert(Upload, group)
        yield keeping.waiting(group)
    for file, read in files.items():
        file.outcome, file.problem, file.columns = (
            Upload.Outcome.MESSAGES,
            " ".join(read.notices),
            read.columns,
        )
    update(Upload, list(files), ["outcome", "problem", "columns"])
