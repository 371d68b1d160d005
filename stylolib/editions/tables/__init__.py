"""Ready-made spelling tables, a file for each.

A table gives each word one spelling, old or modern, so it is applied to every text. It leaves alone what an author
chooses, such as hath or has. Its `rules` are regular expressions, applied in order to a word in lower case with its
accents decomposed. Its `words`, written old=new, are then looked up; both sides pass through the rules first.
"""

import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import regex

TableName = Literal["early-modern-english", "latin", "polytonic-greek", "older-french", "older-german"]

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class SpellingTable:
    title: str
    language: str
    covers: str
    rules: list[list[str]]
    words: str

    def respelt(self, words: Sequence[str]) -> list[str]:
        """Each word in lower case. A space in the result parts two words."""
        lines = _LETTERS.sub(lambda word: self._words.get(word[0], word[0]), self._ruled("\n".join(words)))
        return unicodedata.normalize("NFC", lines).split("\n")[: len(words)]

    def _ruled(self, lines: str) -> str:
        """A word a line, so that each rule runs once for all of them."""
        lines = unicodedata.normalize("NFD", lines.lower()).replace("’", "'")
        for pattern, replacement in self._patterns:
            lines = pattern.sub(replacement, lines)
        return lines

    @cached_property
    def _patterns(self) -> list[tuple[regex.Pattern[str], str]]:
        flags = regex.MULTILINE | regex.VERBOSE
        return [(regex.compile(unicodedata.normalize("NFD", old), flags), new) for old, new in self.rules]

    @cached_property
    def _words(self) -> dict[str, str]:
        sides = self._ruled("\n".join(self.words.replace("=", " ").split()).replace("+", " ")).splitlines()
        return dict(zip(sides[::2], sides[1::2], strict=True))


@cache
def spelling_table(name: str) -> SpellingTable:
    return SpellingTable(**tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8")))
