"""A cleaned text with its own spacing and marks put back, from the file that it was read from.

Cleaning leaves words as they are, so it is enough to find each word in the file, and take what stands between them.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Self

import regex

from stylolib.reading.cleaning.characters import normalise_characters

_WORD = regex.compile(r"((?:[\p{L}\p{N}--[ʼ]]\p{M}*+)++)", regex.V1)
# A line that a program broke is nearly full, and the next goes on with the sentence.
_WRAPPED = regex.compile(r"(?<=[^\n]{50}[\w,]) ?\n(?=\p{Ll})")
_FULL_LINE_END = regex.compile(r"(?<=[^\n]{50})\n(?=[^\n])")
_WORDS_TO_FIND = 3


@dataclass(frozen=True)
class AsTyped:
    """`items` are gaps and words by turns, and `starts` their places in the cleaned text."""

    items: list[str]
    starts: list[int]

    @classmethod
    def of(cls, text: str, file_text: str) -> Self:
        """Where the file lacks a word, or has one that was cut, the cleaned text's gap stays."""
        items = _WORD.split(text)
        starts = list(accumulate(map(len, items[:-1]), initial=0))
        typed = _WORD.split(_unwrapped(normalise_characters(file_text).strip()))
        words, typed_words = items[1::2], typed[1::2]
        if words == typed_words:
            return cls(typed, starts)
        places = [-1, *_places(words, typed_words), len(typed_words)]
        for gap, (before, after) in enumerate(pairwise(places)):
            if before is not None and after == before + 1:
                items[2 * gap] = typed[2 * before + 2]
            elif before is not None and before >= 0 and "\n" in (own := typed[2 * before + 2]):
                items[2 * gap] = own.partition("\n")[0].rstrip() + "\n\n" * (gap < len(words))
        return cls(items, starts)

    def between(self, start: int, end: int) -> str:
        first, stop = bisect_left(self.starts, start), bisect_left(self.starts, end)
        # The last gap may be empty in the cleaned text.
        return "".join(self.items[first : stop + (self.starts[stop:] == [end])]).strip()


def _unwrapped(text: str) -> str:
    if not _WRAPPED.search(text):
        return text
    return _FULL_LINE_END.sub(" ", regex.sub(r" \n", "\n", text))


def _places(words: list[str], typed: list[str]) -> list[int | None]:
    """Each word's place among the typed ones. After a cut, the next few words show where the text goes on."""

    @cache
    def phrases() -> dict[tuple[str, ...], list[int]]:
        found = defaultdict(list)
        for place in range(len(typed)):
            found[tuple(typed[place : place + _WORDS_TO_FIND])].append(place)
        return found

    places: list[int | None] = []
    due = 0
    for number, word in enumerate(words):
        phrase = words[number : number + _WORDS_TO_FIND]
        if typed[due : due + len(phrase)] != phrase and (found := phrases().get(tuple(phrase))):
            due = found[min(bisect_left(found, due), len(found) - 1)]
        is_here = due < len(typed) and typed[due] == word
        places.append(due if is_here else None)
        due += is_here
    return places
