"""The files of one import, held in memory, with their sheets read and their messages split."""

from collections.abc import Iterable
from typing import NamedTuple

from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.batches import Entry, Problem, is_sheet
from stylolib.reading.messages import splitting
from stylolib.reading.messages.columns import Choices
from stylolib.reading.messages.files import format_of, read_messages
from stylolib.reading.metadata.labels import Sheet


class Gathered(NamedTuple):
    """Each of `files` is one text. `skipped` gives the causes by name."""

    files: dict[str, bytes]
    sheet: Sheet
    skipped: dict[str, str]
    notices: list[str]


def gather(entries: Iterable[Entry | Problem], choices: Choices, likely_language: str = "") -> Gathered:
    files: dict[str, bytes] = {}
    skipped = {}
    for entry in entries:
        name = intake.text_name(entry.name)
        if isinstance(entry, Problem):
            skipped[name] = entry.cause
        elif files.setdefault(name, entry.data) != entry.data:
            skipped[name] = intake.SAME_NAME
    names, rows, found = set(files), [], {}
    notices: list[str] = []
    read_first = sorted(name for name in files if is_sheet(name) or format_of(name, files[name]))
    for name in sorted(read_first, key=intake.is_main_sheet):
        data = files.pop(name)
        try:
            with intake.refusing_surprises():
                if messages := read_messages(name, data, names, choices):
                    found[name] = messages
                    continue
                sheet = intake.imported_sheet(name, data)
            rows += sheet.rows
            notices += (f"{name}: {notice}" for notice in sheet.notices)
        except Refusal as refusal:
            skipped[name] = str(refusal)
    if found:
        splitting.prepare(list(found.values()), language=likely_language)
    for name, read in found.items():
        notices += (f"{name}: {notice}" for notice in read.notices)
        files |= {intake.text_name(own): record for own, record in splitting.records(name, read)}
    return Gathered(files, Sheet(rows), skipped, notices)
