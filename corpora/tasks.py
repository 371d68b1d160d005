"""Imported by the workers, so that the actions are registered."""

from corpora import importing, tagging
from corpora.search import indexing

__all__ = ["importing", "indexing", "tagging"]
