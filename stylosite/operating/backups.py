"""A backup is a ZIP of each table in PostgreSQL's binary COPY format, with the migrations that shaped them.

It holds no SQL and needs no pg_dump, whose version would have to match the server's.
"""

import os
import shutil
import tempfile
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from psycopg.sql import SQL, Composed, Identifier
from pydantic import BaseModel

from stylolib.errors import Refusal

MANIFEST = "stylosite-backup.json"


class Manifest(BaseModel):
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    sequences: dict[str, int]
    secret_key: str


def back_up(path: Path, *, secret_key: str = "") -> None:
    """Write the database as it is at one moment. The file appears whole or not at all, for its owner only."""
    try:
        if path.exists() and not _is_replaceable(path):
            raise Refusal(f"{path} exists and is not a Stylosite backup: choose another name.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name[:50]}.") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    _write(archive, secret_key)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise Refusal(f"The backup cannot be written to {path}: {error.strerror}.") from error


def restore(path: Path, *, replace: bool = False) -> Manifest:
    """All in one transaction, so a failure changes nothing. The schema is left as it was at the backup."""
    damaged = Refusal(f"{path} is damaged, or is not a Stylosite backup. Nothing was changed.")
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            if archive.testzip() or not manifest.columns.keys() <= set(archive.namelist()):
                raise damaged
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
        raise damaged from error
    with ZipFile(path) as archive, transaction.atomic():
        _check_unused(replace)
        _make_tables(manifest)
        if manifest.columns.keys() != _columns().keys():
            raise damaged
        try:
            _fill_tables(archive, manifest)
        except (DataError, IntegrityError, ProgrammingError) as error:
            raise damaged from error
    return manifest


def _is_replaceable(path: Path) -> bool:
    if not path.is_file() or not is_zipfile(path):
        return path.is_file() and not path.stat().st_size
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


@transaction.atomic
def _write(archive: ZipFile, secret_key: str) -> None:
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        columns = _columns()
        if not columns:
            raise Refusal("There is nothing to back up: check STYLOSITE_HOME or DATABASE_URL.")
        for table, names in columns.items():
            with (
                archive.open(table, "w", force_zip64=True) as member,
                cursor.copy(_copy(table, names, "TO STDOUT")) as rows,
            ):
                for row in rows:
                    member.write(row)
        cursor.execute(
            "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema()"
            " AND last_value IS NOT NULL AND sequencename ^@ ANY(%s::text[])",
            [list(columns)],
        )
        sequences = dict(cursor.fetchall())
    manifest = Manifest(migrations=_applied(), columns=columns, sequences=sequences, secret_key=secret_key)
    archive.writestr(MANIFEST, manifest.model_dump_json())


def _applied() -> list[tuple[str, str]]:
    return list(MigrationRecorder(connection).applied_migrations())


def _columns() -> dict[str, list[str]]:
    """Of the tables that migrations made. That leaves out the cache, whose values are pickles."""
    prefixes = [f"{app}_" for app, _ in _applied()]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT table_name, array_agg(column_name::text ORDER BY ordinal_position)"
            " FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)"
            " WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'"
            " AND table_name ^@ ANY(%s::text[]) GROUP BY table_name ORDER BY table_name",
            [prefixes and [*prefixes, "django_"]],
        )
        return dict(cursor.fetchall())


def _check_unused(replace: bool) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user"
            " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        if cursor.rowcount:
            raise Refusal("The database is in use: stop the site, its workers and other commands first.")
        for table in {"projects_user", "projects_project", "corpora_corpus"} & _columns().keys():
            cursor.execute(f"SELECT FROM {table} LIMIT 1")
            if cursor.rowcount and not replace:
                raise Refusal("This site already holds data: pass --replace to delete it all and restore.")


def _make_tables(manifest: Manifest) -> None:
    known = MigrationExecutor(connection).loader.graph.nodes
    for app, name in manifest.migrations:
        if (app, name) not in known:
            raise Refusal(
                "The backup has single sign-on accounts: set OIDC_ISSUER and OIDC_CLIENT_ID first."
                if app == "socialaccount"
                else f"The backup comes from a newer Stylosite (it has {app}.{name}): upgrade first."
            )
    _for_all_tables("DROP TABLE {} CASCADE")
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    in_order = dict.fromkeys(node for last in manifest.migrations for node in graph.forwards_plan(last))
    executor.migrate(manifest.migrations, plan=[(graph.nodes[node], False) for node in in_order])
    connection.check_constraints()


def _fill_tables(archive: ZipFile, manifest: Manifest) -> None:
    _for_all_tables("TRUNCATE {}")
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for table, names in manifest.columns.items():
            with archive.open(table) as member, cursor.copy(_copy(table, names, "FROM STDIN")) as rows:
                shutil.copyfileobj(member, rows)
        for sequence, value in manifest.sequences.items():
            cursor.execute("SELECT setval(quote_ident(%s), %s)", [sequence, value])
    connection.check_constraints()


def _for_all_tables(statement: str) -> None:
    if tables := _columns():
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join(map(connection.ops.quote_name, tables))))


def _copy(table: str, columns: list[str], direction: str) -> Composed:
    names = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {} (FORMAT binary)").format(Identifier(table), names, SQL(direction))
