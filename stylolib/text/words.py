"""The word layer: a tokeniser that needs no model and reads any script.

A word is a run of letters and their marks, with single apostrophes and hyphens inside it. A number is
a run of digits. Any other visible character is a token by itself. In a script that is written without spaces,
ICU's dictionaries find the words, unless the text has been segmented: then its spaces part its words.
"""

import re
from enum import IntEnum
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from stylolib.text.tokens import Column, Tokens

JOINERS = "'’-"

_TSHEG = "\u0f0b"  # follows each syllable of Tibetan
# A segmented text's mean word is shorter than this in Han or kana, and a phrase or a line of verse is longer.
_LONGEST_MEAN_WORD = 2.5
# Thai and its neighbours spell a word in more characters, so each counts for less.
_WEIGHT_OF_A_LETTER = 0.4

# Up to this many characters, a pattern finds the same tokens sooner than NumPy.
_SHORT_TEXT = 1000

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Masks, by a token's size in bytes. The last leaves a longer token no key.
_FIRST_BYTES = np.array([*(2 ** (8 * size) - 1 for size in range(9)), 0], np.uint64)


class Kind(IntEnum):
    SPACE = 0
    LETTER = 1
    DIGIT = 2
    SIGN = 3
    JOINER = 4
    SYLLABLE = 5
    MARK = 6


_LETTER = regex.compile(r"\p{L}")
_PATTERNS = {
    Kind.MARK: regex.compile(r"[\p{M}\u200c\u200d׳]"),
    Kind.SPACE: regex.compile(r"[\s\p{Z}\p{Cc}\p{Cf}]"),
    Kind.SYLLABLE: regex.compile(r"(?=\p{L})[\p{Han}\p{Hira}\p{Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"),
    Kind.LETTER: _LETTER,
    Kind.DIGIT: regex.compile(r"\p{Nd}"),
    Kind.JOINER: regex.compile(f"[״{JOINERS}]"),
}


@cache
def kind_of(character: str) -> Kind:
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), Kind.SIGN)


def is_word(form: str) -> bool:
    return _LETTER.search(form) is not None


def word_mask(forms: Column) -> NDArray[np.bool_]:
    """Which tokens are words, as against numbers and punctuation."""
    if len(forms.strings) < 100:
        return np.array([form.isalpha() or is_word(form) for form in forms.strings], bool).take(forms.ids)
    words = np.fromiter(map(str.isalpha, forms.strings), bool, len(forms.strings))
    words[~words] = [is_word(forms.strings[number]) for number in np.flatnonzero(~words).tolist()]
    return words.take(forms.ids)


class _KindDigits(dict[int, str]):
    """For `str.translate`: each character's kind, as the digit that is its value."""

    def __missing__(self, point: int) -> str:
        self[point] = "?" if chr(point) == _TSHEG else str(kind_of(chr(point)).value)
        return self[point]


_KIND_DIGITS = _KindDigits()
_PLAIN_TOKEN = re.compile(
    f"{Kind.LETTER:d}+(?:{Kind.JOINER:d}{Kind.LETTER:d}+)*|{Kind.DIGIT:d}+|[{Kind.SIGN:d}{Kind.JOINER:d}]"
)
_NOT_PLAIN = re.compile(f"[?{Kind.SYLLABLE:d}{Kind.MARK:d}]")


def tokenise(text: str) -> Tokens:
    if len(text) > _SHORT_TEXT or _NOT_PLAIN.search(kinds := text.translate(_KIND_DIGITS)):
        return _tokenise_in_arrays(text)
    spans = [token.span() for token in _PLAIN_TOKEN.finditer(kinds)]
    starts, ends = (np.array(own, np.int32) for own in (zip(*spans, strict=True) if spans else ((), ())))
    return Tokens(starts, ends, {"form": Column.of([text[start:end] for start, end in spans])})


