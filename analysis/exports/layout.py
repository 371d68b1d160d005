"""A report's sections as the plain data from which HTML and PDF are set."""

from collections.abc import Callable, Sequence
from typing import Any

from stylolib.progress import Progress, silently, tracked
from stylolib.reports.exports import pictures
from stylolib.reports.schema import Block, Chart, Files, Paragraph, Section, Shading, Table, without_links

MOST_ROWS = 2000
COLUMNS_A_TABLE = 10
TEXT_WIDTH = 170  # millimetres
Part = dict[str, Any]


def laid_out(
    sections: Sequence[Section], shade: Callable[[Shading], Part] | None = None, progress: Progress = silently
) -> list[Part]:
    """Without `shade`, shaded texts are left out."""
    return [
        {"title": section.title, "blocks": parts}
        for section in tracked(sections, len(sections), "Setting the report", progress)
        if (parts := [part for block in section.blocks for part in _parts(block, shade)])
    ]


def _parts(block: Block, shade: Callable[[Shading], Part] | None) -> list[Part]:
    if isinstance(block, Files):
        return []
    if isinstance(block, Paragraph):
        return [block.model_dump()]
    heading = {"kind": block.kind, "title": block.title, "note": without_links(block.note)}
    if isinstance(block, Chart):
        drawing = pictures.svg(block.spec, width=TEXT_WIDTH, stretch=False)
        return [{**heading, "svg": drawing, "size": pictures.size(drawing)}]
    if isinstance(block, Shading):
        return [heading | shade(block)] if shade else []
    return [heading | part for part in _table(block)]


def _table(table: Table) -> list[Part]:
    """A wide table is set in parts, each with the first column."""
    numeric, width = table.numeric_columns(), len(table.columns)
    rows = table.rows[: max(MOST_ROWS * COLUMNS_A_TABLE // max(width, COLUMNS_A_TABLE), 1)]
    cut = {
        "note": f"{without_links(table.note)} The first {len(rows):,} of {len(table.rows):,} rows.".strip()
    }
    parts = []
    for first in range(1, max(width, 2), COLUMNS_A_TABLE - 1):
        shown = [0, *range(first, min(first + COLUMNS_A_TABLE - 1, width))]
        cells = [[(table.shown(row[n], table.columns[n]), numeric[n]) for n in shown] for row in rows]
        columns = [(table.columns[n], numeric[n]) for n in shown]
        parts.append({"columns": columns, "rows": cells} | (cut if len(rows) < len(table.rows) else {}))
    return parts
