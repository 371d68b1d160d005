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
        levels = [self._level(grams, training, tested) for grams in self._grams]
        is_event = self.stream.take(training) != START
        places = np.arange(len(training))
        distinct = [np.flatnonzero((own == places) & is_event) for own, _ in levels]
        # The top order counts occurrences. A lower one counts the distinct n-grams that extend it leftwards.
        counted = [*distinct[1:], np.flatnonzero(is_event)]

        def tally(numbers: NDArray, among: NDArray, wanted: NDArray) -> NDArray:
            # The last bin stays empty, for what is numbered -1.
            return np.bincount(numbers.take(among), minlength=len(training) + 1).take(wanted)

        probabilities = np.ones(len(tested))
        live = np.flatnonzero(self.stream.take(tested) != START)
        probabilities[live] = 1 / (len(distinct[0]) + 1)
        histories, their_histories = np.zeros_like(training), np.zeros_like(tested)
        for (own, theirs), types, events in zip(levels, distinct, counted, strict=True):
            live = live.compress(their_histories.take(live - 1) >= 0)  # an unseen history changes nothing
            if not len(live):
                break
            history = their_histories.take(live - 1)
            kept = np.maximum(tally(own, events, theirs.take(live)) - DISCOUNT, 0)
            spared = DISCOUNT * tally(histories, types - 1, history)
            probabilities[live] = (kept + spared * probabilities.take(live)) / tally(
                histories, events - 1, history
            )
            histories, their_histories = own, theirs
        return np.log10(probabilities)

    def _level(self, grams: NDArray, training: NDArray, tested: NDArray) -> tuple[NDArray, NDArray]:
        """Each n-gram as the index of one of its occurrences in the training positions, or -1."""
        seen = grams.take(training).astype(np.intp)
        self._slots[seen] = np.arange(len(seen), dtype=np.int32)
        numbers = self._slots.take(seen), self._slots.take(grams.take(tested))
        self._slots[seen] = -1
        return numbers
