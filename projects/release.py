"""Which code a process runs. Processes of two releases must not share a database."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


@cache
def release() -> str:
    """Short enough for a connection's name. The migrations tell apart the states of an unreleased version."""
    root = Path(__file__).resolve().parents[1]
    apps = ("projects", "corpora", "analysis", "stylosite/api")
    migrations = [sorted(path.name for path in (root / app).glob("migrations/0*.py")) for app in apps]
    return hashlib.sha256(repr([version("stylosite"), migrations]).encode()).hexdigest()[:8]
