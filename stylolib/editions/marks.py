"""Conventions of punctuation: marks and capitals that one author's editions lack altogether."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.usage import Usage
from stylolib.text.documents import Document

# A writer may seldom use a mark. Only a printer does without it where others would have used it so often.
LEAST_EXPECTED = 100
# In less than a small book, a missing mark is as likely the writer's own typing.
FEWEST_TOKENS = 10_000
NEXT_TO_NEVER = 0.02
# If more of the known text than this has lost its punctuation, marks would tell editions apart, not authors.
MOST_STRIPPED = 0.02
# What an edition prints in place of a mark that it lacks. Any other such mark is dropped.
STAND_INS = {
    ";": ":",
    ":": ";",
    "—": ",",
    "(": ",",
    ")": ",",
    "!": ".",
    "?": ".",
    "…": ".",
    "；": "，",
    "、": "，",
}


class MissingMark(NamedTuple):
    """`rate` is the typical one among the other authors, for a thousand tokens."""

    mark: str
    authors: list[str]
    rate: float


def missing_marks(tokens: Usage) -> list[MissingMark]:
    columns = [n for n, term in enumerate(tokens.terms) if not term[0].isalnum()]
    found = []
    for column, counts in zip(columns, tokens.counts[:, columns].toarray().T, strict=True):
        rates = counts / tokens.sizes
        typical = np.median(rates[rates > NEXT_TO_NEVER * rates.max()])
        expected = typical * tokens.sizes
        if (lacking := _lacking(counts, expected, tokens)).any():
            found.append(MissingMark(tokens.terms[column], tokens.named(lacking), float(1000 * typical)))
    return found


def without_capitals(tokens: Usage) -> list[str]:
    """The authors whose texts are all in one case, if the others' are not."""
    capitals = tokens.counts @ np.array([term.istitle() and len(term) > 1 for term in tokens.terms], float)
    expected = (capitals / tokens.sizes).max() * tokens.sizes
    return tokens.named(_lacking(capitals, expected, tokens))


def _lacking(counts: NDArray, expected: NDArray, tokens: Usage) -> NDArray[np.bool_]:
    return (
        (tokens.sizes >= FEWEST_TOKENS) & (expected >= LEAST_EXPECTED) & (counts <= NEXT_TO_NEVER * expected)
    )


def have_lost_punctuation(known: Sequence[Document]) -> bool:
    stripped = sum(text.word_count for text in known if _is_stripped(text))
    return stripped > MOST_STRIPPED * sum(text.word_count for text in known)


def _is_stripped(document: Document) -> bool:
    """Whether a text too long to be one breathless message has under one mark in a hundred words."""
    return document.word_count >= 1000 and document.mark_count < document.word_count / 100
