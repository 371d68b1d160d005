"""The beginnings and endings of words, which stand in for their morphology in any language."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from stylolib.features.terms import Terms
from stylolib.text.counts import Counts, Extractor, Spans, Vocabulary
from stylolib.text.documents import Document, Layer
from stylolib.text.tokens import Column

LENGTHS = (2, 3)


@dataclass(frozen=True)
class Affixes(Extractor):
    """The first or last two and three letters of each word that is longer than that, as shares of all words."""

    end: Literal["prefix", "suffix"]

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        words = Terms().count(document, spans)
        found = [
            (row, f"{word[:length]}-" if self.end == "prefix" else f"-{word[-length:]}")
            for row, word in enumerate(words.terms)
            for length in LENGTHS
            if len(word) > length
        ]
        affixes, rows = (
            Column.of([affix for _, affix in found]),
            np.array([row for row, _ in found], np.int32),
        )
        shape = len(words.terms), len(affixes.strings)
        in_words = sparse.csr_array((np.ones(len(rows), np.int32), (rows, affixes.ids)), shape)
        return Counts(Vocabulary(affixes.strings), words.matrix @ in_words, words.totals)
