"""A team's processes, as if on several machines: servers over TCP, and commands that share no disk."""

import os
import secrets
import subprocess
from contextlib import contextmanager
from unittest.mock import patch

from psycopg import pq

from stylosite.embedded.leases import leased
from stylosite.embedded.servers import Postgres, Valkey
from tests.processes import eventually
from tests.servers import STYLOSITE, free_port


def with_options(server, *options):
    plain = server.program

    def program():
        made = plain()
        return made._replace(command=[*made.command, *options])

    server.program = program
    return server


@contextmanager
def servers_over_tcp(home):
    """Gives the variables that name them."""
    password, database_port, broker_port = secrets.token_hex(), free_port(), free_port()
    urls = {
        "DATABASE_URL": f"postgresql://stylosite@127.0.0.1:{database_port}/postgres",
        "REDIS_URL": f"redis://:{password}@127.0.0.1:{broker_port}/0",
    }
    with patch.dict(os.environ, STYLOSITE_HOME=str(home)):
        postgres = with_options(Postgres(), "--listen_addresses=127.0.0.1", f"--port={database_port}")
        valkey = with_options(
            Valkey(), "--bind", "127.0.0.1", "--port", str(broker_port), "--requirepass", password
        )
        with leased(postgres, valkey):
            eventually(valkey.ready)
            eventually(lambda: pq.PGconn.ping(urls["DATABASE_URL"].encode()) == pq.Ping.OK)
            yield urls


@contextmanager
def container(env, *arguments):
    with subprocess.Popen([*STYLOSITE, *arguments], env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
