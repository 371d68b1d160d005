"""The processes of docker-compose.yml, without Docker: servers over TCP, and nothing shared on disk."""

import secrets
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import psycopg
import pytest

from tests.processes import eventually, family, living, needs_proc
from tests.servers import environment_for, free_port
from tests.team import container, servers_over_tcp

pytestmark = needs_proc


@pytest.fixture
def team(tmp_path):
    """The variables that Compose gives to the web and worker containers."""
    with servers_over_tcp(tmp_path / "servers") as urls:
        yield urls | {
            "SECRET_KEY": secrets.token_hex(32),
            "ALLOWED_HOSTS": "stylosite.example.org",
            "CSRF_TRUSTED_ORIGINS": "",
            "STYLOSITE_HTTPS": "true",
            "STYLOSITE_WORKERS": "1",
        }


@pytest.mark.long
def test_a_worker_with_its_own_home_does_the_work_of_a_site_that_has_none(team, tmp_path):
    port = free_port()
    web_home, worker_home = tmp_path / "web", tmp_path / "worker"
    with (
        container(
            environment_for(web_home, **team), "serve", f"--port={port}", "--no-workers", "--demo"
        ) as web,
        container(environment_for(worker_home, **team), "worker") as worker,
    ):
        assert f"127.0.0.1:{port}" in web.stdout.readline()
        assert "http" not in web.stdout.readline(), "a team's logs must hold no sign-in link"
        with psycopg.connect(team["DATABASE_URL"]) as database:
            runs = "select state from analysis_run join projects_job on job_id = projects_job.id"
            assert database.execute(runs).fetchall() == [("done",)]

        assert build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").status == 200
        ping = ["--broker", team["REDIS_URL"], "inspect", "ping", "--timeout", "10"]
        ping += ["--destination", f"celery@{socket.gethostname()}"]
        subprocess.run([sys.executable, "-m", "celery", *ping], env=environment_for(worker_home), check=True)

        processes = family(web.pid, worker.pid)
    assert (web.returncode, worker.returncode) == (0, 0)
    eventually(lambda: not living(processes), seconds=0.5)
    assert not [*web_home.glob("postgres"), *worker_home.glob("postgres"), *web_home.glob("run/worker*")]
