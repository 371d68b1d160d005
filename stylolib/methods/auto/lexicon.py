"""What much known text teaches in place of a tagger: which words are names, and which stand in like places."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.usage import Usage
from stylolib.features.hashed import MIXER
from stylolib.text.counts import Indices
from stylolib.text.tokens import Column

# A third of the authors, within these bounds, must use a word for its capital to mean no name.
FEWEST_USERS, ENOUGH_USERS = 2, 4
# These were set once, and not tuned. A rarer word is classed with all that end as it does.
CLASSES, CONTEXTS, FEWEST_USES, ENDING = 32, 200, 8, 2
SEEDS_AMONG, ROUNDS = 1500, 10


def widespread_words(usage: Usage) -> list[str]:
    users = np.diff(usage.counts.indptr)
    enough = np.clip(len(usage.authors) / 3, FEWEST_USERS, ENOUGH_USERS)
    return [usage.terms[number] for number in np.flatnonzero(users >= enough).tolist()]


@dataclass(frozen=True)
class WordClasses:
    """Words clustered by their neighbours, which gives much the parts of speech. No author's label is read."""

    numbers: dict[str, int]

    @classmethod
    def of(cls, words: Column) -> Self:
        """A full stop stands before and after each text, so that the texts' order does not matter."""
        uses = np.bincount(words.ids, minlength=len(words.strings)).tolist()
        keys = Column.of(
            [w if n >= FEWEST_USES else _ending(w) for w, n in zip(words.strings, uses, strict=True)]
        )
        counts = np.bincount(keys.ids, uses)
        order = sorted(np.flatnonzero(counts).tolist(), key=lambda key: (-counts[key], keys.strings[key]))
        ranks = np.zeros(len(counts), np.intp)
        ranks[order] = np.arange(len(order))
        ids, counts = ranks[keys.ids][words.ids], counts[order]
        by_words = _contexts(ids, np.minimum(np.arange(len(counts)), CONTEXTS), counts)
        # The neighbours' classes say more of a rare word than the neighbours themselves.
        by_classes = _contexts(ids, _clusters(by_words, counts), counts)
        classes = _clusters(np.hstack([by_words, by_classes]) / 2**0.5, counts)
        return cls(dict(zip(map(keys.strings.__getitem__, order), classes.tolist(), strict=True)))

    def hash_of(self, word: str) -> int:
        return (self.numbers.get(word) or self.numbers.get(_ending(word), 0)) * MIXER % 2**64


def _ending(word: str) -> str:
    return f"*{word[-ENDING:]}"


def _contexts(ids: Indices, kinds: Indices, counts: NDArray) -> NDArray[np.float32]:
    """A unit vector for each word: the roots of the shares of each kind of neighbour, before it and after."""
    width, neighbours = kinds.max() + 1, kinds[ids]
    sides = [
        np.bincount(own * width + beside, minlength=len(counts) * width).reshape(-1, width)
        for own, beside in ((ids[1:], neighbours[:-1]), (ids[:-1], neighbours[1:]))
    ]
    return np.sqrt(np.hstack(sides) / (2 * counts[:, None]), dtype=np.float32)


def _clusters(vectors: NDArray[np.float32], counts: NDArray) -> Indices:
    """Spherical k-means, counted from 1. Each seed is a common word far from the seeds before it."""
    weights, common = np.sqrt(counts, dtype=np.float32), vectors[:SEEDS_AMONG]
    seeds, nearness = [0], common @ common[0]
    while len(seeds) < CLASSES:
        seeds.append(int(np.argmax((1 - nearness) ** 2 * np.sqrt(weights[:SEEDS_AMONG]))))
        nearness = np.maximum(nearness, common @ common[seeds[-1]])
    centres = vectors[seeds]
    for _ in range(ROUNDS):
        classes = (vectors @ centres.T).argmax(axis=1)
        centres = ((classes == np.arange(CLASSES)[:, None]) * weights) @ vectors
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    return classes + 1
