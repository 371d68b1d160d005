"""A private PostgreSQL and a private Valkey, reached through Unix sockets only."""

import hashlib
import os
import pwd
import shutil
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stylolib.errors import Refusal
from stylosite.embedded.download import binaries
from stylosite.embedded.home import check_space, home, locked, private_folder
from stylosite.embedded.leases import Service, leased
from stylosite.embedded.programs import Program

# PostgreSQL refuses to run as root. No account has this id, so no other program shares the servers' rights.
UNPRIVILEGED_ID = 60917

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_permissions": "0700",
    "max_connections": str(100 + 2 * (os.cpu_count() or 1)),
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "jit": "off",
    "log_checkpoints": "off",
}
THROWAWAY_SETTINGS = {"fsync": "off", "full_page_writes": "off"}


class Server(Service):
    variable: str
    scratch: Path

    def __init__(self) -> None:
        self.home, self.title = home(), f"{self.name} server"
        self.user = UNPRIVILEGED_ID if os.geteuid() == 0 else None
        # Not in the home: a socket's path has at most 107 bytes, and the server must be able to reach it.
        digest = hashlib.sha256(b"%d %b" % (os.geteuid(), bytes(self.home))).hexdigest()[:16]
        self.scratch = Path(f"/tmp/stylosite-{digest}-{self.name}")

    @property
    def url(self) -> str:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError

    def empty_socket_folder(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        try:
            self.scratch.mkdir(mode=0o700)
        except OSError as error:
            raise Refusal(
                f"Cannot make {self.scratch} for the {self.title} ({error.strerror}); "
                f"clear that path, or set {self.variable} to a server of your own."
            ) from error
        if self.user:
            os.chown(self.scratch, self.user, self.user)

    def ready(self) -> bool:
        # Until the keeper has started the server, whatever is at the socket's path is not ours.
        return bool(self.starts()) and self.answers()


class Postgres(Server):
    name = "postgres"
    variable = "DATABASE_URL"

    @property
    def url(self) -> str:
        return f"postgresql://stylosite@/postgres?host={self.scratch}&port=5432"

    def answers(self) -> bool:
        from psycopg import pq

        return pq.PGconn.ping(self.url.encode()) == pq.Ping.OK

    def program(self) -> Program:
        data = self.home / "postgres"
        if not data.exists():
            self._create(data)
        # Left by a crash, it would block the start if another process has that id by now.
        (data / "postmaster.pid").unlink(missing_ok=True)
        self.empty_socket_folder()
        settings = POSTGRES_SETTINGS | {"unix_socket_directories": str(self.scratch)}
        if _throwaway():
            settings |= THROWAWAY_SETTINGS
        options = [f"--{name}={value}" for name, value in settings.items()]
        return _postgres_program("postgres", data, options, self.user)._replace(stop_signal=signal.SIGINT)

    def _create(self, data: Path) -> None:
        """Build the database beside its place and move it in whole, so that an interruption is harmless."""
        draft = data.with_suffix(".new")
        options = ["--username=stylosite", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--no-instructions"]
        if _throwaway():
            options.append("--no-sync")
        # Unlike the server, initdb needs a user with a name.
        creator = pwd.getpwnam("nobody").pw_uid if self.user else None
        initdb = _postgres_program("initdb", draft, options, creator)
        with locked(private_folder("run") / "initdb.lock") as lock:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(mode=0o700)
            _give(draft, creator)
            if reason := initdb.failure(pass_fds=[lock]):
                check_space()
                raise Refusal(f"Could not create the database in {self.home} ({reason}).")
            _give(draft, self.user)
            draft.rename(data)


class Valkey(Server):
    name = "valkey"
    variable = "REDIS_URL"

    @property
    def url(self) -> str:
        return f"redis+socket://{self.scratch / 'socket'}"

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            return connection.connect_ex(str(self.scratch / "socket")) == 0

    def program(self) -> Program:
        command = [str(binaries() / "valkey-server"), "--port", "0", "--loglevel", "warning"]
        command += ["--unixsocket", str(self.scratch / "socket"), "--unixsocketperm", "700"]
        command += ["--save", ""]  # it carries only wake-ups, which are sent again if lost
        self.empty_socket_folder()
        return Program(command, str(self.scratch), {}, user=self.user)


@contextmanager
def services() -> Iterator[None]:
    """Stand in for whichever of DATABASE_URL and REDIS_URL is unset, and set it during the block."""
    servers = [kind() for kind in (Valkey, Postgres) if not os.environ.get(kind.variable)]
    with leased(*servers) as leases:
        for server, lease in reversed(list(zip(servers, leases, strict=True))):
            lease.wait_until(server.ready)
        os.environ.update({server.variable: server.url for server in servers})
        try:
            yield
        finally:
            for server in servers:
                os.environ.pop(server.variable, None)


def _postgres_program(name: str, data: Path, options: list[str], user: int | None) -> Program:
    # Another user may be unable to walk down to the data, as under /root, but can be started inside it.
    path = "/proc/self/cwd" if user and sys.platform == "linux" else str(data)
    return Program([str(binaries() / name), "-D", path, *options], str(data), {"LC_ALL": "C"}, user=user)


def _give(folder: Path, user: int | None) -> None:
    if user is not None:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, user, user, follow_symlinks=False)


def _throwaway() -> bool:
    """Tests give up safety from power cuts for speed."""
    return os.environ.get("STYLOSITE_THROWAWAY") == "1"
