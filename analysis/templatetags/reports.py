from typing import Any

from django import template
from django.urls import reverse

from analysis.models import Run
from stylolib.reports.exports import pictures
from stylolib.reports.exports.spreadsheets import WRITERS
from stylolib.reports.schema import Block, Cell, Files, Link, Section, Shading, Table

register = template.Library()


@register.inclusion_tag("analysis/_table.html", takes_context=True)
def report_table(context: template.Context, table: Table) -> dict[str, Any]:
    run = None if context.get("public") else context.get("run")
    numeric = table.numeric_columns()
    rows = [
        [
            {"text": table.shown(cell, column), "url": _url(cell, run), "numeric": is_numeric}
            for cell, column, is_numeric in zip(row, table.columns, numeric, strict=True)
        ]
        for row in table.rows
    ]
    return {"table": table, "columns": zip(table.columns, numeric, strict=True), "rows": rows}


@register.filter
def formats(block: Block) -> list[str]:
    """Those in which the block can be downloaded."""
    return list({"chart": pictures.FORMATS, "table": WRITERS}.get(block.kind, ()))


@register.simple_tag
def column_widths() -> dict[str, int]:
    return pictures.COLUMNS


@register.filter
def is_public(block: Block) -> bool:
    return not isinstance(block, Shading | Files)


@register.filter
def has_public_blocks(section: Section) -> bool:
    return any(map(is_public, section.blocks))


def _url(cell: Cell, run: Run | None) -> str:
    if run is None or not isinstance(cell, Link):
        return ""
    query = {key: value for key in ("start", "end", "search") if (value := getattr(cell, key))}
    return reverse(
        "run-text", args=[run.pk, cell.document], query=query, fragment="marked" if cell.end else None
    )
