import json
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import kombu
import psycopg
import pytest

from stylolib.errors import Refusal
from stylosite.embedded import download, services
from stylosite.embedded.home import secret_key
from stylosite.embedded.programs import Program
from stylosite.embedded.worker import concurrency
from tests.processes import eventually, living, needs_proc, parents, service_pid, service_processes
from tests.servers import environment_for

pytestmark = needs_proc

HOLD_SERVICES = """
import json, os, signal, sys
from stylosite.embedded import services
signal.signal(signal.SIGINT, signal.default_int_handler)
with services():
    print(json.dumps([os.environ["DATABASE_URL"], os.environ["REDIS_URL"]]), flush=True)
    sys.stdin.read()
"""


class Command:
    """A process that uses the services until its standard input closes."""

    def __init__(self, env):
        self.process = subprocess.Popen(
            [sys.executable, "-c", HOLD_SERVICES], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def ready(self):
        self.database, self.broker = json.loads(self.process.stdout.readline())
        return self

    def sql(self, statement):
        with psycopg.connect(self.database) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchone()[0] if cursor.description else None

    def both_answer(self):
        try:
            with kombu.Connection(self.broker, transport_options={"max_retries": 0}) as connection:
                return connection.default_channel.client.ping() and self.sql("select true")
        except psycopg.OperationalError, kombu.exceptions.OperationalError:
            return False

    def finish(self):
        self.process.__exit__(None, None, None)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Too long for a socket, awkward to quote, and inside a folder that other users cannot enter."""
    return tmp_path_factory.mktemp("embedded") / ("Zoë's texts, 100% " + "long " * 25).strip()


@pytest.fixture
def command(home):
    with ExitStack() as stack:

        def start(home=home, **variables):
            started = Command(environment_for(home, **variables))
            stack.callback(started.finish)
            return started

        yield start


@pytest.fixture
def in_new_home(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLOSITE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_commands_started_at_once_share_servers_until_the_last_ends(command, home):
    first, second = command(), command()
    first.ready().sql("create table shared as select 'kept' as word")
    assert second.ready().sql("select word from shared") == "kept"
    processes = service_processes(home, "postgres", "valkey")

    first.finish()
    assert second.both_answer()
    second.finish()
    eventually(lambda: not living(processes), seconds=0.5)
    assert not Path(second.broker.removeprefix("redis+socket://")).parent.exists()

    assert command().ready().sql("select word from shared") == "kept"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_command_however_it_ends(command, home, ending):
    user = command().ready()
    processes = service_processes(home, "postgres", "valkey")
    user.process.send_signal(ending)
    eventually(lambda: not living(processes))


@pytest.mark.parametrize("name", ["postgres", "valkey"])
@pytest.mark.parametrize("victim", ["server", "keeper"])
def test_a_killed_server_comes_back_with_the_data(command, home, name, victim):
    user = command().ready()
    user.sql(f"create table {name}_{victim} as select 7 as n")
    server = service_pid(home, name)
    os.kill(server if victim == "server" else parents()[server], signal.SIGKILL)
    eventually(lambda: not living([server]))
    eventually(user.both_answer)
    assert user.sql(f"select n from {name}_{victim}") == 7


def test_servers_are_private_and_durable(command, home):
    user = command(STYLOSITE_THROWAWAY="").ready()
    assert user.sql("show listen_addresses") == ""
    assert (user.sql("show fsync"), user.sql("show synchronous_commit")) == ("on", "on")
    assert user.sql("select upper('é')") == "É"
    sockets = [Path(user.sql("show unix_socket_directories")), Path(user.broker.partition("://")[2]).parent]
    for folder in (home, *home.iterdir(), *sockets):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_first_start_killed_during_initdb_is_harmless(command, tmp_path):
    interrupted = command(tmp_path)
    eventually(lambda: (tmp_path / "postgres.new" / "PG_VERSION").exists())
    interrupted.process.kill()
    assert command(tmp_path).ready().both_answer()


def test_only_the_missing_server_is_started(in_new_home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql:///theirs")
    monkeypatch.delenv("REDIS_URL")
    with services():
        assert os.environ["DATABASE_URL"] == "postgresql:///theirs"
        assert os.environ["REDIS_URL"].startswith("redis+socket://")
    assert "REDIS_URL" not in os.environ
    assert not (in_new_home / "postgres").exists()


def test_a_database_that_cannot_start_is_refused(in_new_home, monkeypatch):
    (in_new_home / "postgres").mkdir(parents=True)
    monkeypatch.delenv("DATABASE_URL")
    with (
        pytest.raises(Refusal, match=r"postgres server does not start \(.+\); see .*postgres.log"),
        services(),
    ):
        pass


def test_an_unfinished_download_is_started_afresh(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "_reachable_cache", lambda: tmp_path)
    leftover = tmp_path / download.FOLDER / "bin" / "postgres"
    leftover.parent.mkdir(parents=True)
    leftover.touch()
    monkeypatch.setattr(Program, "failure", lambda *_, **__: "connection lost")
    for _ in range(2):
        with pytest.raises(Refusal, match=r"Could not download .*connection lost"):
            download.binaries()
    assert not leftover.exists()


def test_a_home_that_is_a_file_is_refused(in_new_home):
    in_new_home.touch()
    with pytest.raises(Refusal, match="STYLOSITE_HOME"):
        secret_key()


def test_each_home_has_one_private_secret_key(in_new_home, monkeypatch):
    with ThreadPoolExecutor(8) as pool:
        (key,) = {future.result() for future in [pool.submit(secret_key) for _ in range(8)]}
    assert len(key) >= 50
    assert stat.S_IMODE((in_new_home / "secrets" / "key").stat().st_mode) == 0o600
    monkeypatch.setenv("STYLOSITE_HOME", str(in_new_home.with_name("other")))
    assert secret_key() != key


@pytest.mark.parametrize("value", ["0", "-1", "many"])
def test_a_senseless_number_of_workers_is_refused(monkeypatch, value):
    monkeypatch.setenv("STYLOSITE_WORKERS", value)
    with pytest.raises(Refusal, match="STYLOSITE_WORKERS"):
        concurrency()
