"""Finds a table of frequencies in a file, as stylo, R, pandas or a spreadsheet saves one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import fold
from stylolib.reading.formats import grids
from stylolib.reading.messages.columns import headed_roles
from stylolib.reading.metadata.sheets import role_of

MOST_TEXTS = 20_000

Rows = list[list[str]]

_QUOTED = r'"(?:[^"\\\r\n]|\\.)*+"'
_FIRST_ROW = rf"{_QUOTED}(?:[ \t]++(?:[\d.eE+-]++|NA))++[ \t]*+[\r\n]"
_STYLOS_OPENING = re.compile(rf"(?:\xef\xbb\xbf)?(?:{_QUOTED}[ \t]*+)++[\r\n]++{_FIRST_ROW}".encode())
_LINE_OF_FIGURES = re.compile(rb'[\dA]["%]?[ \t,;|]+"?(?:[\d.,eE+-]++|NA)[%" \t,;|]*+(?:[\r\n]|$)')
_FIGURE = re.compile(r"[+-]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][+-]?\d++)? ?%?")
_ABSENT = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-", "–", "—"))
_TOTALS = frozenset(
    ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "somme", "totale", "mean", "average")
)
_OUR_LABELS = ["Text", "Author", "Work", "Words"]
_ROWS_ABOVE_HEADER = 10
_ROWS_AS_EVIDENCE = 3
_MOST_FIELDS = 20


@dataclass(frozen=True)
class FrequencyTable:
    texts: list[str]
    terms: list[str]
    per_cent: NDArray[np.float64]  # a row for each text
    labels: Rows = field(default_factory=list)  # other columns' headings, and a row for each text
    lengths: list[int] | None = None


def find_table(name: str, data: bytes) -> FrequencyTable | None:
    if _STYLOS_OPENING.match(data):
        limits.check_size(len(data))
        rows = grids.delimited_rows(grids.delimited_text(data).replace("\t", " "), " ")
        return _stylos_table([cells for row in rows if (cells := list(filter(None, row)))])
    is_sheet = name.lower().endswith(grids.SUFFIXES)
    # Any other file is looked at only if it ends in rows of figures.
    if not is_sheet and not _LINE_OF_FIGURES.search(data[-1000:].replace(b"\0", b"")):
        return None
    try:
        limits.check_size(len(data), limits.SHEET_BYTES)
        is_workbook = grids.is_workbook(name, data)
        openings = grids.workbook_grids(data, most_rows=5 * _ROWS_ABOVE_HEADER) if is_workbook else []
        if is_workbook and all(_header_at(grid.rows) is None for grid in openings):
            return None
        workbook = grids.workbook_grids(data) if is_workbook else None
        text = grids.delimited_text(data) if workbook is None else ""
    except Refusal:
        return None  # it is refused again when it is read as a sheet or a text
    found = [grid.rows[at:] for grid in workbook or () if (at := _header_at(grid.rows)) is not None]
    if len(found) > 1:
        raise Refusal("The workbook holds several frequency tables. Save each as a file of its own.")
    for delimiter in ";\t|, " if text else "":
        if (at := _header_at(grids.opening_rows(text, delimiter))) is not None:
            found = [grids.delimited_rows(text, delimiter)[at:]]
            break
    return _saved_table(_trimmed(found[0])) if found else None


def _header_at(rows: Iterable[list[str]]) -> int | None:
    """The place of a row of names over rows that are mostly figures."""
    opening = [(at, row) for at, row in enumerate(islice(rows, 5 * _ROWS_ABOVE_HEADER)) if any(row)]
    for place, (at, header) in enumerate(opening[:_ROWS_ABOVE_HEADER]):
        names, *below = _trimmed([row for _, row in opening[place : place + 1 + _ROWS_AS_EVIDENCE]])
        if _is_our_export(header) and below and _share_of_figures(below[0][3:]) == 1:
            return at
        width = max(map(len, below), default=0)
        is_shaped = len(below) > 1 and width > 2 and width - 1 <= len(names) and sum(map(bool, names)) > 1
        if is_shaped and _share_of_figures(names) < 0.3 and _share_of_figures([*chain(*below)]) >= 0.5:
            return None if _describes_files(names, below) or _holds_messages(names, below) else at
    return None


def _is_our_export(header: list[str]) -> bool:
    return header[:4] == _OUR_LABELS and len(header) > 4 and all(term == term.lower() for term in header[4:])


def _share_of_figures(cells: list[str]) -> float:
    present = [cell for cell in cells if cell not in _ABSENT]
    return sum(bool(_FIGURE.fullmatch(cell)) for cell in present) / max(len(present), 1)


def _describes_files(header: list[str], rows: Rows) -> bool:
    """A metadata sheet may be mostly numbers too, such as authors' codes and years."""
    roles = set(map(role_of, header[:_MOST_FIELDS]))
    figures = [_number(cell) for row in rows for cell in row if _FIGURE.fullmatch(cell)]
    if "file" not in roles:
        return False
    if len(header) > _MOST_FIELDS:
        return max(figures) > 100
    return bool(roles - {"file", None}) or max(figures) > 100 or all(map(float.is_integer, figures))


