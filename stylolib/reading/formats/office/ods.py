"""ODS (OpenDocument spreadsheet), packed or flat."""

from stylolib.reading import limits
from stylolib.reading.formats.grids import Grid, cell_text, fill_down, typed_text
from stylolib.reading.formats.markup import Attributes, Handler

_MOST_SPACES = 100
_CELLS = ("table-cell", "covered-table-cell")
_BESIDE_THE_VALUE = frozenset(("annotation", "frame", "custom-shape", "shapes", "tracked-changes"))


def _count(attributes: Attributes, name: str) -> int:
    value = attributes.get(name, "")
    return int(value[:9]) if value.isdecimal() else 1


class _Workbook(Handler):
    """Empty rows and cells are written as repeats, up to the sheet's edge, so they wait for a filled one."""

    def __init__(self, as_typed: bool) -> None:
        super().__init__()
        self._as_typed = as_typed
        self.grids: list[Grid] = []
        self._style = ""
        self._hidden_styles: set[str] = set()
        self._merges: list[tuple[int, int, int]] = []
        self._row: list[str] = []
        self._row_repeats = 1
        self._cell: Attributes = {}
        self._text: list[str] = []
        self._empty_rows = self._empty_cells = self._cells = 0

    def enter(self, name: str, attributes: Attributes) -> None:
        if name == "style":
            self._style = attributes.get("name", "")
        elif name == "table-properties" and attributes.get("display") == "false":
            self._hidden_styles.add(self._style)
        elif not _BESIDE_THE_VALUE.isdisjoint(self.path):
            return
        elif name == "table":
            is_hidden = attributes.get("style-name") in self._hidden_styles
            self.grids.append(Grid(attributes.get("name", ""), is_hidden=is_hidden))
            self._merges, self._empty_rows = [], 0
        elif name == "table-row":
            self._row, self._empty_cells = [], 0
            self._row_repeats = _count(attributes, "number-rows-repeated")
        elif name in _CELLS:
            self._cell, self._text = attributes, []
        elif name == "s":
            self._text.append(" " * min(_count(attributes, "c"), _MOST_SPACES))
        elif name in ("p", "tab", "line-break"):
            self._text.append("\t" if name == "tab" else "\n")

    def data(self, text: str) -> None:
        if "p" in self.path and _BESIDE_THE_VALUE.isdisjoint(self.path):
            self._text.append(text)

    def leave(self, name: str) -> None:
        if not self.grids or not _BESIDE_THE_VALUE.isdisjoint(self.path):
            return
        rows = self.grids[-1].rows
        if name in _CELLS:
            self._add_cell(self._value() if name == "table-cell" else "", len(rows) + self._empty_rows)
        elif name == "table-row" and self._row:
            self._spend(self._empty_rows + (self._row_repeats - 1) * len(self._row))
            rows += [[] for _ in range(self._empty_rows)] + [self._row[:] for _ in range(self._row_repeats)]
            self._empty_rows = 0
        elif name == "table-row":
            self._empty_rows += self._row_repeats
        elif name == "table":
            fill_down(rows, self._merges)

    def _value(self) -> str:
        """A number as it is stored, since the shown one is rounded; but 007 keeps its noughts."""
        typed = "".join(self._text).removeprefix("\n")
        shown, stored = typed_text(typed) if self._as_typed else cell_text(typed), self._cell.get("value", "")
        if self._cell.get("value-type") == "date":
            return self._cell.get("date-value", shown).replace("T", " ").removesuffix(" 00:00:00")
        return stored if stored and shown.lstrip("0") != stored else shown

    def _add_cell(self, value: str, row: int) -> None:
        repeats = _count(self._cell, "number-columns-repeated")
        if not value:
            self._empty_cells += repeats
            return
        self._spend(self._empty_cells + repeats)
        self._row += [""] * self._empty_cells + [value] * repeats
        self._empty_cells = 0
        if (spanned := _count(self._cell, "number-rows-spanned")) > 1:
            self._merges += [(len(self._row) - back - 1, row, row + spanned) for back in range(repeats)]

    def _spend(self, cells: int) -> None:
        self._cells += cells
        limits.check_cells(self._cells)


def read_ods(markup: str, *, as_typed: bool = False) -> list[Grid]:
    workbook = _Workbook(as_typed)
    workbook.parse_xml(markup)
    return workbook.grids
