import os
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.integration.programs import program, running
from tests.processes import eventually
from tests.servers import STYLOSITE, environment_for, free_port

pytestmark = pytest.mark.long


def test_postgresql_14_is_refused_before_anything_is_stored(tmp_path):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        fetching = [
            program("micromamba", "conda-forge"),
            "create",
            "-qy",
            "-p",
            f"{folder}/14",
            "-c",
            "conda-forge",
        ]
        subprocess.run([*fetching, "postgresql=14"], check=True)
        # PostgreSQL will not run as root.
        own = {"user": "nobody" if os.geteuid() == 0 else None, "cwd": folder}
        subprocess.run(
            [f"{folder}/14/bin/initdb", "-D", "data", "-U", "stylosite", "-E", "UTF8", "-N"],
            check=True,
            **own,
        )
        url = f"postgresql://stylosite@127.0.0.1:{port}/postgres"
        with running(
            port, f"{folder}/14/bin/postgres", "-D", "data", "-p", port, "-h", "127.0.0.1", "-k", "", **own
        ):
            eventually(lambda: psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)
            env = environment_for(tmp_path, DATABASE_URL=url)
            done = subprocess.run(
                [*STYLOSITE, "serve", "--port=0"], env=env, capture_output=True, text=True, timeout=120
            )
            assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
            assert "PostgreSQL 15 or later is required (found 14" in done.stderr
            with psycopg.connect(url) as database:
                assert not database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").fetchall()
