"""Metadata sheets, as people save them: any delimiter, any column order, a title above the header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import fold, normalise_characters
from stylolib.reading.formats import grids
from stylolib.reading.reading import not_read

Row = dict[str, str]

# The headings understood for each role, best first.
_HEADINGS = {
    role: list(map(fold, headings.split()))
    for role, headings in {
        "file": "file filename files filenames filepath path fichier nomdufichier nomdefichier datei dateiname"
        " nomefile nomedelfile archivo fichero arquivo bestand bestandsnaam plik soubor файл имяфайла 文件 文件名"
        " ファイル ファイル名 textfile document text texte id name",
        "author": "author authorname authors auteur auteurs autrice autor autorin autore autora autores auctor"
        " verfasser schrijver författare forfatter szerző yazar автор συγγραφέας 作者 著者 저자 writer creator",
        "work": "work oeuvre œuvre werk opera obra произведение 作品 title titre titel titolo titulo tytuł"
        " название book",
        "language": "language lang langue sprache lingua idioma taal język язык 语言 言語",
    }.items()
}
_NO_HEADER = 'The sheet has no header row with a "file" column and another, or with a "text" column. Add one.'
_NOT_AUTHORS = {"", "file", "work", "language", "claimed", "year", "date", "genre"}
_NO_AUTHOR_COLUMN = 'No column is headed "author", so the authors come from the files\' names and headers.'
_ROWS_ABOVE_HEADER = 30
_SUFFIX = re.compile(
    r"(?:\.(?:txt|text|md|markdown|rtf|fb2|x?html?|xml|tei|docx?|f?odt|epub|pdf|"
    r"eml|conll(?:up?)?|vrt|vert|frequencies))+$",
    re.I,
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
    notices: tuple[str, ...] = ()

    def row_for(self, name: str) -> Row | None:
        """The row that names this file: by as much of its path as is given, with or without the suffix."""
        if not self.rows:
            return None
        parts = PurePosixPath(_key(name)).parts
        paths = ["/".join(parts[first:]) for first in range(len(parts))]
        # A row for a file of messages holds for each of them.
        whole = [path.rpartition("#")[0] for path in paths if "#" in path]
        for key in (*paths, *map(stem, paths), *whole):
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
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("The sheet is an .xls or a password-protected file. Save it as plain XLSX, ODS or CSV.")
    found, unread, columns = [], [], set()
    for grid in grids.workbook_grids(data) if grids.is_workbook(name, data) else _delimited(data):
        rows = enumerate(grid.rows, 1)
        if not grid.is_hidden and (header := _find_header(islice(rows, _ROWS_ABOVE_HEADER))):
            found.append(_read_rows(header, rows))
            columns.update(header)
        elif grid.is_hidden or any(map(any, grid.rows)):
            unread.append(
                f"the worksheet “{grid.name}”, which {'is hidden' if grid.is_hidden else 'names no files'}"
            )
    if not found:
        raise Refusal(_NO_HEADER)
    by_file: dict[str, Row] = {}
    for row in (row for rows in found for row in rows):
        earlier = by_file.setdefault(_key(row["file"]), row)
        if any(
            earlier.setdefault(column, value) != value for column, value in row.items() if column != "file"
        ):
            raise Refusal(f"The sheet describes {row['file']} twice, differently. Remove one of the rows.")
    notices = [_NO_AUTHOR_COLUMN] if "author" not in columns and columns - _NOT_AUTHORS else []
    return Sheet(list(by_file.values()), (*notices, *not_read(unread)))


def role_of(heading: str) -> str | None:
    return next((role for role, headings in _HEADINGS.items() if fold(heading) in headings), None)


def _delimited(data: bytes) -> list[grids.Grid]:
    """Only the right delimiter yields a header."""
    text = grids.delimited_text(data)
    for delimiter in grids.DELIMITERS:
        opening = list(islice(grids.opening_rows(text, delimiter), _ROWS_ABOVE_HEADER))
        if _find_header(enumerate(opening)):
            return [grids.Grid("", grids.delimited_rows(text, delimiter))]
    return []


def _find_header(rows: Iterable[tuple[int, list[str]]]) -> list[str] | None:
    for _, cells in rows:
        folded = [fold(cell) for cell in cells]
        roles = {}
        for role, headings in _HEADINGS.items():
            if heading := next((heading for heading in headings if heading in folded), None):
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
        if any(cells[limits.SHEET_COLUMNS :]):
            raise Refusal(f"The sheet has more than {limits.SHEET_COLUMNS} columns. Remove some.")
        if max(map(len, cells), default=0) > limits.SHEET_CELL_CHARACTERS:
            raise Refusal(
                f"Row {number} has a cell of more than {limits.SHEET_CELL_CHARACTERS:,} characters. Shorten it."
            )
        if any(cells[len(header) :]):
            raise Refusal(f"Row {number} has more cells than the header. Put quotes round cells with commas.")
        row = dict(zip(header, cells + [""] * len(header), strict=False))
        row.pop("", None)
        is_note = sum(map(bool, cells)) == 1 and stem(row["file"]) == row["file"]
        if row["file"] and not is_note and fold(row["file"]) not in ("file", "filename"):
            result.append(row)
    unused = {column for column in header if not any(row.get(column) for row in result)}
    return [{column: value for column, value in row.items() if column not in unused} for row in result]
