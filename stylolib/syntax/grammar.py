"""Grammars, read from the files in `grammars/`. docs/reference/syntax.md describes their format."""

import hashlib
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from stylolib.errors import Refusal
from stylolib.syntax.automaton import Automaton
from stylolib.text.tokens import Column, Tokens
from stylolib.wording import listed

FOLDER = Path(__file__).parent / "grammars"
ANY = "*"


class Grammar:
    def __init__(self, source: str) -> None:
        self._tables = tomllib.loads(source)
        self.name: str = self._tables["name"]
        self.descriptions: dict[str, str] = self._tables["labels"]
        self.symbols = {label: number for number, label in enumerate(self.descriptions)}
        self.phrases = {label for level in self._tables["level"] for label in level}
        self._retagged = {
            (tag, word): label
            for tags, labels in self._tables["retag"].items()
            for tag in tags.split()
            for label, words in labels.items()
            for word in words.split()
        }

    @cached_property
    def levels(self) -> list[Automaton]:
        return [Automaton(level, self._tables["classes"], self.symbols) for level in self._tables["level"]]

    def describe_run(self, labels: Sequence[str]) -> str:
        """In pre-order, what follows a phrase's label is always its first part."""
        joints = (" starting with " if label in self.phrases else " followed by " for label in labels[:-1])
        return "".join(map(str.__add__, map(self.describe, labels), [*joints, ""], strict=True))

    def describe(self, label: str) -> str:
        return self.descriptions.get(label, f"word tagged {label.upper()}")

    def retag(self, tokens: Tokens) -> Column:
        """Each token's label. The string table begins with `symbols`; tags the grammar lacks come after."""
        forms, tags = tokens["form"], tokens["tag"]
        width = len(tags.strings)
        pairs, places = np.unique(forms.ids.astype(np.int64) * width + tags.ids, return_inverse=True)
        labels = [self._label(forms.strings[p // width], tags.strings[p % width]) for p in pairs.tolist()]
        column = Column.of([*self.symbols, *labels])
        return Column(column.strings, column.ids[len(self.symbols) :][places])

    def _label(self, form: str, tag: str) -> str:
        word, table = form.lower().replace("’", "'"), self._retagged
        return table.get((tag, word)) or table.get((ANY, word)) or table.get((tag, ANY)) or tag.lower()


@cache
def _sources() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.toml"))}


@cache
def fingerprint() -> str:
    """Changes whenever a grammar does. Stored parses and counts are keyed by it."""
    return hashlib.sha256(repr(_sources()).encode()).hexdigest()[:12]


def languages() -> dict[str, str]:
    """The code and name of each language that has a grammar."""
    return {code: grammar_for(code).name for code in _sources()}


def has_grammar(language: str) -> bool:
    return language in _sources()


@cache
def grammar_for(language: str) -> Grammar:
    if not has_grammar(language):
        raise Refusal(
            f"There is no grammar for the language “{language}”, only for {listed(list(languages().values()))}: "
            "choose features that need no parser, such as words or tags."
        )
    return Grammar(_sources()[language])
