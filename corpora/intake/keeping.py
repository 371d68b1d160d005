"""Keeping the files that are handed in, and sparing those that the corpus has already."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from corpora.binary_rows import update
from corpora.models import Batch, Text, Upload
from stylolib.errors import Refusal
from stylolib.reading import intake, limits
from stylolib.reading.batches import Entry, Problem, is_sheet
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.messages.files import format_of
from stylolib.reading.messages.message import is_record

BYTES_A_UNIT = 1_500_000
FILES_A_UNIT = 100
MESSAGES_A_UNIT = 2_000


def uploads_of(batch: Batch, entries: Iterable[Entry | Problem]) -> Iterator[Upload]:
    texts = list(
        Text.including_parts.filter(corpus=batch.corpus).values_list("name", "version__upload__digest")
    )
    present = dict(texts)
    # A file that comes again by itself, or in another folder, is still the same file. Commands report paths.
    moved = {} if batch.relabel else {(name.rpartition("/")[2], digest): name for name, digest in texts}
    # A corrected file that comes without its folder is the text of that name, if there is only one.
    alone = {name.rpartition("/")[2]: name for name in present}
    namesakes = Counter(name.rpartition("/")[2] for name in present)
    corrects = not (batch.relabel or batch.questioned)
    seen: dict[str, str] = {}
    for entry in entries:
        upload = Upload(batch=batch, name=intake.text_name(entry.name), data=b"")
        if isinstance(entry, Problem):
            yield refused(upload, entry.cause)
            continue
        upload.digest = hashlib.sha256(entry.data).hexdigest()
        received_name, upload.received_digest = entry.received or (entry.name, upload.digest)
        upload.received_name = intake.text_name(received_name)
        if corrects and namesakes[upload.name] == 1 and not is_record(entry.data):
            upload.name = alone[upload.name]
        elif upload.name not in present:
            upload.name = moved.get((upload.name.rpartition("/")[2], upload.digest), upload.name)
        if upload.name in seen:
            if seen[upload.name] != upload.digest:
                yield refused(upload, intake.SAME_NAME)
            continue
        seen[upload.name] = upload.digest
        try:
            limits.check_size(len(entry.data))
        except Refusal as refusal:
            yield refused(upload, str(refusal))
            continue
        if present.get(upload.name) == upload.digest:
            upload.outcome = Upload.Outcome.UNCHANGED
        else:
            upload.data = entry.data
            upload.outcome = _first_outcome(upload.name, entry.data)
        yield upload


def _first_outcome(name: str, data: bytes) -> Upload.Outcome:
    if is_sheet(name) and not is_record(data):
        return Upload.Outcome.SHEET
    return Upload.Outcome.MESSAGES if format_of(name, data) else Upload.Outcome.WAITING


def refused(upload: Upload, problem: str) -> Upload:
    upload.outcome, upload.problem, upload.data = Upload.Outcome.REFUSED, normalise_characters(problem), b""
    return upload


def store_refusals(uploads: Iterable[Upload]) -> None:
    update(Upload, list(uploads), ["outcome", "problem", "data"])


def groups(uploads: Iterable[Upload], most: int = FILES_A_UNIT) -> Iterator[list[Upload]]:
    """As many as one unit of work is to read."""
    group: list[Upload] = []
    size = 0
    for upload in uploads:
        group.append(upload)
        size += len(upload.data)
        if len(group) == most or size >= BYTES_A_UNIT:
            yield group
            group, size = [], 0
    if group:
        yield group


def waiting(uploads: Iterable[Upload]) -> list[int]:
    return [upload.pk for upload in uploads if upload.outcome == Upload.Outcome.WAITING]
