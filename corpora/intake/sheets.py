"""What is read before an upload's texts: sheets that describe them, and files that hold many."""

from corpora.binary_rows import raw_rows
from corpora.intake import keeping
from corpora.intake.guard import refuse_if_fatal, refusing_surprises, time_limit
from corpora.models import Batch, Upload
from projects.jobs.runner import UnitContext
from stylolib.errors import Refusal
from stylolib.reading import intake, limits
from stylolib.reading.messages.files import read_messages
from stylolib.reading.messages.message import MessageFile


def read(context: UnitContext, batch: Batch) -> dict[Upload, MessageFile]:
    """Store the metadata sheets as one, and give the messages. A sheet named metadata has the last word."""
    files = batch.uploads.filter(outcome__in=Upload.READ_FIRST)
    texts = {
        *batch.uploads.values_list("name", flat=True),
        *batch.corpus.texts.values_list("name", flat=True),
    }
    batch.rows, found, count = [], {}, 0
    in_order = sorted(files.defer("data"), key=lambda upload: intake.is_main_sheet(upload.name))
    for number, upload in enumerate(in_order):
        context.progress(number / len(in_order), "Reading the files")
        for data in raw_rows(files.filter(pk=upload.pk).values_list("data", flat=True)):
            try:
                refuse_if_fatal(context)
                with refusing_surprises(), time_limit():
                    if read := read_messages(upload.name, data, texts, batch.columns):
                        limits.check_messages(count + len(read.messages))
                        found[upload], count = read, count + len(read.messages)
                        continue
                    sheet = intake.imported_sheet(upload.name, data)
                batch.rows += sheet.rows
                files.filter(pk=upload.pk).update(problem=" ".join(sheet.notices))
            except Refusal as refusal:
                keeping.store_refusals([keeping.refused(upload, str(refusal))])
    batch.save(update_fields=["rows"])
    return found
