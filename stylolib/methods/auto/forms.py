"""A table of the distinct forms in many texts, so that each is examined once and not once a text."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain, islice
from threading import RLock

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stylolib.text.tokens import Ints, Numbering, no_ints, ranges


class Forms:
    """It only grows. What a function gave is kept under that function, so callers pass the same one each time."""

    def __init__(self) -> None:
        self.strings: list[str] = []
        self._numbers, self._lock = Numbering(), RLock()
        self._values: dict[Hashable, NDArray] = {}
        self._parts: dict[Hashable, tuple[Ints, Ints]] = {}

    def numbers(self, strings: Sequence[str]) -> Ints:
        with self._lock:
            ids = self._numbers.of(strings)
            new = list(islice(reversed(self._numbers), len(self._numbers) - len(self.strings)))
            self.strings += reversed(new)
            return ids

    def each(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray:
        """Its value for every string."""
        with self._lock:
            values = self._values.get(function, np.zeros(0, dtype))
            if new := self.strings[len(values) :]:
                values = np.append(values, np.fromiter(map(function, new), dtype, len(new)))
                self._values[function] = values
            return values

    def each_in(self, other: Forms, change: Callable[[str], str]) -> Ints:
        """For every string, the number in `other` of what it becomes."""
        with self._lock:
            numbers = self._values.get(change, no_ints())
            if new := self.strings[len(numbers) :]:
                numbers = self._values[change] = np.append(numbers, other.numbers(list(map(change, new))))
            return numbers

    def expanded(self, ids: Ints, parts: Forms, split: Callable[[str], Sequence[str]]) -> tuple[Ints, Ints]:
        """With each item replaced by its parts, as numbered in `parts`, and the item that each came from."""
        with self._lock:
            bounds, numbers = self._parts.get(split, (np.zeros(1, np.int32), no_ints()))
            if new := list(map(split, self.strings[len(bounds) - 1 :])):
                bounds = np.append(bounds, bounds[-1] + np.cumsum(list(map(len, new)), dtype=np.int32))
                numbers = np.append(numbers, parts.numbers(list(chain.from_iterable(new))))
                self._parts[split] = bounds, numbers
        firsts = bounds.take(ids)
        sizes = bounds.take(ids + 1) - firsts
        return numbers.take(ranges(firsts, sizes)), np.repeat(np.arange(len(ids), dtype=np.int32), sizes)
