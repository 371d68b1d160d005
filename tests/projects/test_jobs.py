import psycopg
import pytest
from django.db import connection

from projects.errors import Refusal
from projects.jobs import runner
from projects.jobs.queue import add_units, cancel, start_jobs
from projects.models import Job
from tests.building import work_off

pytestmark = pytest.mark.django_db


@pytest.fixture
def done(monkeypatch):
    """The names of the `note` units that have run."""
    names = []

    def note(turn, name):
        names.append(name)

    def plan(turn):
        add_units(turn.job, "note", [{"name": "last"}], stage=2)
        add_units(turn.job, "note", [{"name": "one"}, {"name": "two"}], stage=1)

    def refuse(turn):
        raise Refusal("No such thing.")

    def crash(turn):
        raise KeyError("a user's words")

    def linger(turn):
        cancel(Job.objects.get(pk=turn.job.pk))
        turn.progress(0.5, "Half way")
        names.append("after the cancel")

    for function in (note, plan, refuse, crash, linger):
        monkeypatch.setitem(runner.ACTIONS, function.__name__, function)
    return names


def start(action, priority=Job.Priority.EXPERIMENT, **arguments):
    return start_jobs(action, [arguments], priority=priority)[0]


def ending(job):
    work_off()
    job.refresh_from_db()
    return job.state, job.error


def test_urgent_work_goes_first_unless_it_awaits_other_work(done):
    background = start("note", Job.Priority.BACKGROUND, name="background")
    start("note", name="dependent").after.add(background)
    start("note", name="urgent")
    work_off()
    assert done == ["urgent", "background", "dependent"]


def test_stages_run_in_order_and_planning_twice_is_harmless(done):
    job = start("plan")
    runner.work_once()
    job.units.filter(action="plan").update(done=False)
    assert ending(job) == ("done", "")
    assert done == ["one", "two", "last"]


def test_a_unit_is_held_only_while_its_worker_lives(done):
    job = start("note", name="once")
    parameters = {
        key: value for key, value in connection.get_connection_params().items() if key != "cursor_factory"
    }
    with psycopg.connect(**parameters) as other_worker:
        other_worker.execute("SELECT pg_advisory_xact_lock(%s::bigint)", [job.units.get().pk])
        assert not runner.work_once()
    assert ending(job) == ("done", "")
    assert done == ["once"]


def test_a_refusal_fails_the_job_and_those_that_await_it(done):
    dependent = start("note", name="never")
    dependent.after.add(start("refuse"))
    assert ending(dependent) == ("failed", "No such thing.")
    assert done == []


def test_an_unexpected_error_fails_its_job_and_the_queue_moves_on(done):
    job, _ = start("crash"), start("note", name="next")
    state, error = ending(job)
    assert (state, done) == ("failed", ["next"])
    assert "KeyError" in error
    assert "a user's words" not in error


def test_a_unit_that_keeps_dying_is_given_up(done):
    job = start("note", name="never")
    job.units.update(attempts=runner.MOST_ATTEMPTS)
    assert ending(job)[0] == "failed"
    assert done == []


def test_cancelling_stops_a_running_unit(done):
    assert ending(start("linger")) == ("cancelled", "")
    assert done == []
