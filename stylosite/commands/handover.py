"""Handing a job's command to the running site, which has loaded the libraries that would take most of its time.

The command sends one line of JSON, and any later byte for Ctrl-C. `hosting.py` answers with a line for each event.
If the site is absent, declines or stops, the command does whatever is left itself.
"""

import json
import os
import socket
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from stylolib.errors import Refusal
from stylosite.commands.console import Console
from stylosite.embedded.home import private_folder

CANCELLING_SECONDS = 10


@dataclass
class Request:
    """`paths` are the known texts and any questioned ones. `run` and `skipped` are filled in on submission."""

    kind: str
    options: dict[str, str]
    paths: list[str]
    language: str
    columns: list[str]
    split: str
    as_json: bool
    run: int | None = None
    skipped: list[dict[str, str]] = field(default_factory=list)


def socket_path() -> Path:
    return private_folder("run") / "commands"


def installation() -> list[object]:
    """What a command and a site must share to do the same. The home is shared if they meet at all."""
    from projects.release import release

    settings = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("STYLOSITE_", "DATABASE_URL", "REDIS_URL")) and name != "STYLOSITE_HOME"
    }
    return [sys.prefix, release(), os.geteuid(), settings]


def identities(request: Request) -> list[list[int]]:
    """To another process a path can mean another file, as /dev/stdin does, or any path in another container."""
    return [[status.st_dev, status.st_ino] for status in (Path(path).stat() for path in request.paths)]


def handed_over(request: Request, console: Console) -> bool:
    """Whether the site did all of it."""
    opening = {"installation": installation(), "identities": identities(request), "request": asdict(request)}
    with socket.socket(socket.AF_UNIX) as site, site.makefile("rb") as lines:
        if _failed_to_send(site, opening):
            return False
        try:
            while event := _next_event(lines):
                match event:
                    case ["submitted", run, skipped]:
                        request.run, request.skipped = run, skipped
                    case ["result" | "note" | "progress" as kind, text]:
                        getattr(console, kind)(text)
                    case ["refused", reason]:
                        raise Refusal(reason)
                    case ["done"]:
                        return True
        except KeyboardInterrupt:
            with suppress(OSError):
                site.settimeout(CANCELLING_SECONDS)
                site.sendall(b"\n")
                lines.read()
            console.progress("")
            raise
    return False


def _failed_to_send(site: socket.socket, opening: object) -> bool:
    try:
        site.connect(str(socket_path()))
        site.sendall(json.dumps(opening).encode() + b"\n")
    except OSError:
        return True
    return False


def _next_event(lines: BinaryIO) -> list[Any] | None:
    try:
        return json.loads(lines.readline())
    except OSError, ValueError:
        return None
