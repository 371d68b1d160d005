"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# Takes the share done and the present step. It raises if the job is cancelled.
Progress = Callable[[float, str], None]


def silently(share: float, step: str) -> None:
    """The `Progress` of a run that nobody watches."""
