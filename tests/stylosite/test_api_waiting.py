import threading
import time

import pytest
from django.db import connection

from analysis.runs.submitting import submit
from projects.jobs.queue import cancel
from stylosite.api import waiting
from stylosite.api.models import Token


@pytest.fixture
def run(transactional_db, corpus, project, owner):
    return submit(project=project, user=owner, kind="describe", options={}, texts=corpus.texts.all())


@pytest.fixture
def ask(client, run, viewer):
    headers = {"Authorization": f"Bearer {Token.issue(user=viewer, name='tests')[1]}"}
    return lambda wait: client.get(f"/api/v1/runs/{run.pk}", {"wait": wait}, headers=headers)


def in_a_moment(*steps):
    def take():
        for step in steps:
            step()
        connection.close()

    (timer := threading.Timer(0.5, take)).start()
    return timer


def test_the_answer_comes_when_the_job_ends(ask, run):
    timer, start = in_a_moment(lambda: cancel(run.job)), time.monotonic()
    assert ask(waiting.LONGEST_WAIT).json()["progress"]["state"] == "cancelled"
    assert time.monotonic() - start < waiting.LONGEST_WAIT
    timer.join()


def test_a_wait_has_an_end_and_a_limit(ask):
    assert ask(1).json()["progress"]["state"] == "queued"
    assert ask(waiting.LONGEST_WAIT + 1).status_code == 422


def test_someone_removed_during_the_wait_learns_nothing(ask, run, project, viewer):
    timer = in_a_moment(project.memberships.filter(user=viewer).delete, lambda: cancel(run.job))
    assert ask(waiting.LONGEST_WAIT).status_code == 404
    timer.join()


def test_with_too_many_waiting_the_answer_comes_at_once(ask, monkeypatch):
    monkeypatch.setattr(waiting, "_waiters", threading.Semaphore(0))
    monkeypatch.setattr(waiting, "await_end", pytest.fail)
    assert ask(waiting.LONGEST_WAIT).json()["progress"]["state"] == "queued"
