"""Who is at work. Workers name their database connections, so PostgreSQL's list is never out of date."""

import os
import re
import secrets
import socket
from datetime import datetime
from typing import NamedTuple

from django.db import connection

from projects.release import release

_HERE = "(SELECT oid FROM pg_database WHERE datname = current_database())"
_UNIT_LOCKS = f"""
    SELECT (classid::bigint << 32) | objid::bigint AS unit, pid FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted AND database = {_HERE}
"""
HELD_UNITS = f"SELECT unit FROM ({_UNIT_LOCKS}) locks"

# So that PostgreSQL lets go of a unit within half a minute even if its worker's machine has vanished.
_KEEP_ALIVE = {
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "4",
    "tcp_user_timeout": "30s",
}


class Worker(NamedTuple):
    name: str
    processes: int
    since: datetime


class Claim(NamedTuple):
    unit: int
    pid: int


def new_name() -> str:
    return f"{re.sub(r'[^A-Za-z0-9.-]', '', socket.gethostname())[:20]}-{secrets.token_hex(4)}"


def sign_in_worker(worker: str, processes: int) -> None:
    _name_connection(f"stylosite worker {worker} {processes} {release()}")


def sign_in_process(worker: str) -> None:
    _name_connection(f"stylosite process {worker} {os.getpid()}")


def workers() -> list[Worker]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT split_part(application_name, ' ', 3), split_part(application_name, ' ', 4)::int,"
            f" backend_start FROM pg_stat_activity WHERE datid = {_HERE}"
            " AND application_name ^@ 'stylosite worker ' ORDER BY application_name"
        )
        return list(map(Worker._make, cursor.fetchall()))


def has_another_release() -> bool:
    """Whether its worker, web server or command is connected."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT FROM pg_stat_activity WHERE datid = {_HERE}"
            " AND application_name ~ '^stylosite (worker|site) ' AND application_name !~ %s",
            [f" {release()}$"],
        )
        return cursor.rowcount > 0


def claims(worker: str) -> set[Claim]:
    """The units that this worker's processes hold."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT unit, split_part(application_name, ' ', 4)::int FROM ({_UNIT_LOCKS}) locks"
            " JOIN pg_stat_activity USING (pid) WHERE application_name ^@ %s",
            [f"stylosite process {worker} "],
        )
        return set(map(Claim._make, cursor.fetchall()))


def idle_processes(worker: str) -> int:
    processes = sum(own.processes for own in workers() if own.name == worker)
    return max(processes - len(claims(worker)), 0)


def _name_connection(name: str) -> None:
    settings = _KEEP_ALIVE | {"application_name": name}
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) s(name, value)",
            [list(settings), list(settings.values())],
        )
