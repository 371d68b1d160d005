"""Imported by the workers, so that the actions are registered."""

from analysis import runs

__all__ = ["runs"]
