"""Zeta: the words that one group's segments contain and the other's lack (Burrows 2007; Craig and Kinney 2009)."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from stylolib.text.counts import Counts, Floats, Indices

Form = Literal["craig", "eder"]


@dataclass(frozen=True)
class Zeta:
    """`shares` are those of each group's segments that contain each term; the rest index terms."""

    shares: Floats
    scores: Floats
    preferred: Indices
    avoided: Indices

    @classmethod
    def of(
        cls, first: Counts, second: Counts, allowed: NDArray[np.bool_], *, form: Form, threshold: float
    ) -> Self:
        a, b = (np.bincount(c.matrix.indices, minlength=len(c.terms)) / len(c) for c in (first, second))
        scores = a - b if form == "craig" else np.where(a * b > 0, (a - b) / np.maximum(a + b, 1e-12), 0)
        # Rounded, since 0.4 - 0.3 would otherwise pass a threshold of 0.1.
        scores = np.round(scores * allowed, 12)
        markers = np.flatnonzero(np.abs(scores) > threshold)
        order = markers[np.argsort(-np.abs(scores[markers]), kind="stable")]
        return cls(np.array([a, b]), scores, order[scores[order] > 0], order[scores[order] < 0])

    def place(self, segments: Counts) -> Floats:
        """The shares of each segment's distinct terms that are preferred and avoided markers."""
        present = segments.matrix.sign()
        markers = np.zeros((len(self.scores), 2))
        markers[self.preferred, 0] = markers[self.avoided, 1] = 1
        return present @ markers / np.maximum(present.sum(axis=1), 1)[:, None]
