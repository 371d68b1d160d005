import json
import os
from pathlib import Path

import pytest

from tests.faults.live import live_site
from tests.processes import eventually


@pytest.fixture(scope="session")
def mischief():
    folders = [str(Path(__file__).with_name("mischief")), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


@pytest.fixture(scope="session")
def live(mischief):
    with live_site(STYLOSITE_WORKER_MB="2000", **mischief) as running:
        yield running


@pytest.fixture(scope="session")
def user(live):
    return live.users(1)[0]


@pytest.fixture
def start(live):
    """Queue a job and send no wake-up, as if it had been lost."""

    def start(action, **arguments):
        return live.value(
            "WITH job AS (INSERT INTO projects_job (kind, state, priority, step, error, created)"
            " VALUES (%s, 'queued', 0, '', '', now()) RETURNING id)"
            " INSERT INTO projects_unit"
            " (job_id, action, arguments, stage, number, place, attempts, crashes, worker, share_done, done)"
            " SELECT id, %s, %s, 0, 0, 0, 0, 0, '', 0, false FROM job RETURNING job_id",
            *(action, action, json.dumps(arguments)),
        )

    eventually(live.is_healthy)
    yield start
    live.sql("UPDATE projects_job SET state = 'cancelled', finished = now() WHERE finished IS NULL")
    eventually(lambda: not live.running())
