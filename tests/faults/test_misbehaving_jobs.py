import pytest

from projects.jobs import runner
from projects.jobs.queue import start_jobs
from projects.models import Job
from stylolib.errors import Refusal
from stylosite.commands.waiting import wait_for
from stylosite.embedded import workers
from tests.faults.drill import SMALL
from tests.faults.live import ending
from tests.processes import eventually, living, needs_proc

pytestmark = needs_proc


def test_jobs_that_crash_or_outgrow_memory_fail_plainly_and_the_queue_moves_on(live, start):
    crash, hog, nap = start("crash"), start("hog"), start("nap")
    assert ending(live, crash) == ("failed", runner.CRASHED)
    assert ending(live, hog) == ("failed", runner.OUT_OF_MEMORY)
    assert ending(live, nap) == ("done", "")


def test_a_short_job_passes_long_ones_and_those_can_be_stopped_inside_a_c_call(live, start):
    cancelled, deleted = start("stick", seconds=600), start("stick", seconds=600)
    eventually(lambda: len(live.running()) == 2)
    stuck = {pid for _, pid in live.running()}
    assert ending(live, start("nap")) == ("done", "")
    assert living(stuck) == stuck

    live.sql("UPDATE projects_job SET state = 'cancelled', finished = now() WHERE id = %s", cancelled)
    live.sql(
        "WITH units AS (DELETE FROM projects_unit WHERE job_id = %s) DELETE FROM projects_job WHERE id = %s",
        *(deleted, deleted),
    )
    eventually(lambda: not living(stuck))
    assert ending(live, start("nap")) == ("done", "")


@pytest.mark.django_db
def test_a_command_says_why_its_worker_does_not_start(mischief, monkeypatch):
    for name, value in (mischief | {"BROKEN_WORKER": "1"}).items():
        monkeypatch.setenv(name, value)
    (job,) = start_jobs("nap", [{}], priority=Job.Priority.EXPERIMENT)
    with workers(), pytest.raises(Refusal, match=r"The worker does not start .*a missing library.*\.log"):
        wait_for(job)


def test_a_worker_sets_a_pdf_within_its_memory(live, user):
    user.finish(user.upload(corpus := user.new_corpus(), SMALL, language="la"))
    user.finish(run := user.submit(corpus, method="delta"))
    assert user.request("GET", f"{run}/report.pdf").content.startswith(b"%PDF")
    assert live.value("SELECT worker FROM projects_unit WHERE action = 'write_report'")
