"""Measures of vocabulary richness. They apply to any counts: words, or a parser's rules."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stylolib.text.counts import Counts, Floats

BRUNET_EXPONENT = 0.172
SPECTRUM_TERMS = 5

Measures = dict[str, Floats]


def ratio(above: Floats, below: Floats) -> Floats:
    """Zero where a measure is undefined, as in an empty sample."""
    return np.divide(above, below, out=np.zeros(len(above)), where=below != 0)


def as_counts(measures: Measures) -> Counts:
    return Counts.of_measures(list(measures), np.column_stack(list(measures.values())))


@dataclass(frozen=True)
class Spectrum:
    """For each sample: N, V, the numbers of types found once to five times, and two sums over its types."""

    tokens: Floats
    types: Floats
    found: dict[int, Floats]
    squares: Floats
    weighted_logs: Floats

    @classmethod
    def of(cls, counts: Counts) -> Self:
        frequencies = counts.matrix.data.astype(float)
        rows = np.repeat(np.arange(len(counts)), np.diff(counts.matrix.indptr))

        def summed(values: Floats) -> Floats:
            return np.bincount(rows, values, len(counts)).astype(float)

        return cls(
            summed(frequencies),
            summed(np.ones_like(frequencies)),
            {times: summed(frequencies == times) for times in range(1, SPECTRUM_TERMS + 1)},
            summed(frequencies**2),
            summed(frequencies * np.log2(frequencies)),
        )

    @property
    def log_tokens(self) -> Floats:
        return np.log(np.maximum(self.tokens, 1))

    def yule_k(self) -> Floats:
        return 1e4 * ratio(self.squares - self.tokens, self.tokens**2)

    def simpson_d(self) -> Floats:
        return ratio(self.squares - self.tokens, self.tokens * (self.tokens - 1))

    def honore_r(self) -> Floats:
        """Infinite when no type is repeated; the modified form then stands in."""
        plain = ratio(100 * self.log_tokens, 1 - self.share(1))
        return np.where(self.found[1] < self.types, plain, self.modified_honore_r())

    def modified_honore_r(self) -> Floats:
        return 100 * self.log_tokens / (1 - self.found[1] / (self.types + 1))

    def brunet_w(self) -> Floats:
        return self.tokens ** (np.maximum(self.types, 1) ** -BRUNET_EXPONENT)

    def share(self, times: int) -> Floats:
        """The share of types found this many times. For two, it is Sichel's S."""
        return ratio(self.found[times], self.types)

    def type_token_ratio(self) -> Floats:
        return ratio(np.log(np.maximum(self.types, 1)), self.log_tokens)

    def entropy(self) -> Floats:
        return self.log_tokens / np.log(2) - ratio(self.weighted_logs, self.tokens)

    def waring_herdan(self) -> list[Floats]:
        """The shares that the distribution expects, fitted to the hapax share and the mean frequency.

        Where no such distribution exists, the observed shares stand in.
        """
        mean, hapaxes = ratio(self.tokens, self.types), self.share(1)
        fits = (mean * hapaxes > 1) & (hapaxes < 1)
        x = np.where(fits, ratio(mean - 1, mean * hapaxes - 1), 1)
        expected = [hapaxes]
        for k in range(1, SPECTRUM_TERMS):
            expected.append(expected[-1] * ((1 - hapaxes) * x + k - 1) / (x + k))
        return [np.where(fits, share, self.share(k)) for k, share in enumerate(expected, 1)]
