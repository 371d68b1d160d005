"""The word layer: a tokeniser that needs no model and reads any script.

A word is a run of letters and their marks, with single apostrophes and hyphens inside it. A number is
a run of digits. Any other visible character is a token by itself, and so is each character of a script
that is written without spaces.
"""

from enum import IntEnum
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from corpora.nlp.tokens import Column, Tokens

JOINERS = "'’-"


class Kind(IntEnum):
    SPACE = 0
    LETTER = 1
    DIGIT = 2
    SIGN = 3
    JOINER = 4
    SYLLABLE = 5
    MARK = 6


_PATTERNS = {
    Kind.MARK: regex.compile(r"[\p{M}\u200c\u200d]"),
    Kind.SPACE: regex.compile(r"[\s\p{Z}\p{Cc}\p{Cf}]"),
    Kind.SYLLABLE: regex.compile(r"(?=\p{L})[\p{Han}\p{Hira}\p{Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"),
    Kind.LETTER: regex.compile(r"\p{L}"),
    Kind.DIGIT: regex.compile(r"\p{Nd}"),
    Kind.JOINER: regex.compile(f"[{JOINERS}]"),
}


@cache
def kind_of(character: str) -> Kind:
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), Kind.SIGN)


def is_word(form: str) -> bool:
    return any(kind_of(character) in (Kind.LETTER, Kind.SYLLABLE) for character in form)


def word_mask(forms: Column) -> NDArray[np.bool_]:
    """Which tokens are words, as against numbers and punctuation."""
    return np.array([form.isalpha() or is_word(form) for form in forms.strings], bool)[forms.ids]


def tokenise(text: str) -> Tokens:
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    kinds = _kinds(points)
    marks = np.flatnonzero(kinds == Kind.MARK)
    if len(marks):
        bases = np.maximum.accumulate(np.where(kinds == Kind.MARK, 0, np.arange(len(kinds))))
        kinds[marks] = kinds[bases[marks]]
    letters = kinds == Kind.LETTER
    kinds[1:-1][(kinds[1:-1] == Kind.JOINER) & letters[:-2] & letters[2:]] = Kind.LETTER

    # boundary[i] says that no token runs on from character i - 1 into character i.
    boundary = np.ones(len(kinds) + 1, bool)
    boundary[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] > Kind.DIGIT)
    boundary[marks[marks > 0]] = False
    visible = kinds != Kind.SPACE
    starts = np.flatnonzero(boundary[:-1] & visible).astype(np.int32)
    ends = np.flatnonzero(boundary[1:] & visible).astype(np.int32) + 1

    # One split of a respaced copy is several times faster than a slice for each token.
    respaced = np.insert(np.where(visible, points, ord(" ")), starts[1:][starts[1:] == ends[:-1]], ord(" "))
    return Tokens(starts, ends, {"form": Column.of(respaced.tobytes().decode("utf-32-le").split())})


def _kinds(points: NDArray[np.uint32]) -> NDArray[np.uint8]:
    table = np.zeros(int(points.max(initial=0)) + 1, np.uint8)
    table[points] = 1
    present = np.flatnonzero(table)
    table[present] = [kind_of(chr(point)) for point in present.tolist()]
    return table[points]
