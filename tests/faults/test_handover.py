"""Commands that the running site carries out."""

import json
import signal
import subprocess
from contextlib import contextmanager

import psycopg
import pytest

from tests.faults.drill import SMALL
from tests.faults.live import ending, live_site
from tests.processes import eventually, needs_proc
from tests.servers import STYLOSITE

pytestmark = needs_proc
RUNNING = "SELECT job_id FROM projects_unit WHERE action = 'carry_out' AND attempts > 0 AND NOT done AND job_id > %s"


@pytest.fixture
def command(tmp_path):
    (tmp_path / "known").mkdir()
    for name, text in SMALL.items():
        (tmp_path / "known" / name).write_text(text)
    (tmp_path / "known" / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))

    def command(live, *arguments, **variables):
        words = [*STYLOSITE, "evaluate", "known", "--method=delta", "--language=en", "--json", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(words, env=live.site.env | variables, cwd=tmp_path, **pipes)

    return command


@contextmanager
def held_up(live, command):
    """The command and its run's job, which cannot reach its counts during the block."""
    earlier = live.value("SELECT coalesce(max(id), 0) FROM projects_job")
    database = psycopg.connect(live.database_url)
    try:
        database.execute("LOCK analysis_featurevector")
        yield command(live), eventually(lambda: live.sql(RUNNING, earlier))[0][0]
    finally:
        database.close()


def test_the_site_does_it_unless_the_settings_differ(live, command):
    noting_imports = {"PYTHONPROFILEIMPORTTIME": "1"}
    handed, log = command(live, **noting_imports).communicate()
    alone, own_log = command(live, **noting_imports, STYLOSITE_WORKER_MB="2500").communicate()
    assert ("django.db" in log, "numpy" in log, "django.db" in own_log) == (False, False, True)
    assert "Skipped" in log
    assert json.loads(handed)["skipped"][0]["file"] == "picture.png"
    assert json.loads(handed) | {"run": 0} == json.loads(alone) | {"run": 0}


def test_a_path_that_means_another_file_to_the_site_is_not_handed_over(live, command, tmp_path):
    words = [*STYLOSITE, "evaluate", "/proc/self/cwd/known", "--method=delta", "--language=en"]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (tmp_path / "known").move(elsewhere / "known")
    done = subprocess.run(words, env=live.site.env, cwd=elsewhere, capture_output=True, text=True)
    assert "4 of 4" in done.stdout


def test_ctrl_c_cancels_the_run(live, command):
    with held_up(live, command) as (process, job), process:
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert live.value("SELECT state FROM projects_job WHERE id = %s", job) == "cancelled"


def test_the_run_outlives_a_killed_command(live, command):
    with held_up(live, command) as (process, job), process:
        process.kill()
    assert ending(live, job) == ("done", "")


@pytest.mark.long
def test_the_command_outlives_the_site_and_asks_only_once(command):
    with live_site() as live:
        with held_up(live, command) as (process, _):
            live.site.process.terminate()
            live.site.process.wait()
        printed, log = process.communicate()
    assert process.returncode == 0, log
    assert (json.loads(printed)["correct"], json.loads(printed)["run"]) == (4, 1)
