"""Finds texts that share passages, by winnowed hashes of word sequences.

Of each run of `_WINDOW` hashes the smallest is kept, so two texts that have `_SHINGLE + _WINDOW - 1`
consecutive words in common share a hash. Case, punctuation and numbers are ignored.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylolib.text.tokens import Tokens
from stylolib.text.words import word_mask

_HASH = np.dtype("<u8")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHINGLE = 8
_WINDOW = 24
_POWERS = np.full(_SHINGLE, _MULTIPLIER).cumprod()
# About a hundred words. Less is a quotation or a formula, unless it is most of a text.
_FEWEST_SHARED = 8
# Texts that share a passage with more others than this are paired only with the first of them.
_LARGEST_GROUP = 50


class Overlap(NamedTuple):
    """Two positions in the list of fingerprints, and the share of each text that is found in the other."""

    first: int
    second: int
    first_in_second: float
    second_in_first: float


def fingerprint(words: Tokens) -> bytes:
    """It is stored with the words, so a change here needs a migration."""
    forms = words["form"]
    folded = map(str.encode, map(str.casefold, forms.strings))
    codes = np.fromiter(map(zlib.crc32, folded), np.uint64).take(forms.ids.compress(word_mask(forms)))
    if not len(codes):
        return b""
    length = min(_SHINGLE, len(codes))
    hashes = np.convolve(codes, _POWERS[:length], "valid")
    if len(hashes) <= _WINDOW:
        return int(hashes.min()).to_bytes(_HASH.itemsize, "little")
    # Minima over windows of doubling width.
    width = 1
    while width < _WINDOW:
        step = min(width, _WINDOW - width)
        hashes = np.minimum(hashes[:-step], hashes[step:])
        width += step
    return _changes(np.sort(_changes(hashes))).astype(_HASH).tobytes()


def _changes(hashes: np.ndarray) -> np.ndarray:
    is_new: NDArray[np.bool_] = np.ones(len(hashes), bool)
    is_new[1:] = hashes[1:] != hashes[:-1]
    return hashes[is_new]


def overlaps(fingerprints: Sequence[bytes]) -> list[Overlap]:
    """The pairs that share a passage, those most alike first."""
    sets = [np.frombuffer(data, _HASH) for data in fingerprints]
    pairs = [
        Overlap(first, second, shared / len(sets[first]), shared / len(sets[second]))
        for first, second in _candidates(sets)
        if (shared := _shared(sets[first], sets[second])) >= _FEWEST_SHARED
        or shared > min(len(sets[first]), len(sets[second])) / 2
    ]
    return sorted(pairs, key=lambda pair: (-max(pair[2:]), pair))


def _shared(one: np.ndarray, other: np.ndarray) -> int:
    small, large = sorted((one, other), key=len)
    return int(np.count_nonzero(large.take(np.searchsorted(large, small), mode="clip") == small))


def _candidates(sets: list[np.ndarray]) -> list[tuple[int, int]]:
    everything = np.concatenate([np.zeros(0, _HASH), *sets])
    everything.sort()
    is_repeat: NDArray[np.bool_] = everything[1:] == everything[:-1]
    repeated = np.unique(everything[1:][is_repeat])
    if not len(repeated):
        return []
    from scipy import sparse

    places = []
    for hashes in sets:
        at = np.searchsorted(repeated, hashes)
        places.append(at[repeated.take(at, mode="clip") == hashes])
    texts = np.repeat(np.arange(len(sets)), [len(at) for at in places])
    groups = np.concatenate(places)
    leads = np.bincount(groups)[groups] <= _LARGEST_GROUP
    leads[np.unique(groups, return_index=True)[1]] = True

    shape = (len(sets), len(repeated))
    holders = sparse.csr_array((np.ones(len(texts), np.int32), (texts, groups)), shape)
    leaders = sparse.csr_array((np.ones(leads.sum(), np.int32), (texts[leads], groups[leads])), shape)
    counts = sparse.triu(leaders @ holders.T, 1).tocoo()
    sizes = np.array([len(hashes) for hashes in sets])
    enough = counts.data >= np.minimum(_FEWEST_SHARED, np.minimum(sizes[counts.row], sizes[counts.col]) / 2)
    return list(zip(counts.row[enough].tolist(), counts.col[enough].tolist(), strict=True))
