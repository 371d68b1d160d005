"""Ways of dividing the known samples into folds. A fold lists the rows that it holds out."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.text.counts import Indices
from stylolib.text.samples import Samples

Protocol = Literal["work-held-out", "leave-one-out", "k-fold"]

ProtocolField = Annotated[
    Protocol,
    Field(
        title="Protocol",
        description="Holding out whole works is the honest test. Savoy's leave-one-out and Hirst and "
        "Feiguina's k-fold leave the rest of a work in training, and score higher.",
    ),
]

DESCRIPTIONS: dict[Protocol, str] = {
    "work-held-out": "Each work was held out whole, and nothing was learned from it.",
    "leave-one-out": "Each text was left out in turn while the rest of its work stayed in training (Savoy's "
    "protocol). Shared names and topics flatter the result.",
    "k-fold": "Samples were dealt into folds at random, so parts of one work lay on both sides (Hirst and "
    "Feiguina's protocol). Shared names and topics flatter the result.",
}
UNITS: dict[Protocol, str] = {"work-held-out": "work", "leave-one-out": "text", "k-fold": "sample"}


def folds(samples: Samples, protocol: Protocol, *, most: int, seed: int = 0) -> list[Indices]:
    """At most `most` folds, except in leave-one-out. An author with a single unit is never held out."""
    if protocol == "leave-one-out":
        return deal(samples.authors, samples.texts, most=len(samples), seed=seed)
    units = samples.works if protocol == "work-held-out" or samples.share_words else np.arange(len(samples))
    return deal(samples.authors, units, most=most, seed=seed)


def deal(authors: NDArray[np.str_], units: Indices, *, most: int, seed: int) -> list[Indices]:
    """Deal each author's units round the folds, so that every fold leaves each author something."""
    random = np.random.default_rng(seed)
    fold_of_unit = np.full(units.max() + 1, -1)
    dealt = 0
    for author in np.unique(authors):
        own = np.unique(units[authors == author])
        if len(own) > 1:
            fold_of_unit[random.permutation(own)] = (dealt + np.arange(len(own))) % most
            dealt += len(own)
    return [np.flatnonzero(fold_of_unit[units] == fold) for fold in range(min(dealt, most))]
