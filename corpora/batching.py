"""Many texts to a query if they are short, and few in memory at once if they are long."""

from collections.abc import Callable, Iterable, Iterator

MOST_ITEMS, MOST_CHARACTERS = 500, 1_000_000


def batches[Item](
    items: Iterable[Item], characters: Callable[[Item], int], most_characters: int = MOST_CHARACTERS
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) == MOST_ITEMS or size >= most_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
