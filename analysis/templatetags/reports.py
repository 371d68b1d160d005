from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString

from stylolib.reports.exports import pictures
from stylolib.reports.exports.spreadsheets import WRITERS
from stylolib.reports.schema import Block, Cell, Files, Link, Section, Shading, Table

register = template.Library()


@register.inclusion_tag("analysis/_table.html", takes_context=True)
def report_table(context: template.Context, table: Table) -> dict[str, Any]:
    run = None if context.get("public") else context.get("run")
    numeric = table.numeric_columns()
    texts = f"{run.get_absolute_url()}texts/" if run else ""
    # A template would take half a second over a table of 2,000 rows.
    rows = [
        SafeString(
            "".join(
                _cell(table.shown(cell, column), _url(cell, texts), is_numeric=is_numeric)
                for cell, column, is_numeric in zip(row, table.columns, numeric, strict=True)
            )
        )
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


def _cell(text: str, url: str, *, is_numeric: bool) -> str:
    kind = "number" if is_numeric else "short" if len(text) < 14 else "long" if len(text) > 24 else ""
    content = f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)
    return f'<td class="{kind}">{content}</td>' if kind else f"<td>{content}</td>"


def _url(cell: Cell, texts: str) -> str:
    if not texts or not isinstance(cell, Link):
        return ""
    query = {key: value for key in ("start", "end", "search") if (value := getattr(cell, key))}
    return f"{texts}{cell.document}/" + (f"?{urlencode(query)}" if query else "") + "#marked" * bool(cell.end)
