"""Reading and writing rows that hold whole texts or packed arrays, without escaping their bytes."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


def raw_rows(rows: QuerySet[Any, Any]) -> list[Any]:
    """Django has bytes sent as hexadecimal text, which for packed arrays takes several times as long.

    The rows must hold no JSON, which Django cannot read in this form.
    """
    with connection.execute_wrapper(_in_binary):
        return list(rows)


def _in_binary(execute: Any, sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
    from psycopg.pq import Format

    context["cursor"].cursor.format = Format.BINARY
    return execute(sql, parameters, many, context)


def insert(model: type[Model], rows: Iterable[Model], *, ignore_conflicts: bool = False) -> None:
    """One at a time, since Django sends several as array literals, in which every value is escaped."""
    model._default_manager.bulk_create(rows, batch_size=1, ignore_conflicts=ignore_conflicts)
