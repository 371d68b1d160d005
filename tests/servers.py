"""A pytest plugin that runs the tests against real servers, in a home that is thrown away afterwards."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from stylolib.memory import collect_rarely
from stylosite.embedded import services

STYLOSITE = [str(Path(sys.executable).with_name("stylosite"))]


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """A wrapper, so that it runs before pytest-django reads the settings."""
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    os.environ["STYLOSITE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="stylosite-test-"))
    os.environ["STYLOSITE_THROWAWAY"] = "1"
    # As in the workers. Threads that compete with other processes for a core are far slower than one.
    os.environ["OMP_NUM_THREADS"] = "1"
    collect_rarely()
    # Each of xdist's workers gets servers of its own in place of those that its parent started.
    for variable in os.environ.pop("STYLOSITE_TEST_SERVERS", "").split():
        os.environ.pop(variable, None)
    os.environ["STYLOSITE_TEST_SERVERS"] = " ".join({"DATABASE_URL", "REDIS_URL"} - os.environ.keys())
    stack.enter_context(services())
    return (yield)


def environment_for(home, **variables):
    """The environment of a user who has this home and no servers."""
    ours = {"DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE"}
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    return inherited | {"STYLOSITE_HOME": str(home)} | variables


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Site:
    url: str  # without a closing slash
    sign_in_url: str  # works once
    env: dict
    process: subprocess.Popen

    def stylosite(self, *arguments, timeout=600, **options):
        """Run the real command against this site's home."""
        command = [*STYLOSITE, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=timeout, **options
        )


@contextmanager
def serving(env, *arguments, program=STYLOSITE, **options):
    """Run `stylosite serve` on a free port until the block ends."""
    command = [*program, "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            links = (found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            url, sign_in_url = next(links, None), next(links, None)
            assert sign_in_url, "stylosite serve ended before it gave its address"
            yield Site(url.rstrip("/"), sign_in_url, env, process)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def site():
    """A running `stylosite serve` with a home, a database and workers of its own."""
    with (
        tempfile.TemporaryDirectory(prefix="stylosite-site-") as home,
        serving(environment_for(home)) as running,
    ):
        yield running


@pytest.fixture(scope="session")
def token(site):
    """For the site's API."""
    script = (
        "from projects.accounts import local_user; from stylosite.api.models import Token;"
        "print(Token.issue(user=local_user(), name='tests')[1])"
    )
    return site.stylosite("manage", "shell", "--no-imports", "-c", script).stdout.strip()
