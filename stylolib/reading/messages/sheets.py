"""Sheets with a message in each row, and how they are told from sheets that describe other files."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import fold
from stylolib.reading.decoding import decode
from stylolib.reading.formats import grids
from stylolib.reading.messages import columns
from stylolib.reading.messages.columns import Choices, Rows
from stylolib.reading.messages.message import MessageFile, unix_lines
from stylolib.reading.messages.tables import distinct_headings, read_table
from stylolib.reading.metadata.sheets import Sheet, role_of, stem
from stylolib.reading.reading import not_read

_ROWS_ABOVE_HEADER = 30
_OPENING = 500_000
# A metadata sheet may as well have these, as headings or as genres.
_GENRES = frozenset({"comment", "review", "essay", "letter"})
_TEXT_HEADINGS = frozenset(columns.HEADINGS["text"]) - _GENRES
_KNOWN_HEADINGS = frozenset(heading for headings in columns.HEADINGS.values() for heading in headings)


class _Layout(NamedTuple):
    """The messages begin at the row `first`."""

    first: int
    header: list[str]
    roles: dict[str, int]


def read_message_sheet(
    name: str, data: bytes, texts: Collection[str], choices: Choices
) -> MessageFile | None:
    """None if it is no sheet of messages. `texts` are the names of those that a metadata sheet might describe."""
    if not data.strip() or data.startswith(b"\xd0\xcf\x11\xe0"):
        return None
    limits.check_size(len(data))
    sheets = (
        grids.workbook_grids(data, as_typed=True)
        if grids.is_workbook(name, data)
        else _delimited(data, choices)
    )
    found, unread = [], []
    for sheet in sheets:
        if layout := None if sheet.is_hidden else _layout(sheet.rows, choices):
            found.append((sheet, layout))
        elif sheet.is_hidden or any(map(any, sheet.rows)):
            why = "is hidden" if sheet.is_hidden else "holds no messages"
            unread.append(f"the worksheet “{sheet.name}”, which {why}")
    if not found or any(_describes_files(name, sheet.rows, layout, texts) for sheet, layout in found):
        return None
    header, rows = _joined(found)
    roles = {
        role: header.index(layout.header[at])
        for _, layout in found[::-1]
        for role, at in layout.roles.items()
    }
    read = read_table(header, rows, roles, choices)
    read.notices += not_read(unread)
    return read


def _joined(found: Sequence[tuple[grids.Grid, _Layout]]) -> tuple[list[str], Rows]:
    """Several worksheets as one table. A column takes the heading that its role has on the first."""
    if len(found) == 1:
        return found[0][1].header, list(_body(found[0][0].rows, found[0][1]))
    headings: dict[str, str] = {}
    records = []
    for sheet, layout in found:
        role_at = {at: role for role, at in layout.roles.items()}
        layout.header[:] = [
            headings.setdefault(role_at.get(at, own.casefold()), own) for at, own in enumerate(layout.header)
        ]
        records += [
            {"worksheet": sheet.name, **dict(zip(layout.header, row, strict=False))}
            for row in _body(sheet.rows, layout)
        ]
    header = list(dict.fromkeys([*headings.values(), "worksheet"]))
    return header, [[record.get(heading, "") for heading in header] for record in records]


def _body(rows: Rows, layout: _Layout) -> Iterator[Sequence[str]]:
    """Without blank rows, and without the header where it is printed again."""
    width = len(layout.header)
    header = rows[layout.first - 1] if layout.first else None
    for number, row in enumerate(rows[layout.first :], layout.first + 1):
        if len(row) > width and "".join(row[width:]).strip():
            raise Refusal(f"Row {number} has more cells than the header. Put quotes round cells with commas.")
        if row != header and "".join(row).strip():
            yield row


def _layout(rows: Rows, choices: Choices) -> _Layout | None:
    """The header is the first row that names the most roles. Without one, the wordiest column is the text."""
    opening = [(at, row) for at, row in enumerate(rows[:_ROWS_ABOVE_HEADER]) if "".join(row).strip()]
    if not opening:
        return None
    known = _KNOWN_HEADINGS | {fold(heading) for heading in choices.values() if heading}
    widths = [_width(row) for row in rows[: columns.ROWS_AS_EVIDENCE] if any(row)]
    is_narrow = widths.count(1) > len(widths) / 2
    headers = [
        (_named(row, known), -at)
        for place, (at, row) in enumerate(opening)
        if (not any(map(columns.is_message, row[:3])) and (_width(row) > 1 or (is_narrow and place < 5)))
        or sum(fold(cell) in known for cell in row[: limits.SHEET_COLUMNS]) > 1
    ]
    named, at = max(headers, default=(0, 0))
    first = -at + 1
    if not named:
        first, row = next(((at, row) for at, row in opening if _width(row) > 1 or is_narrow), opening[0])
        first += not any(columns.is_message(cell) or re.search(r"\d\d", cell) for cell in row)
    header = list(rows[first - 1]) if first and (named or first - 1 in dict(opening)) else []
    below = rows[first : first + columns.ROWS_AS_EVIDENCE]
    header = distinct_headings(header[: _width(header)] or [""] * max(widths))
    roles = columns.headed_roles(header, below)
    if "text" not in roles and (wordiest := columns.wordiest(below, len(header))) is not None:
        roles = {role: at for role, at in roles.items() if at != wordiest} | {"text": wordiest}
    is_chosen = choices.get("text", "").casefold() in map(str.casefold, header)
    return _Layout(first, header, roles) if "text" in roles or is_chosen else None


def _named(row: Sequence[str], known: Collection[str]) -> int:
    """How many headings it has, of either kind of sheet. Names of genres count as one."""
    cells = {fold(cell): cell for cell in row[: limits.SHEET_COLUMNS]}
    others = (key in known or bool(role_of(cell)) for key, cell in cells.items() if key not in _GENRES)
    return sum(others) + (not _GENRES.isdisjoint(cells))


def _width(row: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)


def _describes_files(name: str, rows: Rows, layout: _Layout, texts: Collection[str]) -> bool:
    """A metadata sheet may have notes that read like messages, or head its column of files "text"."""
    below, at_text = rows[layout.first :], layout.roles.get("text", -1)
    is_headed = at_text >= 0 and fold(layout.header[at_text]) in _TEXT_HEADINGS
    if "metadata" in name.lower() and not is_headed:
        return True
    for at in (at for at, heading in enumerate(layout.header) if role_of(heading) == "file"):
        cells = list(map(grids.cell_text, columns.cells_of(below, at)))
        are_names = all(stem(cell) != cell or re.fullmatch(r"[^\W_]+_[^\W_][\w ]*", cell) for cell in cells)
        is_id = fold(layout.header[at]) == "id"
        if at == at_text and columns.share_of_messages(cells) >= 0.25:
            continue
        if are_names if at == at_text else not is_headed and (are_names or not is_id):
            return True
        listing = Sheet([{"file": cell} for cell in cells if cell != name.rpartition("/")[2]])
        found = len(listing.rows) - len(listing.unmatched(own for own in texts if "#" not in own))
        # The ids of messages may be some files' names by chance.
        if found > (len(cells) / 2 if is_id else 0) or ("metadata" in name.lower() and not is_id):
            return True
    return False


def _delimited(data: bytes, choices: Choices) -> list[grids.Grid]:
    """The right delimiter is the one under which the header names most roles, and the rows are most even."""
    text = unix_lines(decode(data)).replace("\0", "").rstrip("\x1a")
    limits.check_length(0, text.count("\n"))
    best, delimiter = (0, 0.0), ""
    for mark in grids.DELIMITERS:
        rows = list(islice(_reader(text[:_OPENING], mark), columns.ROWS_AS_EVIDENCE))
        if layout := _layout(rows, choices):
            widths = [len(row) for row in rows[layout.first :] if any(row)]
            even = sum(width >= len(layout.header) > 1 for width in widths) / max(len(widths), 1)
            named = sum(fold(heading) in _KNOWN_HEADINGS for heading in layout.header)
            if (score := (named + 1, even if even > 0.9 else 0)) > best:
                best, delimiter = score, mark if named > 1 or even > 0.9 else "\t"
        # Under a wrong delimiter, each row of a metadata sheet is one cell that can read like a message.
        elif (named := max(map(_headings_in, rows[:_ROWS_ABOVE_HEADER]), default=0)) >= max(best[0], 1):
            best, delimiter = (named + 1, 0), ""
    return [grids.Grid("", _rows(text, delimiter))] if delimiter else []


def _headings_in(row: Sequence[str]) -> int:
    if _width(row) < 2 or any(map(columns.is_message, row[:3])):
        return 0
    return sum(bool(role_of(cell)) or fold(cell) in _KNOWN_HEADINGS for cell in row[: limits.SHEET_COLUMNS])


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    # Spaces before a cell are the writer's own, unless the file has them after every delimiter.
    lines = [line for line in text[:2000].split("\n")[:5] if delimiter in line]
    is_spaced = bool(lines) and all(line.partition(delimiter)[2].startswith(" ") for line in lines)
    return csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict, skipinitialspace=is_spaced)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in _reader(text, delimiter, strict=True):
            rows.append(row)
        is_sound = True
    except csv.Error as error:
        if delimiter != "\t":
            raise Refusal(f"The sheet has an unmatched quotation mark in row {len(rows) + 1}.") from error
        is_sound = False
    if delimiter == "\t":
        # Most programs quote nothing between tabs, so there a quotation mark may be the message's own.
        lines = [line.split("\t") for line in text.split("\n") if line]
        widths = {len(line) for line in lines}
        if not is_sound or (len(lines) != sum(map(bool, rows)) and len(widths) == 1 and widths != {1}):
            rows = lines
    return [[grids.typed_text(cell) if cell[:1] == "'" else cell for cell in row] for row in rows]
