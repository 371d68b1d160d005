"""Interpolated Kneser-Ney models of any choice of sentences from one collection.

Every n-gram of the collection is numbered once. After that, fitting a model and applying it take a few
array operations for each order, whatever the size of the collection.
"""

import numpy as np
from numpy.typing import NDArray

START, END = 0, 1
DISCOUNT = 0.75


class Sentences:
    """`stream` is every sentence's symbols, which are 2 or more, between a START and an END."""

    def __init__(self, stream: NDArray, order: int) -> None:
        self.stream = stream
        self.edges = np.append(np.flatnonzero(stream == START), len(stream))
        # grams[n - 1][i] numbers the n-gram that ends at i. One START stands for any run of them.
        self._grams = [stream.astype(np.int32)]
        width = int(stream.max()) + 1
        for _ in range(order - 1):
            keys = np.roll(self._grams[-1], 1).astype(np.int64) * width + stream
            keys[self.edges[:-1]] = 0
            self._grams.append(np.unique(keys, return_inverse=True)[1].astype(np.int32))
        self._slots = np.full(max(len(stream), width), -1, np.int32)

    def positions(self, sentences: NDArray) -> NDArray:
        lengths = self.edges[sentences + 1] - self.edges[sentences]
        return np.arange(lengths.sum()) + np.repeat(self.edges[sentences + 1] - np.cumsum(lengths), lengths)

    def log_probabilities(self, training: NDArray, tested: NDArray) -> NDArray[np.float64]:
        """log10 P(symbol | history) at the tested positions, and 0 at a START. Both are whole sentences."""
        own, theirs = zip(*(self._renumbered(grams, training, tested) for grams in self._grams), strict=True)
        events = np.flatnonzero(self.stream[training] != START)
        distinct = [events[numbers[events] == events] for numbers in own]
        bins = len(training) + 1  # the last stays empty, for what is numbered -1

        probabilities = np.ones(len(tested))
        live = np.flatnonzero(self.stream[tested] != START)
        probabilities[live] = 1 / (len(distinct[0]) + 1)
        histories, their_histories = np.zeros(len(training), np.int32), np.zeros(len(tested), np.int32)
        # The top order counts occurrences. A lower one counts the distinct n-grams that extend it leftwards.
        for grams, their_grams, types, counted in zip(
            own, theirs, distinct, [*distinct[1:], events], strict=True
        ):
            live = live[their_histories[live - 1] >= 0]
            history = their_histories[live - 1]
            count = np.bincount(grams[counted], minlength=bins)[their_grams[live]]
            total = np.bincount(histories[counted - 1], minlength=bins)[history]
            followers = np.bincount(histories[types - 1], minlength=bins)[history]
            kept = np.maximum(count - DISCOUNT, 0)
            probabilities[live] = (kept + DISCOUNT * followers * probabilities[live]) / total
            histories, their_histories = grams, their_grams
        return np.log10(probabilities)

    def _renumbered(self, grams: NDArray, training: NDArray, tested: NDArray) -> tuple[NDArray, NDArray]:
        """Each n-gram as the index of one of its occurrences in the training positions, or -1."""
        seen = grams[training]
        self._slots[seen] = np.arange(len(seen), dtype=np.int32)
        numbers = self._slots.take(seen), self._slots.take(grams[tested])
        self._slots[seen] = -1
        return numbers
