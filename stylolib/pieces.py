"""A job's independent pieces of work. They run in turn, unless a server shares them among its workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from io import BytesIO
from itertools import batched, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.cautions import caution, collecting
from stylolib.progress import Progress

# More items are run in batches, so that sharing them costs little beside computing them.
MOST_PIECES = 48


@dataclass(frozen=True)
class Outcome:
    """A piece's arrays for each of its items, and the cautions that it raised."""

    arrays: list[list[NDArray]]
    cautions: list[str]

    def to_bytes(self) -> bytes:
        buffer, arrays = BytesIO(), [array for own in self.arrays for array in own]
        np.savez(buffer, self.cautions, list(map(len, self.arrays)), *arrays, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(BytesIO(data)) as archive:
            arrays = iter(archive.values())
            cautions, counts = next(arrays).tolist(), next(arrays).tolist()
            return cls([list(islice(arrays, count)) for count in counts], cautions)


@dataclass(frozen=True)
class Pieces:
    """`compute` takes a piece's number, and `progress` how many are done. `in_pieces` explains the others."""

    name: str
    count: int
    compute: Callable[[int], Outcome]
    progress: Callable[[int], None]
    long: bool
    meanwhile: Callable[[], object]


def in_turn(pieces: Pieces) -> list[Outcome]:
    pieces.meanwhile()
    outcomes = []
    for number in range(pieces.count):
        pieces.progress(number)
        outcomes.append(pieces.compute(number))
    return outcomes


Sharer = Callable[[Pieces], list[Outcome]]
_sharer: ContextVar[Sharer] = ContextVar("sharer", default=in_turn)


@contextmanager
def shared_by(sharer: Sharer) -> Iterator[None]:
    """It gets only the first pieces that the block meets: to reach later ones, a helper would repeat too much."""
    with _sharer.set(sharer):
        yield


def in_pieces[Item](
    work: Callable[[Item], Sequence[NDArray]],
    items: Sequence[Item],
    step: str,
    progress: Progress,
    *,
    long: bool = False,
    meanwhile: Callable[[], object] = lambda: None,
) -> list[list[NDArray]]:
    """`work(item)` for each item. `step` is shown with the count, as in “Testing, fold 2 of 10”.

    Another process may run the job up to this call and take some of the items. So the job must reach the call whatever
    is cached, `work` must change nothing but caches, and no two items may share a random generator.

    Help is called once the first items prove slow, or at once if they are known to be `long`. This process runs
    `meanwhile` before it takes any.
    """
    size = -(-len(items) // MOST_PIECES) or 1
    batches = list(batched(items, size, strict=False))

    def report(done: int) -> None:
        progress(done / len(batches), f"{step} {done * size + 1:,} of {len(items):,}")

    def compute(number: int) -> Outcome:
        with collecting() as cautions:
            return Outcome([list(work(item)) for item in batches[number]], cautions)

    sharer = _sharer.get()
    _sharer.set(in_turn)
    outcomes = sharer(Pieces(step, len(batches), compute, report, long, meanwhile))
    for text in (text for outcome in outcomes for text in outcome.cautions):
        caution(text)
    return [arrays for outcome in outcomes for arrays in outcome.arrays]
