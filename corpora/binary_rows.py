"""Reading and writing rows that hold whole texts or packed arrays, without escaping their bytes."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.db import connection, connections
from django.db.models import Field, Model, QuerySet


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
    """By COPY if it can be. Django sends several rows as array literals, in which every value is escaped."""
    if ignore_conflicts:
        for is_large, run in groupby(rows, _is_large):
            model._default_manager.bulk_create(run, batch_size=1 if is_large else 500, ignore_conflicts=True)
        return
    if not (rows := list(rows)):
        return
    table, fields = model._meta.db_table, model._meta.concrete_fields
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')::regclass) FROM generate_series(1, %s)",
            [table, len(rows)],
        )
        keys = cursor.fetchall()
    for row, (pk,) in zip(rows, keys, strict=True):
        row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
        row.pk, row._state.adding, row._state.db = pk, False, connection.alias
    names = _listed(fields)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {names} FROM {table} LIMIT 0")
        types = [column.type_code for column in cursor.description]
        statement = f"COPY {table} ({names}) FROM STDIN (FORMAT BINARY)"
        with connection.wrap_database_errors, cursor.copy(statement) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row([field.pre_save(row, True) for field in fields])


def _is_large(row: Model) -> bool:
    return any(isinstance(value, bytes) and len(value) > 2000 for value in vars(row).values())


def insert_alike(row: Model, name: str, values: Sequence[int]) -> None:
    """A copy of the row for each of these values of one field, unless there is such a row already."""
    fields = [field for field in row._meta.concrete_fields if field.name != name and not field.primary_key]
    (varied,) = (field for field in row._meta.concrete_fields if field.name == name)
    database = connections[connection.alias]
    places = ", ".join(f"%s::{field.cast_db_type(connection)}" for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {row._meta.db_table} ({_listed([*fields, varied])})"
            f" SELECT {places}, unnest(%s::bigint[]) ON CONFLICT DO NOTHING",
            [
                *(field.get_db_prep_save(field.pre_save(row, True), database) for field in fields),
                list(values),
            ],
        )


def update(model: type[Model], rows: Sequence[Model], names: Sequence[str]) -> None:
    """As `bulk_update`, which is a hundred times slower. It is for short values."""
    if not rows:
        return
    by_name = {field.name: field for field in model._meta.concrete_fields}
    table, fields = model._meta.db_table, [by_name[name] for name in ("id", *names)]
    arrays = ", ".join(f"%s::{field.cast_db_type(connection)}[]" for field in fields)
    assigned = ", ".join(f'"{field.column}" = changed."{field.column}"' for field in fields[1:])
    database = connections[connection.alias]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {assigned} FROM unnest({arrays}) AS changed ({_listed(fields)})"
            f" WHERE {table}.id = changed.id",
            [
                [field.get_db_prep_save(getattr(row, field.attname), database) for row in rows]
                for field in fields
            ],
        )


def _listed(fields: Sequence[Field[Any, Any]]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)