def _holds_messages(header: list[str], rows: Rows) -> bool:
    """Posts come with many figures, such as ids and counts of likes. Frequencies are fractions, up to 100."""
    figures = [_number(cell) for row in rows for cell in row if _FIGURE.fullmatch(cell)]
    return "text" in headed_roles(header, rows) and (
        max(figures) > 100 or all(map(float.is_integer, figures))
    )


def _trimmed(rows: Rows) -> Rows:
    """Without empty rows, and without the empty columns on either side."""
    rows = grids.counted(row[:] for row in rows if any(row))
    margin = min(next(at for at, cell in enumerate(row) if cell) for row in rows)
    return [row[margin:] for row in rows]


def _number(cell: str) -> float:
    try:
        return float(cell) if cell not in _ABSENT else 0.0
    except ValueError:
        if _FIGURE.fullmatch(cell):
            return float(cell.replace(",", ".").rstrip(" %"))
        raise Refusal(f"The frequency table has a cell that is no number: “{cell[:40]}”.") from None


def _stylos_table(rows: Rows) -> FrequencyTable:
    """stylo saves texts across, but holds them downwards, and so tables saved from R come both ways."""
    across, *body = rows
    down, cells = [row[0] for row in body], _figures(body, len(across))
    is_downwards = _like_texts(down)[0] > _like_texts(across)[0]
    return _checked(
        FrequencyTable(down, across, cells) if is_downwards else FrequencyTable(across, down, cells.T)
    )


def _saved_table(rows: Rows) -> FrequencyTable:
    header, *body = rows
    # Lines under the table may be notes, and its header may be printed again on each page.
    while not any(body[-1][1:]) and (" " in body[-1][0] or body[-1][0].startswith("#")):
        body.pop()
    body = [row for row in body if row != header]
    if len(header) < max(map(len, body[:_ROWS_AS_EVIDENCE])):
        # R writes no heading over the rows' names. They come first, unless someone has moved them to the end.
        header = [*header, ""] if _names_come_last(body[:_ROWS_AS_EVIDENCE]) else ["", *header]
    else:
        body = [row + [""] * (len(header) - len(row)) for row in body]
    of_words = _columns_of_words(header, body)
    named = next((at for at in of_words if role_of(header[at]) == "file"), of_words[0])
    # A first column without a heading counts the rows.
    others = {*of_words, *([0] if not header[0] else [])}
    counted = [at for at in range(len(header)) if at not in others and (header[at] or _has_cells(body, at))]
    if not counted:
        raise Refusal("The frequency table has no column that holds only figures.")
    for row in body:
        _check_width(row, len(header) - 1)
    cells = _figures([[row[named], *(row[at] for at in counted)] for row in body], len(counted))

    down, cells = _without_total([row[named] for row in body], cells)
    across, transposed = _without_total([header[at] for at in counted], cells.T)
    described = [at for at in of_words if at != named]
    labels = [[row[at] for at in described] for row in [header, *body[: len(down)]]] if described else []
    if _is_our_export(header):
        lengths = transposed[0].clip(0, 2**31).astype(int).tolist()
        return _checked(FrequencyTable(down, across[1:], transposed[1:].T, labels, lengths))
    if _like_texts(down, header[named]) > _like_texts(across):
        table = FrequencyTable(down, across, transposed.T, labels)
    else:
        table = FrequencyTable(across, down, transposed)
    if table.per_cent.sum(axis=1).max() <= 1.01 and not body[0][counted[0]].endswith("%"):
        raise Refusal("The table's figures seem to be shares of 1. Multiply them by 100, to give per cent.")
    return _checked(table)


