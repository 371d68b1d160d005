from typing import Any

from django import template
from django.urls import reverse

from analysis.models import Run
from analysis.report import Cell, Link, Table

register = template.Library()


@register.inclusion_tag("analysis/_table.html")
def report_table(table: Table, run: Run) -> dict[str, Any]:
    numeric = table.numeric_columns()
    rows = [
        [
            {"text": table.shown(cell, column), "url": _url(cell, run), "numeric": is_numeric}
            for cell, column, is_numeric in zip(row, table.columns, numeric, strict=True)
        ]
        for row in table.rows
    ]
    return {"table": table, "columns": zip(table.columns, numeric, strict=True), "rows": rows}


def _url(cell: Cell, run: Run) -> str:
    if not isinstance(cell, Link):
        return ""
    query = {key: value for key in ("start", "end", "search") if (value := getattr(cell, key))}
    return reverse(
        "run-text", args=[run.pk, cell.document], query=query, fragment="marked" if cell.end else None
    )
