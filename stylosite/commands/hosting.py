"""The site's side of `handover.py`: it carries out commands, each in a thread."""

import json
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from weakref import WeakSet

from django.db import connections

from stylolib.errors import Refusal
from stylosite.commands.console import Console
from stylosite.commands.handover import Request, identities, socket_path
from stylosite.commands.session import database_errors_explained

logger = logging.getLogger(__name__)


class Remote(Console):
    def __init__(self, command: socket.socket) -> None:
        self._command = command

    def send(self, *event: object) -> None:
        self._command.sendall(json.dumps(event).encode() + b"\n")

    def result(self, text: str) -> None:
        self.send("result", text)

    def note(self, text: str) -> None:
        self.send("note", text)

    def progress(self, line: str) -> None:
        self.send("progress", line)
        with suppress(BlockingIOError):
            if line and self._command.recv(1, socket.MSG_DONTWAIT):
                raise KeyboardInterrupt


@contextmanager
def hosting_commands(installation: list[object]) -> Iterator[None]:
    """Only the home's owner can reach the socket. Without one, as when its path is too long, commands work alone."""
    path, commands = socket_path(), WeakSet[socket.socket]()

    def accept(listener: socket.socket) -> None:
        import_module("stylosite.commands.folders")
        with suppress(OSError):
            while True:
                commands.add(command := listener.accept()[0])
                threading.Thread(target=_host, args=(command, installation), daemon=True).start()

    with socket.socket(socket.AF_UNIX) as listener:
        with suppress(OSError):
            path.unlink(missing_ok=True)
            listener.bind(str(path))
            listener.listen()
            threading.Thread(target=accept, args=(listener,), daemon=True).start()
        try:
            yield
        finally:
            # Before the database stops, so that the commands go on by themselves and do not report its loss.
            for own in [listener, *commands]:
                with suppress(OSError):
                    own.shutdown(socket.SHUT_RDWR)


def _host(command: socket.socket, installation: list[object]) -> None:
    try:
        with command, command.makefile("rb") as lines:
            opening = json.loads(lines.readline())
            if opening["installation"] != installation:
                return
            request = Request(**opening["request"])
            if opening["identities"] == identities(request):
                _carry_out(request, Remote(command))
    except OSError, KeyboardInterrupt:
        pass
    except Exception:
        logger.exception("A command goes on by itself")
    finally:
        connections.close_all()


def _carry_out(request: Request, console: Remote) -> None:
    from stylosite.commands.folders import show_result, submit_folders

    try:
        with database_errors_explained():
            submit_folders(request, console, helping=False)
            console.send("submitted", request.run, request.skipped)
            show_result(request, console)
    except Refusal as refusal:
        console.send("refused", str(refusal))
    else:
        console.send("done")
