"""Imported by the workers, so that the actions are registered."""

from analysis.runs import submitting

__all__ = ["submitting"]
