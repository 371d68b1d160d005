"""How far a text's use of the commonest words lies from an author's.

The classifier sees only what tells the candidates apart. A text unlike all of them can score well by accident.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analysis.features.counts import Floats, Indices
from analysis.methods.auto.blocks import Blocks, averaging
from analysis.methods.auto.known import Known
from analysis.methods.auto.views import VIEWS, words

COMMON_WORDS = 150
WORDS_VIEW = VIEWS.index(words)


@dataclass(frozen=True)
class Usage:
    terms: NDArray[np.int32]
    deviations: Floats

    @classmethod
    def of(cls, known: Known) -> Self:
        table = known.blocks.tables[WORDS_VIEW]
        common = np.sort(np.argsort(-table.values.sum(axis=0), kind="stable")[:COMMON_WORDS])
        return cls(table.terms[common], table.values[:, common].toarray().std(axis=0) + 0.1)

    def rates(self, blocks: Blocks) -> Floats:
        return blocks.tables[WORDS_VIEW].with_terms(self.terms).toarray() / self.deviations

    def profiles(self, known: Known, rows: Indices) -> Floats:
        return (
            averaging(known.layout.authors[rows], known.layout.sizes[rows]) @ self.rates(known.blocks)[rows]
        )


def strangeness(rates: Floats, profiles: Floats) -> Floats:
    return np.sqrt(((rates - profiles) ** 2).sum(axis=-1) / max(rates.shape[-1], 1))
