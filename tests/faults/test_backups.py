import os
import stat
import subprocess
from urllib.parse import urlsplit
from zipfile import ZipFile

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from projects.models import Project
from stylolib.errors import Refusal
from stylosite.operating.backups import MANIFEST, back_up, restore
from tests.building import add_files, finished_run
from tests.faults.drill import SMALL
from tests.processes import eventually, needs_proc
from tests.servers import STYLOSITE, environment_for

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'cache'"
SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE last_value IS NOT NULL ORDER BY 1"
OTHERS = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def every_row(database):
    tables = [table for (table,) in database.execute(TABLES)]
    rows = {table: sorted(database.execute(f'SELECT t::text FROM "{table}" t')) for table in tables}
    return rows | {"sequences": database.execute(SEQUENCES).fetchall()}


@pytest.fixture
def saved(transactional_db, corpus, owner, tmp_path):
    finished_run(corpus, owner)
    back_up(path := tmp_path / "backup.zip")
    return path


def rewritten(path, change):
    """With checksums that fit the changed members."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(changed := path.with_name("changed.zip"), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return changed


@needs_proc
def test_a_running_site_moves_to_another_server_row_for_row(live, user, tmp_path):
    corpus = user.new_corpus()
    user.finish(user.upload(corpus, SMALL, language="la"))
    user.finish(user.submit(corpus, method="delta"))
    live.wait_until_idle()
    backup = tmp_path / "site.zip"
    assert live.site.stylosite("backup", backup).returncode == 0
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    own_server = os.environ["DATABASE_URL"]
    url = urlsplit(own_server)._replace(path="/restored").geturl()
    env = environment_for(tmp_path / "home", DATABASE_URL=url, REDIS_URL=os.environ["REDIS_URL"])
    with psycopg.connect(own_server, autocommit=True) as server:
        server.execute("CREATE DATABASE restored")
        try:
            subprocess.run([*STYLOSITE, "restore", backup], env=env, check=True)
            with psycopg.connect(live.database_url) as original, psycopg.connect(url) as copy:
                assert every_row(original)["analysis_run"]
                assert every_row(copy) == every_row(original)
        finally:
            server.execute("DROP DATABASE restored")
    assert (tmp_path / "home/secrets/key").read_text() == (live.home / "secrets/key").read_text()


def test_only_a_sound_backup_and_the_flag_replace_what_is_there(saved):
    then = every_row(connection.connection)
    Project.objects.create(name="Made since")
    now = every_row(connection.connection)
    with pytest.raises(Refusal, match="--replace"):
        restore(saved)

    data = saved.read_bytes()
    with ZipFile(saved) as archive:
        middle = archive.getinfo("corpora_version").header_offset + 200
    for damaged in (b"", data[: len(data) // 2], data[:middle] + b"\0\0\0\0" + data[middle + 4 :]):
        saved.with_name("damaged.zip").write_bytes(damaged)
        with pytest.raises(Refusal, match="damaged"):
            restore(saved.with_name("damaged.zip"), replace=True)

    def from_the_future(members):
        members[MANIFEST] = members[MANIFEST].replace(b"0001_initial", b"9999_future")

    with pytest.raises(Refusal, match="newer Stylosite"):
        restore(rewritten(saved, from_the_future), replace=True)
    with psycopg.connect(connection.connection.info.dsn), pytest.raises(Refusal, match="in use"):
        restore(saved, replace=True)
    assert every_row(connection.connection) == now

    eventually(lambda: connection.connection.execute(OTHERS).fetchall() == [])
    restore(saved, replace=True)
    assert every_row(connection.connection) == then


def test_a_backup_from_before_an_upgrade_is_restored_and_then_migrated(saved):
    MigrationExecutor(connection).migrate([("sessions", None)])
    back_up(saved)
    call_command("migrate", verbosity=0)
    restore(saved, replace=True)
    assert "django_session" not in every_row(connection.connection)
    call_command("migrate", verbosity=0)
    assert every_row(connection.connection)["django_session"] == []
    assert Project.objects.get().runs.get().report.answer


def test_copies_are_still_found_in_a_backup_of_the_first_release(transactional_db, corpus, owner, tmp_path):
    add_files(corpus, {"Unknown_Copy.txt": corpus.texts.get(name="A_One.txt").version.content})
    before = finished_run(corpus, owner).report
    assert "100% of Unknown_Copy is in A_One" in before.data["cautions"][0]
    MigrationExecutor(connection).migrate([("corpora", "0001_initial")])
    back_up(path := tmp_path / "backup.zip")
    restore(path, replace=True)
    call_command("migrate", verbosity=0)
    assert finished_run(corpus, owner).report == before


def test_a_backup_overwrites_nothing_but_a_backup(db, tmp_path):
    (novel := tmp_path / "novel.txt").write_text("The only copy.")
    with pytest.raises(Refusal, match="not a Stylosite backup"):
        back_up(novel)
    with pytest.raises(Refusal, match="cannot be written"):
        back_up(tmp_path / "missing" / "backup.zip")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["The only copy."]
