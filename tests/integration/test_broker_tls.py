"""A rediss:// address, against Valkey with TLS."""

import subprocess
import sys

import pytest

from stylosite.embedded.download import binaries
from tests.integration.programs import running
from tests.servers import environment_for, free_port

WAKING = "import stylosite.celery; from projects.jobs.wake import send_wake_ups; print(send_wake_ups(1))"


@pytest.mark.parametrize(
    ("host", "trusted", "is_used"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("localhost", True, False)],
)
def test_the_brokers_certificate_and_name_are_verified(certificate, tmp_path, host, trusted, is_used):
    port = free_port()
    options = [
        "--bind",
        "127.0.0.1",
        "--port",
        0,
        "--tls-port",
        port,
        "--tls-auth-clients",
        "no",
        "--save",
        "",
    ]
    options += ["--tls-cert-file", certificate.public, "--tls-key-file", certificate.key]
    url = f"rediss://{host}:{port}/0" + f"?ssl_ca_certs={certificate.public}" * trusted
    with running(port, binaries() / "valkey-server", *options, cwd=tmp_path):
        env = environment_for(tmp_path, REDIS_URL=url)
        assert subprocess.check_output([sys.executable, "-c", WAKING], env=env, text=True) == f"{is_used}\n"
