"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator

# Takes the share done and the present step. It raises if the job is cancelled.
Progress = Callable[[float, str], None]


def silently(share: float, step: str) -> None:
    """The `Progress` of a run that nobody watches."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """For a part of the work that spans these shares of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)


def tracked[Item](items: Iterable[Item], count: int, step: str, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done / count, step)
        yield item
