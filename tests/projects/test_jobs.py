import errno
from datetime import timedelta

import psycopg
import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from projects.jobs import runner
from projects.jobs.aside import another_connection
from projects.jobs.claiming import next_units, untried_units
from projects.jobs.queue import add_units, cancel, start_jobs
from projects.jobs.watchdog import tidy
from projects.models import Job, Unit
from projects.outages import DISK_FULL
from stylolib.errors import Refusal
from tests.building import work_off

pytestmark = pytest.mark.django_db


@pytest.fixture
def done(monkeypatch):
    """The names of the `note` units that have run."""
    names = []

    def note(context, name):
        names.append(name)

    def plan(context):
        add_units(context.job, "note", [{"name": "last"}], stage=2)
        add_units(context.job, "note", [{"name": "one"}, {"name": "two"}], stage=1)

    def refuse(context):
        raise Refusal("No such thing.")

    def crash(context):
        raise KeyError("a user's words")

    def linger(context):
        cancel(Job.objects.get(pk=context.job.pk))
        context.progress(0.5, "Half way")
        names.append("after the cancel")

    def fill_disk(context):
        raise OSError(errno.ENOSPC, "No space left on device")

    def reconnect(context):
        connection.close()
        Job.objects.update(error="written without the lock")

    def deadlock(context):
        names.append("tried")
        if len(names) == 1:
            raise OperationalError from psycopg.errors.DeadlockDetected()

    for function in (note, plan, refuse, crash, linger, fill_disk, reconnect, deadlock):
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


def test_a_small_submission_overtakes_the_rest_of_large_ones(done):
    start_jobs("note", [{"name": "many jobs"}] * 20, priority=Job.Priority.AWAITED)
    large = Job.objects.create(kind="note", priority=Job.Priority.IMPORT)
    add_units(large, "note", [{"name": "many units"}] * 20)
    for _ in range(10):
        runner.work_once()
    small = start("note", Job.Priority.IMPORT, name="small")
    add_units(small, "note", [{"name": "its last stage"}], stage=30_000)
    work_off()
    assert done[10:12] == ["small", "its last stage"]


def test_background_work_waits_for_a_lull_but_not_for_ever(done):
    background = start("note", Job.Priority.BACKGROUND, name="background")

    def is_offered(seconds_old):
        Job.objects.filter(pk=background.pk).update(created=timezone.now() - timedelta(seconds=seconds_old))
        return bool(next_units())

    assert [is_offered(0), is_offered(10)] == [False, True]
    cancel(start("note", name="a question"))
    assert [is_offered(10), is_offered(40)] == [False, True]


def test_restarts_do_not_count_as_crashes(done):
    job = start("note", name="at last")
    job.units.update(attempts=10, crashes=runner.MOST_CRASHES - 1, worker="gone", started=timezone.now())
    assert ending(job) == ("done", "")


def test_a_full_disk_is_named(done):
    assert ending(start("fill_disk")) == ("failed", DISK_FULL)


def test_the_loser_of_a_deadlock_tries_again(done):
    assert ending(start("deadlock")) == ("done", "")
    assert done == ["tried", "tried"]


@pytest.mark.django_db(transaction=True)
def test_a_unit_cannot_write_once_its_lock_is_lost(done):
    job = start("reconnect")
    with pytest.raises(OperationalError, match="lock was lost"):
        runner.work_once()
    job.refresh_from_db()
    assert (job.state, job.error) == ("running", "")


def test_tidying_drops_only_old_units_and_expired_sessions(done):
    old, recent = start("note", name="old"), start("note", name="recent")
    work_off()
    waiting, now, day = start("note", name="waiting"), timezone.now(), timedelta(days=1)
    Job.objects.filter(pk=old.pk).update(finished=now - day)
    for key, expiry in (("expired", now - day), ("live", now + day)):
        Session.objects.create(session_key=key, expire_date=expiry)
    tidy()
    assert {unit.job for unit in Unit.objects.all()} == {recent, waiting}
    assert Session.objects.get().session_key == "live"


def test_the_spare_process_gives_way_only_to_another_job(done):
    large = Job.objects.create(kind="note", priority=Job.Priority.IMPORT)
    add_units(large, "note", [{"name": "many units"}] * 3)
    running = large.units.first()
    assert len(untried_units()) == 3
    assert untried_units(besides=running.pk) == []
    other = start("note", name="small").units.get()
    assert untried_units(besides=running.pk) == [other.pk]
    large.units.filter(pk=running.pk).update(attempts=1)
    assert untried_units() == [other.pk]


def test_units_that_share_out_another_count_as_one_in_the_progress(done):
    job = Job.objects.create(kind="note", priority=Job.Priority.IMPORT)
    add_units(job, "note", [{"name": "a hundred files"}] * 3)
    job.units.update(share_done=1)
    add_units(job, "note", [{"name": "one file"}] * 100, stage=1, weight=0.01)
    assert job.progress()[0] == pytest.approx(0.75)


def test_work_aside_has_its_own_connection_and_its_errors_are_raised(transactional_db):
    def backend():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return cursor.fetchone()

    seen = []
    with another_connection() as aside:
        aside(lambda: seen.append(backend()))
    assert len({*seen, backend()}) == 2
    with pytest.raises(ZeroDivisionError), another_connection() as aside:
        aside(lambda: 1 / 0)
