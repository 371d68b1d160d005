"""The distances between texts: stylo's eleven, over the most frequent terms, and Labbé's, over all of them."""

from typing import Annotated, Literal, Self

import numpy as np
import scipy
from pydantic import BeforeValidator, Field

from stylolib.methods.nearest import Standardiser
from stylolib.text.counts import Counts, Floats

DistanceName = Literal[
    "burrows",
    "cosine-delta",
    "eder",
    "argamon",
    "simple",
    "manhattan",
    "euclidean",
    "canberra",
    "cosine",
    "minmax",
    "entropy",
    "labbe",
]
TITLES: dict[DistanceName, str] = {
    "burrows": "Burrows's Delta",
    "cosine-delta": "Cosine Delta",
    "eder": "Eder's Delta",
    "argamon": "Argamon's Delta",
    "simple": "Eder's simple distance",
    "manhattan": "Manhattan distance",
    "euclidean": "Euclidean distance",
    "canberra": "Canberra distance",
    "cosine": "cosine distance",
    "minmax": "min-max distance",
    "entropy": "entropy distance",
    "labbe": "Labbé's intertextual distance",
}
_OTHER_NAMES = {"delta": "burrows", "wurzburg": "cosine-delta", "würzburg": "cosine-delta", "labbé": "labbe"}
_STANDARDISED = ("burrows", "cosine-delta", "eder", "argamon")


def our_name(name: object) -> object:
    """stylo's names serve too, with or without their `dist.`."""
    if not isinstance(name, str):
        return name
    plain = name.lower().removeprefix("dist.")
    return _OTHER_NAMES.get(plain, plain)


Distance = Annotated[
    DistanceName,
    BeforeValidator(our_name),
    Field(
        title="Distance",
        description="How two texts' frequencies are compared. Labbé's uses every term, however rare.",
    ),
]


class Metric:
    """One of stylo's distances. Its columns are relative frequencies, in order of rank."""

    def __init__(self, name: DistanceName) -> None:
        self.name = name

    def fit(self, frequencies: Floats) -> Self:
        if self.name in _STANDARDISED:
            self.scale_ = Standardiser().fit(frequencies)
        elif self.name == "entropy":
            raised = 100 * frequencies + 1
            self.entropies_ = scipy.special.entr(raised / raised.sum(axis=0)).sum(axis=0)
        return self

    def transform(self, frequencies: Floats) -> Floats:
        if self.name in _STANDARDISED:
            scores = self.scale_.transform(frequencies)
            size = scores.shape[1]
            return scores * (size + 1 - np.arange(size)) / size if self.name == "eder" else scores
        per_cent = 100 * frequencies
        if self.name == "entropy":
            return np.log(per_cent + 2) / self.entropies_
        return np.sqrt(per_cent) if self.name == "simple" else per_cent

    def between(self, these: Floats, those: Floats) -> Floats:
        """Distances between transformed rows."""
        size = these.shape[1]
        match self.name:
            case "burrows":
                return scipy.spatial.distance.cdist(these, those, "cityblock") / size
            case "argamon":
                return scipy.spatial.distance.cdist(these, those) / size
            case "euclidean":
                return scipy.spatial.distance.cdist(these, those)
            case "cosine" | "cosine-delta":
                return np.maximum(1 - _unit(these) @ _unit(those).T, 0)
            case "canberra":
                # R leaves out the terms that neither text has, and scales the sum up to make good for them.
                neither = (these == 0).astype(float) @ (those == 0).T.astype(float)
                return (
                    scipy.spatial.distance.cdist(these, those, "canberra")
                    * size
                    / np.maximum(size - neither, 1)
                )
            case "minmax":
                apart = scipy.spatial.distance.cdist(these, those, "cityblock")
                return 2 * apart / np.maximum(these.sum(axis=1)[:, None] + those.sum(axis=1) + apart, 1e-300)
        return scipy.spatial.distance.cdist(these, those, "cityblock")


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def labbe(these: Counts, those: Counts) -> Floats:
    """The share of two texts' words that differ, once the longer is shrunk to the length of the shorter."""
    if these.vocabulary is not those.vocabulary:
        both = Counts.stack([these, those])
        these, those = both[np.arange(len(these))], both[np.arange(len(these), len(both))]
    first_is_shorter = these.totals[:, None] <= those.totals
    return np.where(first_is_shorter, _to_longer(these, those), _to_longer(those, these).T)


def _to_longer(short: Counts, long: Counts) -> Floats:
    """Right only where the row's text is no longer than the column's."""
    lengths, longer = np.maximum(short.totals, 1), np.maximum(long.totals, 1)
    # What each long text keeps when shrunk: its terms that would still occur at least once.
    kept = np.empty((len(short), len(long)))
    for column, counts in enumerate(np.split(long.matrix.data, long.matrix.indptr[1:-1])):
        ordered = np.sort(counts)
        from_here = np.append(np.cumsum(ordered[::-1])[::-1], 0)
        kept[:, column] = (
            from_here[np.searchsorted(ordered, longer[column] / lengths)] * lengths / longer[column]
        )
    distances, by_term = np.empty_like(kept), long.matrix.tocsc()
    for row in range(len(short)):
        own = slice(*short.matrix.indptr[row : row + 2])
        counts, shared = short.matrix.data[own], by_term[:, short.matrix.indices[own]]
        found, shrunk = (
            np.repeat(counts, np.diff(shared.indptr)),
            shared.data * lengths[row] / longer[shared.indices],
        )
        # Start as if the two had no term in common, and correct for each that they have.
        correction = np.abs(found - shrunk) - found - np.where(shrunk >= 1, shrunk, 0)
        apart = counts.sum() + kept[row] + np.bincount(shared.indices, correction, len(long))
        distances[row] = apart / np.maximum(counts.sum() + kept[row], 1)
    return np.clip(distances, 0, 1)
