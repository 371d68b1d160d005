"""Where an installation keeps its data and its downloads."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from projects.errors import Refusal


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


def cache() -> Path:
    """The folder for downloads, which all homes share."""
    folder = Path(os.environ.get("STYLOSITE_CACHE") or platformdirs.user_cache_dir("stylosite"))
    return folder.expanduser().resolve()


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
            path.chmod(0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text()