def _names_come_last(rows: Rows) -> bool:
    firsts, lasts = ([row[at] for row in rows] for at in (0, -1))
    counts_rows = firsts == [str(number) for number in range(1, len(rows) + 1)]
    return not counts_rows and _share_of_figures(firsts) > _share_of_figures(lasts) < 0.3


def _columns_of_words(header: list[str], body: Rows) -> list[int]:
    if _is_our_export(header):
        return [0, 1, 2]
    sample = body[:50]
    columns = (["".join(row[at : at + 1]) for row in sample] for at in range(len(header)))
    found = [
        at for at, cells in enumerate(columns) if set(cells) - _ABSENT and _share_of_figures(cells) < 0.3
    ]
    if not found and not all(row[0].isdecimal() for row in sample):
        raise Refusal("The frequency table has no column of terms or of texts' names. Add one.")
    return found or [0]


def _has_cells(body: Rows, column: int) -> bool:
    return any("".join(row[column : column + 1]) for row in body)


def _check_width(row: list[str], width: int) -> None:
    if len(row) != width + 1:
        raise Refusal(
            f"The frequency table has {width:,} columns, but its row “{row[0][:40]}” has "
            f"{len(row) - 1:,} figures: save it again."
        )


def _figures(rows: Rows, width: int) -> NDArray[np.float64]:
    for row in rows:
        _check_width(row, width)
    return np.array([list(map(_number, row[1:])) for row in rows], float)


def _without_total(names: list[str], cells: NDArray[np.float64]) -> tuple[list[str], NDArray[np.float64]]:
    """A last row of sums. "Total" may also be a word, but then not one as frequent as all the others."""
    while len(names) > 2 and fold(names[-1]) in _TOTALS:
        if names[-1].islower() and (cells[-1] < 0.98 * cells[:-1].sum(axis=0)).any():
            break
        names, cells = names[:-1], cells[:-1]
    return names, cells


def _like_texts(names: Sequence[str], heading: str = "") -> tuple[float, bool, float]:
    """Texts are named Author_Title, or stand under a heading that says so, or have capitals or digits."""
    unlike_words = sum(bool(re.search(r"\d|\.\w", name)) or name != name.lower() for name in names)
    return (
        sum("_" in name for name in names) / len(names),
        role_of(heading) == "file",
        unlike_words / len(names),
    )


def _checked(table: FrequencyTable) -> FrequencyTable:
    if not (table.per_cent >= 0).all() or table.per_cent.sum(axis=1).max() > 101:
        raise Refusal(
            "The table's figures are not frequencies in per cent: divide each count by its text's length, "
            "and multiply by 100."
        )
    if len(table.texts) > MOST_TEXTS or len(set(filter(None, table.texts))) < len(table.texts):
        raise Refusal(f"A frequency table needs a name of its own for each text, and at most {MOST_TEXTS:,}.")
    if not all(table.terms):
        raise Refusal("The frequency table has figures without a term. Name their row or column.")
    return table
