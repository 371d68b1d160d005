"""The counts of a segment's terms, in all and in each layer.

Terms are known by 64-bit codes, so that many segments' counts can be added without reading their terms.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylolib.text.tokens import Column, pack, unpack
from stylolib.text.words import is_word


class Stored(NamedTuple):
    terms: str
    totals: bytes
    by_layer: bytes


class Tally(NamedTuple):
    """For each term its code, its count, and the number of texts that have it."""

    codes: NDArray[np.uint64]
    counts: NDArray
    spread: NDArray


def is_counted(term: str, column: str) -> bool:
    return is_word(term) if column in ("form", "lemma") else bool(term)


def stored(terms: Column, lengths: Sequence[int], column: str) -> Stored:
    """`terms` holds layers of these lengths."""
    counted = [number for number, term in enumerate(terms.strings) if is_counted(term, column)]
    codes = np.array([_code(terms.strings[number]) for number in counted], np.uint64)
    order = np.argsort(codes)
    kept, width = np.array(counted, int)[order], max(len(counted), 1)
    renumbered = np.full(len(terms.strings), -1)
    renumbered[kept] = np.arange(len(kept))

    ids, layers = renumbered[terms.ids], np.repeat(np.arange(len(lengths)), lengths)
    pairs, counts = np.unique((layers * width + ids)[ids >= 0], return_counts=True)
    ids, sizes = pairs % width, np.bincount(pairs // width, minlength=len(lengths))
    totals = _summed(codes[order], ids, counts)
    return Stored(
        "\n".join(terms.strings[number] for number in kept.tolist()),
        pack({}, **totals._asdict()),
        pack({}, codes=totals.codes, ids=ids, counts=counts, sizes=sizes),
    )


def tally_of_all(totals: bytes) -> Tally:
    return Tally(**unpack(totals)[1])


def tally_of_some(by_layer: bytes, numbers: Sequence[int]) -> Tally:
    _, arrays = unpack(by_layer)
    chosen = np.repeat(np.isin(np.arange(len(arrays["sizes"])), numbers), arrays["sizes"])
    return _summed(arrays["codes"], arrays["ids"][chosen], arrays["counts"][chosen])


def added(tallies: Sequence[Tally]) -> Tally:
    """The sum, commonest term first."""
    codes, counts, spread = (np.concatenate(arrays) for arrays in zip(*tallies, strict=True))
    # Each tally is sorted already, which a stable sort exploits.
    order = np.flatnonzero(counts)
    order = order[np.argsort(codes[order], kind="stable")]
    codes = codes[order]
    firsts = np.flatnonzero(np.concatenate([[True], codes[1:] != codes[:-1]])[: len(codes)])
    counts, spread = (np.add.reduceat(values[order], firsts, dtype=np.int64) for values in (counts, spread))
    ranks = np.argsort(-counts, kind="stable")
    return Tally(codes[firsts][ranks], counts[ranks], spread[ranks])


def _summed(codes: NDArray[np.uint64], ids: NDArray, counts: NDArray) -> Tally:
    ids = ids.astype(np.intp)
    return Tally(
        codes, np.bincount(ids, counts, len(codes)).astype(int), np.bincount(ids, minlength=len(codes))
    )


def _code(term: str) -> int:
    """It begins with the term's own first bytes, so that equally common terms rank nearly alphabetically."""
    data = term.encode()
    return int.from_bytes(data[:3].ljust(3, b"\0") + blake2b(data, digest_size=5).digest())
