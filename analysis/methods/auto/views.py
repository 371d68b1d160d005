"""The views of a text: overlapping runs of its words, letters and tags, each run hashed to a number.

A novel has millions of runs, too many to spell out. The few that a report shows are read back from the text.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.samples import Sample
from corpora.nlp.tokens import Column, Ints
from corpora.nlp.words import tokenise

Hashes = NDArray[np.uint64]

NAME = "¤"
NUMBER = "0"
APOSTROPHE = "′"
LETTERS_IN_RUN = 5


@dataclass(frozen=True)
class Runs:
    """Run i reaches from token `firsts[i]` to token `lasts[i]`, inclusive."""

    hashes: Hashes
    firsts: Ints
    lasts: Ints


class Stream:
    """A sample's tokens in lower case, with every name and every number made alike."""

    def __init__(self, sample: Sample, *, tagged: bool) -> None:
        # A sign that cannot join letters makes three tokens of "l'homme" and "don't".
        tokens = tokenise(sample.text.replace("'", APOSTROPHE).replace("’", APOSTROPHE))
        self.starts, self.ends = tokens.starts + sample.start, tokens.ends + sample.start
        self.tags: Column | None = None
        forms = tokens["form"]
        if tagged and sample.document.taggable and len(layer := sample.document.tagged):
            at = np.maximum(np.searchsorted(layer.starts, self.starts, "right") - 1, 0)
            self.tags = Column(layer["tag"].strings, layer["tag"].ids[at])
            names = _where(Column(layer["pos"].strings, layer["pos"].ids[at]), "PROPN".__eq__)
        else:
            names = np.zeros(len(forms), bool)
            names[1:] = _where(forms, lambda form: form[0].isalpha() or form == ",")[:-1]
        names &= _where(forms, lambda form: len(form) > 1 and form[0].isupper())
        plain = [NUMBER if form.isdigit() else form.casefold() for form in forms.strings]
        self.words = Column([*plain, NAME], np.where(names, np.int32(len(plain)), forms.ids))

    @cached_property
    def word_hashes(self) -> Hashes:
        return _hashed(self.words.strings)[self.words.ids]

    @cached_property
    def positions(self) -> Ints:
        return np.arange(len(self.words), dtype=np.int32)


def words(stream: Stream) -> list[Runs]:
    return [_runs([stream.word_hashes], stream.positions)]


def word_pairs(stream: Stream) -> list[Runs]:
    return [_runs([stream.word_hashes] * 2, stream.positions)]


def letter_runs(stream: Stream) -> list[Runs]:
    """Tokens are spelt out with one space after each, so that line breaks and spacing do not count."""
    strings, ids = stream.words.strings, stream.words.ids
    letters = np.frombuffer(" ".join([*strings, ""]).encode("utf-32-le"), np.uint32)
    sizes = np.fromiter(map(len, strings), np.intp, len(strings)) + 1
    repeats = sizes[ids]
    shifts = np.cumsum(sizes)[ids] - np.cumsum(repeats)
    spelt = letters[np.repeat(shifts, repeats) + np.arange(repeats.sum())].astype(np.uint64)
    return [_runs([spelt] * LETTERS_IN_RUN, np.repeat(stream.positions, repeats))]


def words_beside_tags(stream: Stream) -> list[Runs]:
    """Each word with the next word's tag, then each tag with the next word."""
    if stream.tags is None:
        return []
    tags = ~_hashed(stream.tags.strings)[stream.tags.ids]
    pairs = ([stream.word_hashes, tags], [tags, stream.word_hashes])
    return [_runs(pair, stream.positions) for pair in pairs]


View = Callable[[Stream], list[Runs]]
VIEWS: tuple[View, ...] = (words, word_pairs, letter_runs, words_beside_tags)


def _where(column: Column, test: Callable[[str], bool]) -> NDArray[np.bool_]:
    return np.fromiter(map(test, column.strings), bool, len(column.strings))[column.ids]


def _hashed(strings: Sequence[str]) -> Hashes:
    return np.fromiter((zlib.crc32(string.encode()) for string in strings), np.uint64, len(strings))


def _runs(streams: Sequence[Hashes], tokens: Ints) -> Runs:
    """Runs whose k-th item comes from the k-th stream. Hashes have 31 bits, to serve as column numbers."""
    length = max(len(tokens) - len(streams) + 1, 0)
    hashes = np.zeros(length, np.uint64)
    for shift, stream in enumerate(streams):
        hashes ^= stream[shift : shift + length]
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    return Runs(hashes >> np.uint64(33), tokens[:length], tokens[len(streams) - 1 :])
