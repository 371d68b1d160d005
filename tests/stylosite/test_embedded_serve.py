import json
import os
import signal
import socket
import subprocess
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.processes import eventually, family, living, needs_proc, service_pid, service_processes
from tests.servers import STYLOSITE, environment_for, serving

pytestmark = needs_proc


def get(url):
    return build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(url, timeout=60)


def worker_processes(home):
    """The worker and its child, once it has one."""
    return eventually(lambda: len(found := family(service_pid(home, "worker"))) > 1 and found)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("serve") / "my home"


@pytest.fixture
def env(home):
    return environment_for(home, STYLOSITE_WORKERS="1")


def test_the_site_ignores_code_in_the_current_folder_and_ctrl_c_stops_everything(env, home, tmp_path):
    for name in ("analysis", "corpora", "celery", "gunicorn"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported from the current folder')")
    with serving(env, cwd=tmp_path) as site:
        assert get(f"{site.url}/static/admin/css/base.css").status == 200
        assert get(site.sign_in_url).status == 200
        worker_processes(home)
        processes = family(site.process.pid)
        assert processes > service_processes(home, "postgres", "valkey", "worker")

        site.process.send_signal(signal.SIGINT)
        assert site.process.wait() == 0
        eventually(lambda: not living(processes), seconds=0.5)


def test_killed_processes_come_back_and_none_outlives_a_killed_launcher(env, home):
    with serving(env) as site:
        workers = worker_processes(home)
        web = family(site.process.pid) - service_processes(home, "postgres", "valkey", "worker")
        web.remove(site.process.pid)
        (master,) = [pid for pid in web if family(pid) == web]
        for pid in (service_pid(home, "worker"), master):
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not living(workers | web))
        assert get(f"{site.url}/health").status == 200
        assert not worker_processes(home) & workers

        processes = family(site.process.pid)
        site.process.kill()
        eventually(lambda: not living(processes))


def test_a_command_uses_the_workers_of_a_running_site(site, tmp_path):
    home = site.env["STYLOSITE_HOME"]
    texts = {
        "known/Ann_One": "the cat and the",
        "known/Ann_Two": "the dog and the",
        "known/Bo_One": "a hen or a",
    }
    texts |= {"known/Bo_Two": "a fox or a", "questioned/Who": "the owl and the"}
    for name, words in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(f"{words}. " * 300)
    worker = service_pid(home, "worker")

    done = site.stylosite("attribute", "known", "questioned", "--method=delta", "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert [result["author"] for result in json.loads(done.stdout)["results"]] == ["Ann"]
    assert living([service_pid(home, "worker")]) == {worker}


def test_a_busy_port_is_refused_in_one_sentence(env):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = subprocess.run(
            [*STYLOSITE, "serve", f"--port={port}"], env=env, capture_output=True, text=True
        )
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert f"Port {port} is in use" in line


SPAWNING = """
import sys
if "celery" in sys.orig_argv:
    import billiard
    billiard.set_start_method("spawn")
"""
IMPORTING = """
import time
from corpora.intake.importing import receive
from corpora.models import Corpus
from stylolib.reading.batches import Entry
corpus = Corpus.objects.create(name="Spawned")
receive(corpus=corpus, entries=[Entry("A_One.txt", b"Some words.")], language="en", tag=False)
while not corpus.texts.exists():
    time.sleep(0.2)
"""


def test_workers_that_are_spawned_as_on_macos_do_their_work(env, home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SPAWNING)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(tmp_path), env.get("PYTHONPATH")]))
    for earlier in home.glob("logs/worker*.log"):
        earlier.write_text("")
    with serving(env) as site:
        assert site.stylosite("manage", "shell", "-c", IMPORTING, timeout=90).returncode == 0
        commands = [Path(f"/proc/{pid}/cmdline").read_text() for pid in worker_processes(home)]
        assert any("billiard.spawn" in command for command in commands)
        # The spare process would make up for children that fail.
        assert "Traceback" not in next(home.glob("logs/worker*.log")).read_text()
        assert "does not exist" not in (home / "logs/postgres.log").read_text()
        # Mail is written by the site and its workers, and must lead to this port.
        assert f"SITE_URL={site.url}\0" in Path(f"/proc/{service_pid(home, 'worker')}/environ").read_text()
