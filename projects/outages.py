"""Errors that are the machine's fault and no bug."""

import errno

from django.db import InterfaceError, OperationalError
from psycopg.errors import DiskFull

DISK_FULL = "The server's disk is full. Nothing already saved is lost: have some space freed, then try again."
DATABASE_AWAY = "The database is not answering. Nothing already saved is lost: try again in a minute."

DATABASE_ERRORS = (OperationalError, InterfaceError)


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return error is not None and (isinstance(error, DiskFull) or is_disk_full(error.__cause__))
