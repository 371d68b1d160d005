import os
from pathlib import Path

import pytest

from tests.faults.live import live_site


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
