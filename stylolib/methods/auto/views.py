"""The views of a text: overlapping runs of its words, letters and tags, each run hashed to a number.

A novel has millions of runs, too many to spell out. The few that a report shows are read back from the text.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples
from stylolib.text.tokens import Column, Ints
from stylolib.text.words import tokenise

Hashes = NDArray[np.uint64]

NAME = "¤"
NUMBER = "0"
APOSTROPHE = "′"
LETTERS_IN_RUN = 5
# If more of the known text than this has lost its punctuation, marks would tell editions apart, not authors.
MOST_STRIPPED = 0.02


@dataclass(frozen=True)
class Runs:
    """Run i reaches from token `firsts[i]` to token `lasts[i]`, inclusive."""

    hashes: Hashes
    firsts: Ints
    lasts: Ints


@dataclass(frozen=True)
class Scope:
    """What is read besides the words. The known texts decide it, for the questioned ones too."""

    tags: bool = False
    punctuation: bool = True

    @classmethod
    def of(cls, known: Samples, *, use_tags: bool) -> Self:
        documents = {sample.document for sample in known}
        stripped = sum(document.word_count for document in documents if _is_stripped(document))
        return cls(
            tags=use_tags and all(document.taggable for document in documents),
            punctuation=stripped <= MOST_STRIPPED * sum(document.word_count for document in documents),
        )


class Stream:
    """A sample's tokens in lower case, with every name and every number made alike."""

    def __init__(self, sample: Sample, scope: Scope) -> None:
        # A sign that cannot join letters makes three tokens of "l'homme" and "don't".
        tokens = tokenise(sample.text.replace("'", APOSTROPHE).replace("’", APOSTROPHE))
        forms = tokens["form"]
        kept = slice(None) if scope.punctuation else _where(forms, lambda form: form[0].isalnum())
        self.starts, self.ends = tokens.starts[kept] + sample.start, tokens.ends[kept] + sample.start
        self.tags: Column | None = None
        if scope.tags and sample.document.taggable and len(layer := sample.document.tagged):
            at = np.maximum(np.searchsorted(layer.starts, self.starts, "right") - 1, 0)
            self.tags = Column(layer["tag"].strings, layer["tag"].ids[at])
            names = _where(Column(layer["pos"].strings, layer["pos"].ids[at]), "PROPN".__eq__)
        else:
            names = np.zeros(len(forms), bool)
            names[1:] = _where(forms, lambda form: form[0].isalpha() or form == ",")[:-1]
            names = names[kept]
        forms = Column(forms.strings, forms.ids[kept])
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


def _is_stripped(document: Document) -> bool:
    """Whether a text too long to be one breathless message has under one mark in a hundred words."""
    return document.word_count >= 1000 and document.mark_count < document.word_count / 100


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
