"""The web server: gunicorn, on a socket that we open ourselves so that a busy port is known at once."""

import errno
import http.client
import ipaddress
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stylolib.errors import Refusal
from stylosite.embedded.leases import FAILED_STARTS
from stylosite.embedded.worker import site_program

PROCESSES = min(os.cpu_count() or 1, 4)
THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is in use; stop the program that has it, or choose another with --port."
            ) from error
        raise Refusal(
            f"Cannot listen on {host}, port {port} ({error.strerror}); choose another --host or --port."
        ) from error


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    """The host and port at which this machine reaches the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def web_server(listener: socket.socket) -> Iterator[Callable[[], None]]:
    """Serve the site during the block. Gives a function that waits until the site answers."""
    program = site_program(
        "gunicorn",
        *("stylosite.wsgi:application", f"--bind=fd://{listener.fileno()}", "--preload"),
        *(f"--workers={PROCESSES}", f"--threads={THREADS}", "--timeout=120"),
        *("--no-control-socket", "--log-level=warning"),
    )
    # Or glibc gives each thread a heap of its own, and each keeps what the largest page took.
    program.environment.setdefault("MALLOC_ARENA_MAX", "1")
    done = threading.Event()
    starts: list[int] = []

    def wait_for_answer() -> None:
        while not _answers(address(listener)):
            if len(starts) > FAILED_STARTS:
                raise Refusal("The web server does not start; its own error is printed above.")

    supervisor = threading.Thread(
        target=program.keep_running, args=(done, [listener.fileno()], starts.append)
    )
    supervisor.start()
    try:
        yield wait_for_answer
    finally:
        done.set()
        supervisor.join()


def _answers(host_and_port: str) -> bool:
    connection = http.client.HTTPConnection(host_and_port, timeout=5)
    try:
        connection.request("GET", "/health")
        connection.getresponse().read()
    except OSError:
        return False
    finally:
        connection.close()
    return True
