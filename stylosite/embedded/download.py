"""PostgreSQL and Valkey from conda-forge, fetched once for all homes."""

import os
import shutil
import stat
import sys
from pathlib import Path

import platformdirs

from stylolib.downloads import cache
from stylolib.errors import Refusal
from stylosite.embedded.home import locked
from stylosite.embedded.programs import Program, python_module

PACKAGES = ["postgresql 18.*", "valkey-server 9.*"]
FOLDER = "postgresql-18-valkey-9"


def binaries() -> Path:
    """The folder that holds the servers' programs, downloaded if need be."""
    prefix = _reachable_cache() / FOLDER
    complete = prefix / "complete"
    if not complete.exists():
        try:
            _make_enterable(prefix.parent)
            with locked(prefix.with_suffix(".lock")) as lock:
                if not complete.exists():
                    _download(prefix, lock)
                    complete.touch()
        except OSError as error:
            raise Refusal(
                f"Cannot keep downloads in {prefix.parent} ({error.strerror}); "
                "set STYLOSITE_CACHE to another folder."
            ) from error
    return prefix / "bin"


def _reachable_cache() -> Path:
    """Root's servers run as another user, who usually cannot enter root's cache. Use the system's then."""
    folder = cache()
    existing = [path for path in (folder, *folder.parents) if os.path.exists(path)]  # noqa: PTH110
    if os.geteuid() != 0 or all(path.stat().st_mode & stat.S_IXOTH for path in existing):
        return folder
    return platformdirs.site_cache_path("stylosite")


def _make_enterable(folder: Path) -> None:
    for path in reversed((folder, *folder.parents)):
        if not path.exists():
            path.mkdir(exist_ok=True)
            path.chmod(0o755)


def _download(prefix: Path, lock: int) -> None:
    print("Downloading PostgreSQL and Valkey (first run only)...", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    # In a process of its own, which Ctrl-C can stop at once and which has its own umask.
    installer = Program(python_module(__name__, str(prefix), str(cache() / "conda")), "/", dict(os.environ))
    if reason := installer.failure(pass_fds=[lock], umask=0o022):
        raise Refusal(
            f"Could not download PostgreSQL and Valkey from conda-forge ({reason}); "
            "check the connection, or set DATABASE_URL and REDIS_URL to servers of your own."
        )


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_install(*map(Path, sys.argv[1:])))
    os._exit(0)  # rattler's threads can crash an orderly exit
