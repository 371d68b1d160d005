"""Rows as CSV or XLSX. Users' text stays text, never a formula, and numbers stay numbers."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

from stylolib.errors import Refusal
from stylolib.reading.formats.grids import FORMULA

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

MOST_XLSX_ROWS = 1_048_576
MOST_XLSX_COLUMNS = 16_384

_NUMBER = re.compile(r"[-+]?[0-9][0-9,]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?%?")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def csv_bytes(rows: Rows) -> bytes:
    return b"".join(csv_lines(rows))


def csv_lines(rows: Rows) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    yield codecs.BOM_UTF8
    # A writer hands back what its file's `write` returns.
    writer = csv.writer(SimpleNamespace(write=str.encode))
    yield from (writer.writerow([_disarmed(_finite(cell)) for cell in row]) for row in rows)


def xlsx_bytes(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    table = list(rows)
    if len(table) > MOST_XLSX_ROWS or any(len(row) > MOST_XLSX_COLUMNS for row in table):
        raise Refusal("The table is too large for an Excel sheet: download it as CSV.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def typed(cell: Cell) -> object:
        if not isinstance(cell, str):
            return _finite(cell)
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub("", cell))
        text.data_type = "s"
        return text

    for row in table:
        sheet.append([typed(cell) for cell in row])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


WRITERS = {"csv": csv_bytes, "xlsx": xlsx_bytes}


def _finite(cell: Cell) -> Cell:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _disarmed(cell: Cell) -> Cell:
    """CSV has no types, so an apostrophe marks text that a spreadsheet would otherwise run."""
    is_formula = isinstance(cell, str) and FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