def _tokenise_in_arrays(text: str) -> Tokens:
    alphabet, codes = _encoded(text)
    kinds = _kinds(alphabet, codes).take(codes)
    marks = np.flatnonzero(kinds == Kind.MARK.value)
    if len(marks):
        bases = np.maximum.accumulate(np.where(kinds == Kind.MARK.value, 0, np.arange(len(kinds))))
        kinds[marks] = kinds[bases[marks]]
    letters = kinds == Kind.LETTER.value
    kinds[1:-1][(kinds[1:-1] == Kind.JOINER.value) & letters[:-2] & letters[2:]] = Kind.LETTER

    # boundary[i] says that no token runs on from character i - 1 into character i.
    boundary = np.ones(len(kinds) + 1, bool)
    boundary[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] > Kind.DIGIT.value)
    syllables = kinds == Kind.SYLLABLE.value
    if len(joints := np.flatnonzero(syllables[1:] & syllables[:-1]) + 1):
        first = joints[0] - 1
        boundary[joints] = np.isin(joints - first, _word_ends(text[first : joints[-1] + 1]))
    boundary[marks[marks > 0]] = False
    visible = kinds != Kind.SPACE.value
    starts = np.flatnonzero(boundary[:-1] & visible)
    ends = np.flatnonzero(boundary[1:] & visible) + 1

    # Making and looking up a string for every token would be most of the work.
    twins = _twins(codes, starts, ends)
    spelt = np.flatnonzero(twins == np.arange(len(twins)))
    forms = Column.of([text[a:b] for a, b in zip(starts[spelt].tolist(), ends[spelt].tolist(), strict=True)])
    ids = np.empty(len(twins), np.int32)
    ids[spelt] = forms.ids
    return Tokens(starts.astype(np.int32), ends.astype(np.int32), {"form": Column(forms.strings, ids[twins])})


def is_segmented(text: str) -> bool:
    """Whether spaces part the words of a script that is written without them."""
    return _is_segmented(*_encoded(text))


def _is_segmented(alphabet: str, codes: NDArray) -> bool:
    kinds = np.array([kind_of(character) for character in alphabet], np.uint8)
    syllables = kinds == Kind.SYLLABLE.value
    if not syllables.any():
        return False
    weights = syllables * np.array([1 if letter > "\u2e7f" else _WEIGHT_OF_A_LETTER for letter in alphabet])
    bases = codes[kinds.take(codes) != Kind.MARK.value]
    inside = syllables.take(bases)
    runs = np.count_nonzero(inside[1:] & ~inside[:-1]) + inside[0]
    spaced = np.count_nonzero(inside[:-2] & (bases[1:-1] == alphabet.rfind(" ")) & inside[2:])
    return bool(spaced >= max(runs / 3, 2) and weights.take(bases).sum() <= _LONGEST_MEAN_WORD * runs)


def _word_ends(text: str) -> NDArray[np.intp]:
    from icu4py.breakers import WordBreaker

    # From the words' lengths, since ICU's own offsets count a rare character twice.
    return np.cumsum(np.fromiter(map(len, WordBreaker(text, "")), np.intp))


def _kinds(alphabet: str, codes: NDArray) -> NDArray[np.uint8]:
    """The kind of each character of the alphabet, in this text."""
    kinds = np.array([kind_of(character) for character in alphabet], np.uint8)
    if _is_segmented(alphabet, codes):
        kinds[kinds == Kind.SYLLABLE.value] = Kind.LETTER
    if _TSHEG in alphabet:
        letters = np.array(["\u0f40" <= letter <= "\u0f6c" for letter in alphabet]).take(codes[1:])
        before = codes[:-1][letters]
        # Unsegmented Tibetan has a space only after each clause.
        if 2 * np.count_nonzero(before == alphabet.rfind(" ")) >= np.count_nonzero(
            before == alphabet.index(_TSHEG)
        ):
            kinds[alphabet.index(_TSHEG)] = Kind.JOINER
    return kinds


def _encoded(text: str) -> tuple[str, NDArray]:
    """The text's alphabet, and each character's place in it, in the narrowest type. Place 0 is unused."""
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.intp)
    present = np.flatnonzero(np.bincount(points))
    places = np.zeros(present.max(initial=0) + 1, np.min_scalar_type(len(present)))
    places[present] = np.arange(1, len(present) + 1)
    return "".join([" ", *map(chr, present.tolist())]), places.take(points)


def _twins(codes: NDArray, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each token, an earlier one that is spelt the same, or itself if none is quickly found.

    A token of up to eight bytes is its own key in a hash table, where the first to reach a slot keeps it.
    """
    sizes, own = (ends - starts) * codes.itemsize, np.arange(len(starts))
    windows = np.ndarray(len(codes), "<u8", codes.tobytes() + bytes(8), strides=codes.itemsize)
    keys = windows[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    bits = len(starts).bit_length() + 1
    slots = ((keys * _MULTIPLIER) >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(2**bits, np.int32)
    table[slots[::-1]] = own[::-1]
    found = table.take(slots)
    return np.where((keys.take(found) == keys) & (keys > 0), found, own)
