"""The cells of a CSV, TSV, XLSX or ODS file, as text. A cell merged downwards fills each of its rows."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive, is_zip
from stylolib.reading.cleaning.characters import normalise_characters

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

DELIMITERS = ",;\t|"
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".fods")
# Text that a spreadsheet would run. Exports put an apostrophe before it.
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(rb"</f>\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_EMPTY_STRING = re.compile(rb't="str"[^>]*><f')
_SWALLOWED_ROW = re.compile(r"\n[^\n]*?\.[a-z]{3,4}[,;|]|\n[^\n]*?\t")

csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))


@dataclass
class Grid:
    """One worksheet."""

    name: str
    rows: list[list[str]] = field(default_factory=list)
    is_hidden: bool = False


def is_workbook(name: str, data: bytes) -> bool:
    return is_zip(data) or name.lower().endswith(".fods")


def cell_text(value: object) -> str:
    text = typed_text(value)
    return " ".join((text if text.isascii() and text.isprintable() else normalise_characters(text)).split())


def typed_text(value: object) -> str:
    """With its own spaces and line breaks."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        value = value.isoformat(" ").removesuffix(" 00:00:00")
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value)
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def delimited_text(data: bytes) -> str:
    from stylolib.reading.decoding import decode

    text = normalise_characters(decode(data))
    limits.check_length(0, text.count("\n"))
    return text


def opening_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """Enough to tell whether this is the delimiter, whatever is wrong with the quotation marks."""
    return (list(map(cell_text, row)) for row in _reader(text[:500_000], delimiter))


def delimited_rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        rows = _quoted_rows(text, delimiter)
    except Refusal:
        if delimiter != "\t":
            raise
        # Most programs quote nothing between tabs, so there a quotation mark is the cell's own.
        rows = [line.split("\t") for line in text.split("\n")]
    return [list(map(cell_text, row)) for row in rows]


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    escape = "\\" if delimiter == " " else None  # as R writes tables
    return csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict, escapechar=escape
    )


def _quoted_rows(text: str, delimiter: str) -> list[list[str]]:
    # Spaces after a closing quote would make a strict reader stop.
    text = text if delimiter == " " else re.sub(rf'" +(?=[{delimiter}\n])', '"', text)
    rows: list[list[str]] = []
    try:
        for row in _reader(text, delimiter, strict=True):
            # A second stray mark closes the first, and makes one cell of the rows between them.
            if any("\n" in cell and delimiter in cell and _SWALLOWED_ROW.search(cell) for cell in row):
                raise csv.Error
            rows.append(row)
    except csv.Error as error:
        raise Refusal(f"The sheet has an unmatched quotation mark in row {len(rows) + 1}.") from error
    return rows


def workbook_grids(data: bytes, *, as_typed: bool = False, most_rows: int | None = None) -> list[Grid]:
    """Messages are read `as_typed`. The rows after `most_rows` may be left out."""
    from stylolib.reading.decoding import decode
    from stylolib.reading.formats.office.ods import read_ods

    if not is_zip(data):
        return read_ods(decode(data), as_typed=as_typed)
    archive = Archive(data)
    limits.check_size(archive.unpacked_size, limits.FILE_BYTES if as_typed else limits.SHEET_BYTES)
    if "content.xml" in archive:
        archive.check_unlocked()
        return read_ods(decode(archive.read("content.xml")), as_typed=as_typed)
    for _, member in archive.members:
        archive.unpack(member)
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True)
            return [_worksheet(sheet, archive, as_typed, most_rows) for sheet in workbook.worksheets]
    except Refusal:
        raise
    except Exception as error:  # openpyxl raises a dozen kinds on a damaged file
        raise Refusal(
            "The sheet is damaged, or is no XLSX workbook. Save it again as XLSX or CSV."
        ) from error


def _worksheet(sheet: ReadOnlyWorksheet, archive: Archive, as_typed: bool, most_rows: int | None) -> Grid:
    from openpyxl.utils import column_index_from_string
    from openpyxl.utils.escape import unescape

    if sheet.sheet_state != "visible":
        return Grid(sheet.title, is_hidden=True)
    # In its streaming mode, openpyxl tells of neither merged cells nor formulas.
    markup = archive.read(sheet._worksheet_path)  # type: ignore[attr-defined]
    if len(_UNCALCULATED.findall(markup)) > len(_EMPTY_STRING.findall(markup)):
        raise Refusal("The sheet has formulas that were never calculated. Open it and save it again.")
    sheet.reset_dimensions()

    def text(value: object) -> str:
        # Excel writes a carriage return as _x000D_.
        return unescape(typed_text(value)) if as_typed else cell_text(value)

    rows = counted(list(map(text, row)) for row in islice(sheet.iter_rows(values_only=True), most_rows))
    merges = [
        (column_index_from_string(c.decode()) - 1, int(a) - 1, int(b)) for c, a, b in _MERGED.findall(markup)
    ]
    fill_down(rows, merges)
    return Grid(sheet.title, rows)


def counted(rows: Iterable[list[str]]) -> list[list[str]]:
    """Without the empty cells at each row's end. A small file can describe a vast grid."""
    result, cells = [], 0
    for row in rows:
        cells += len(row) + 1
        limits.check_cells(cells)
        while row and not row[-1]:
            row.pop()
        result.append(row)
    return result


def fill_down(rows: list[list[str]], merges: Iterable[tuple[int, int, int]]) -> None:
    """Each merge is a column, its first row, and the row after its last."""
    cells = 0
    for column, first, stop in merges:
        value = "".join(rows[first][column : column + 1]) if 0 <= first < len(rows) else ""
        for row in rows[first + 1 : stop] if value else ():
            cells += column + 1
            limits.check_cells(cells)
            row += [""] * (column + 1 - len(row))
            row[column] = value
