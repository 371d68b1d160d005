"""Metadata sheets, as people save them: any delimiter, any column order, a title above the header."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive, is_zip
from stylolib.reading.cleaning.characters import fold, normalise_characters
from stylolib.reading.decoding import decode

Row = dict[str, str]

# The headings understood for each role, best first.
_HEADINGS = {
    "file": "file filename files filenames filepath path fichier nomdufichier nomdefichier datei dateiname"
    " textfile document text texte id name",
    "author": "author authorname authors auteur autor autorin verfasser writer creator",
    "work": "work oeuvre œuvre werk title titre titel book",
    "language": "language lang langue sprache",
}
_ROWS_ABOVE_HEADER = 30
_SUFFIX = re.compile(
    r"(?:\.(?:txt|text|md|x?html?|xml|tei|docx?|f?odt|epub|pdf|conllu?|vrt|vert|frequencies))+$", re.I
)


def stem(name: str) -> str:
    """Without a text format's suffix; "Mr. Smith" keeps its second half."""
    return _SUFFIX.sub("", name)


def _key(name: str) -> str:
    return normalise_characters(name).replace("\\", "/").casefold().removeprefix("./").strip("/ ")


@dataclass(frozen=True)
class Sheet:
    """One row a file. The keys are `file`, `author`, `work`, `language` and the other headings in lower case."""

    rows: list[Row]

    def row_for(self, name: str) -> Row | None:
        """The row that names this file: by as much of its path as is given, with or without the suffix."""
        parts = PurePosixPath(_key(name)).parts
        paths = ["/".join(parts[first:]) for first in range(len(parts))]
        for key in (*paths, *map(stem, paths)):
            if key in self._by_path:
                return self._by_path[key]
        namesakes = self._by_name.get(parts[-1], []) if parts else []
        longer = [row for row in namesakes if _key(row["file"]).endswith(f"/{paths[0]}")]
        return longer[0] if len(longer) == 1 else None

    def unmatched(self, names: Iterable[str]) -> list[str]:
        """The files that the sheet lists but that are not among these."""
        matched = {row["file"] for name in names if (row := self.row_for(name))}
        return [row["file"] for row in self.rows if row["file"] not in matched]

    @cached_property
    def _by_path(self) -> dict[str, Row]:
        return {_key(row["file"]): row for row in self.rows}

    @cached_property
    def _by_name(self) -> dict[str, list[Row]]:
        index: dict[str, list[Row]] = {}
        for path, row in self._by_path.items():
            index.setdefault(path.rpartition("/")[2], []).append(row)
        return index


def read_sheet(name: str, data: bytes) -> Sheet:
    limits.check_size(len(data), limits.SHEET_BYTES)
    if not data.strip():
        raise Refusal("The sheet is empty.")
    if name.lower().endswith(".ods") or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("The sheet is an .xls, .ods or password-protected file. Save it as plain XLSX or CSV.")
    found = []
    for table in _workbook_tables(data) if is_zip(data) else _delimited_tables(data):
        rows = enumerate(([_cell(value) for value in row] for row in table), 1)
        if header := _find_header(islice(rows, _ROWS_ABOVE_HEADER)):
            found.append(_read_rows(header, rows))
    if not found:
        raise Refusal('The sheet has no header row with a "file" column and at least one other. Add one.')
    by_file: dict[str, Row] = {}
    for row in (row for rows in found for row in rows):
        earlier = by_file.setdefault(_key(row["file"]), row)
        if any(
            earlier.setdefault(column, value) != value for column, value in row.items() if column != "file"
        ):
            raise Refusal(f"The sheet describes {row['file']} twice, differently. Remove one of the rows.")
    return Sheet(list(by_file.values()))


def _find_header(rows: Iterable[tuple[int, list[str]]]) -> list[str] | None:
    for _, cells in rows:
        folded = [fold(cell) for cell in cells]
        roles = {}
        for role, headings in _HEADINGS.items():
            if heading := next((heading for heading in headings.split() if heading in folded), None):
                roles[folded.index(heading)] = role
        if "file" in roles.values() and sum(map(bool, cells)) > 1:
            header = [roles.get(at, cell.lower()) for at, cell in enumerate(cells)]
            if repeated := next((role for role in roles.values() if header.count(role) > 1), None):
                raise Refusal(f'The sheet has two "{repeated}" columns. Rename or remove one.')
            return header
    return None


def _read_rows(header: list[str], rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    result = []
    for number, cells in rows:
        if number > limits.SHEET_ROWS and any(cells):
            raise Refusal(f"The sheet has more than {limits.SHEET_ROWS:,} rows. Split it into parts.")
        if any(cells[len(header) :]):
            raise Refusal(f"Row {number} has more cells than the header. Put quotes round cells with commas.")
        row = dict(zip(header, cells + [""] * len(header), strict=False))
        row.pop("", None)
        is_note = sum(map(bool, cells)) == 1 and stem(row["file"]) == row["file"]
        if row["file"] and not is_note and fold(row["file"]) not in ("file", "filename"):
            result.append(row)
    unused = {column for column in header if not any(row.get(column) for row in result)}
    return [{column: value for column, value in row.items() if column not in unused} for row in result]


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        value = value.isoformat(" ").removesuffix(" 00:00:00")
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value)
    return " ".join((text if text.isascii() and text.isprintable() else normalise_characters(text)).split())


def _delimited_tables(data: bytes) -> Iterator[Iterator[Sequence[object]]]:
    """The table under each delimiter: only the right one yields a header."""
    text = normalise_characters(decode(data))
    limits.check_length(len(text), text.count("\n"))
    for delimiter in ",;\t|":
        head = islice(_delimited_rows(text[:50_000], delimiter, strict=False), _ROWS_ABOVE_HEADER)
        if _find_header(enumerate(head)):
            yield _delimited_rows(text, delimiter, strict=delimiter != "\t")
            return


def _delimited_rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    # Spaces after a closing quote would make a strict reader stop.
    text = re.sub(rf'" +(?=[{delimiter}\n])', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            if any(row[limits.SHEET_COLUMNS :]):
                raise Refusal(f"The sheet has more than {limits.SHEET_COLUMNS} columns. Remove some.")
            yield row[: limits.SHEET_COLUMNS]
    except csv.Error as error:
        raise Refusal(
            f"The sheet has an unmatched quotation mark at or before line {reader.line_num}."
        ) from error


def _workbook_tables(data: bytes) -> Iterator[list[Sequence[object]]]:
    import openpyxl

    archive = Archive(data)
    limits.check_size(archive.unpacked_size, limits.SHEET_BYTES)
    for _, member in archive.members:
        archive.unpack(member)
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True)
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    rows = islice(sheet.iter_rows(values_only=True), limits.SHEET_ROWS + 1)
                    yield [row[: limits.SHEET_COLUMNS] for row in rows]
    except Exception as error:  # openpyxl raises a dozen kinds on a damaged file
        raise Refusal(
            "The sheet is damaged, or is no XLSX workbook. Save it again as XLSX or CSV."
        ) from error
