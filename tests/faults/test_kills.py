import os
import signal
import subprocess

from tests.faults.drill import SMALL, TEXTS, Kill, drill
from tests.processes import eventually, family, needs_proc
from tests.servers import STYLOSITE

pytestmark = needs_proc


def test_a_kill_of_each_process_changes_no_number(live, user):
    undisturbed, _ = drill(live, user)
    assert undisturbed["endings"] == [1, 1]
    assert len(undisturbed["stored"]) == 2 * len(TEXTS)
    assert undisturbed["result"]["data"]["results"][0]["author"] == "B"

    kills = [Kill("import", "child"), Kill("experiment", "postgres")]
    kills += [Kill("tagging", victim) for victim in ("worker", "valkey", "web")]
    assert drill(live, user, kills)[0] == undisturbed
    assert live.value("SELECT max(attempts) FROM projects_unit") > 1


def test_submissions_are_accepted_and_run_while_the_broker_is_silent(live, user):
    os.kill(broker := live.pid("valkey"), signal.SIGSTOP)
    try:
        corpus = user.new_corpus()
        user.finish(user.upload(corpus, SMALL, language="la"))
        run = user.submit(corpus, method="delta")
        assert live.health() == {"database": True, "broker": False, "workers": 2}
    finally:
        os.kill(broker, signal.SIGKILL)
    user.finish(run)
    eventually(live.is_healthy)


def test_pages_explain_an_absent_database_and_a_waiting_command_rides_it_out(live, user, tmp_path):
    for name, text in SMALL.items():
        (tmp_path / name).write_text(text)
    live.wait_until_idle()
    workers = family(live.pid("worker"))
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    command = [*STYLOSITE, "evaluate", tmp_path, "--method=delta", "--language=en"]
    with subprocess.Popen(command, env=live.site.env, stdout=subprocess.PIPE, text=True) as waiting:
        try:
            eventually(live.unfinished)
            with live.database_down():
                page, api = user.request("GET", "/"), user.request("GET", "/api/v1/projects")
                assert (page.status_code, api.status_code) == (503, 503)
                assert "database is not answering" in page.text
                assert "database is not answering" in api.json()["detail"]
                assert live.health()["database"] is False
        finally:
            for pid in workers:
                os.kill(pid, signal.SIGCONT)
        assert "4 of 4" in waiting.stdout.read()
    assert waiting.returncode == 0
