"""Interpolated Kneser-Ney models of any choice of sentences from one collection.

Every n-gram of the collection is numbered once. After that, fitting a model takes a few array operations for
each order. A log probability is a sum over the orders of two terms, one that depends on the history and one on
the whole n-gram. So many models' terms can be added up first, and looked up once for the tested text.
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
        self.grams = [stream.astype(np.int32)]
        width = int(stream.max()) + 1
        for _ in range(order - 1):
            keys = np.roll(self.grams[-1], 1).astype(np.int64) * width + stream
            keys[self.edges[:-1]] = 0
            self.grams.append(np.unique(keys, return_inverse=True)[1].astype(np.int32))
        self._slots = np.empty(max(len(stream), width), np.int32)

    def positions(self, sentences: NDArray) -> NDArray:
        lengths = self.edges[sentences + 1] - self.edges[sentences]
        return np.arange(lengths.sum()) + np.repeat(self.edges[sentences + 1] - np.cumsum(lengths), lengths)

    def one_of_each(self, order: int, positions: NDArray) -> NDArray[np.bool_]:
        """Marks one position for each distinct n-gram of this order."""
        grams = self.grams[order - 1].take(positions).astype(np.intp)
        places = np.arange(len(positions), dtype=np.int32)
        self._slots[grams] = places
        return self._slots.take(grams) == places


class _Level:
    """One order's terms, for the tested n-grams alone. They are numbered from 1, and all others are 0."""

    def __init__(self, grams: NDArray, tested: NDArray, history_count: int) -> None:
        is_tested = np.zeros(grams.max() + 1, bool)
        is_tested[grams.take(tested)] = True
        self._numbers = (np.cumsum(is_tested, dtype=np.int32) * is_tested).take(grams)
        self.by_gram, self.by_history = np.zeros(is_tested.sum() + 1), np.zeros(history_count)

    def at(self, positions: NDArray) -> NDArray[np.intp]:
        return self._numbers.take(positions).astype(np.intp)


class LogSum:
    """A weighted sum of models' log10 P(symbol | history). All positions are those of whole sentences."""

    def __init__(self, sentences: Sentences, tested: NDArray) -> None:
        self._sentences, self._tested, self._base = sentences, tested, 0.0
        self._levels: list[_Level] = []
        for grams in sentences.grams:
            self._levels.append(_Level(grams, tested, len(self._levels[-1].by_gram) if self._levels else 1))

    def add(self, training: NDArray, weight: float = 1) -> None:
        sentences = self._sentences
        training = training.compress(sentences.stream.take(training) != START)
        is_type = sentences.one_of_each(1, training)
        lower = np.array([1 / (is_type.sum() + 1)])
        self._base += weight * np.log10(lower[0])
        histories = suffixes = np.zeros_like(training)
        for order, level in enumerate(self._levels, 1):
            # The top order counts occurrences. A lower one counts the distinct n-grams that extend it leftwards.
            is_top = order == len(self._levels)
            is_event = np.ones_like(is_type) if is_top else sentences.one_of_each(order + 1, training)
            grams, events, types = level.at(training), np.flatnonzero(is_event), np.flatnonzero(is_type)
            gram, history = grams.take(types), histories.take(types)
            totals = np.bincount(histories.take(events)).take(history)
            spared = DISCOUNT * np.bincount(history).take(history) / totals
            level.by_history[history] += weight * np.log10(spared)  # once, however often it is listed

            tested = np.flatnonzero(gram > 0)
            gram = gram.take(tested)
            inherited = spared.take(tested) * lower.take(suffixes.take(types.take(tested)))
            own = (np.bincount(grams.take(events)).take(gram) - DISCOUNT) / totals.take(tested)
            level.by_gram[gram] += weight * np.log10(1 + own / inherited)
            lower = np.empty(len(level.by_gram))
            lower[gram] = own + inherited

            # From here on, only histories that the tested text has are of any use.
            histories = level.at(training - 1)
            useful = np.flatnonzero(histories > 0)
            training, histories = training.take(useful), histories.take(useful)
            suffixes, is_type = grams.take(useful), is_event.take(useful)

    def total(self) -> NDArray[np.float64]:
        """A term for each tested position, which is 0 at a START."""
        terms, histories = np.full(len(self._tested), self._base), np.zeros_like(self._tested)
        for level in self._levels:
            grams = level.at(self._tested)
            terms += level.by_history.take(histories) + level.by_gram.take(grams)
            histories = np.roll(grams, 1)
        return np.where(self._sentences.stream.take(self._tested) == START, 0, terms)
