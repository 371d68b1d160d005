import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.processes import eventually


def program(name, package):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH, from {package}")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(port, *command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            eventually(lambda: process.poll() is not None or listens(port))
            assert process.poll() is None, f"{command[0]} did not start"
            yield
        finally:
            process.terminate()
