"""Imported by the workers, so that the actions are registered."""

from typing import Any

from celery.signals import worker_init

from corpora import languages, tagging
from corpora.browsing import downloads
from corpora.editions import surveys
from corpora.intake import importing, unpacking
from corpora.search import indexing
from stylolib.reading.decoding import decode

__all__ = ["downloads", "importing", "indexing", "languages", "surveys", "tagging", "unpacking"]


@worker_init.connect
def load_encoding_models(**_: Any) -> None:
    """Once, before the worker forks, instead of in each process on its first file."""
    decode("Brontë wrote it.".encode())
