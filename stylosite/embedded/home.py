"""Where an installation keeps its data and its downloads."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from stylolib.errors import Refusal

# PostgreSQL needs 40 MB for a new database, and writes its log in files of 16 MB.
LEAST_FREE_BYTES = 50_000_000


def home() -> Path:
    """The data folder, which is made if it is missing."""
    folder = Path(os.environ.get("STYLOSITE_HOME") or platformdirs.user_data_dir("stylosite"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot keep data in {folder} ({error.strerror}); set STYLOSITE_HOME to another folder."
        ) from error
    return folder


def private_folder(name: str) -> Path:
    """A folder in the home that other users cannot enter, even if they can enter the home."""
    folder = home() / name
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot write in {folder.parent} ({error.strerror}); set STYLOSITE_HOME to another folder."
        ) from error
    return folder


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Take turns with other processes. A child that inherits the descriptor holds the turn as well."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()


def secret_key() -> str:
    """This home's key for signing sessions and links, made on first use."""
    path = private_folder("secrets") / "key"
    with locked(path):
        if not path.read_text():
            set_secret_key(secrets.token_urlsafe(48))
        return path.read_text()


def set_secret_key(key: str) -> None:
    path = private_folder("secrets") / "key"
    path.touch()
    path.chmod(0o600)
    path.write_text(key)


def check_space(least: int = LEAST_FREE_BYTES) -> None:
    """Refuse if the home's disk is full. It explains a server that fails, since its log is on that disk too."""
    if shutil.disk_usage(home()).free < least:
        raise Refusal(f"The disk that holds {home()} is full: free some space, then try again.")
