"""Imported by the workers, so that the actions are registered."""

from corpora import importing, tagging

__all__ = ["importing", "tagging"]
