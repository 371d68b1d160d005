"""How far a text's use of the commonest words lies from that of the candidates as a whole.

The classifier sees only what tells the candidates apart. A text unlike all of them can score well by accident.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.features.grouping import averaging
from stylolib.methods.auto.blocks import Blocks
from stylolib.methods.auto.relevance import Layout
from stylolib.methods.auto.views import WORDS_VIEW
from stylolib.text.counts import Floats, Indices

COMMON_WORDS = 150


@dataclass(frozen=True)
class CommonWords:
    terms: NDArray[np.int32]
    centre: Floats
    deviations: Floats

    @classmethod
    def fit(cls, blocks: Blocks, layout: Layout, rows: Indices) -> Self:
        table = blocks.views[WORDS_VIEW].take(rows)
        common = np.sort(np.argsort(-table.values.sum(axis=0), kind="stable")[:COMMON_WORDS])
        values = table.values[:, common].toarray()
        profiles = averaging(layout.authors[rows], layout.sizes[rows]) @ values
        return cls(table.terms[common], profiles.mean(axis=0), np.maximum(values.std(axis=0), 0.1))

    def departures(self, blocks: Blocks) -> Floats:
        """Each block's z-scores, with zeros for the words that a small corpus lacks."""
        values = blocks.views[WORDS_VIEW].with_terms(self.terms).toarray()
        return np.pad((values - self.centre) / self.deviations, [(0, 0), (0, COMMON_WORDS - len(self.terms))])


def outlier_score(departures: Floats) -> Floats:
    return np.sqrt((departures**2).mean(axis=-1)) + 1e-9
