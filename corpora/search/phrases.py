"""What a user searches for, and where it stands in one layer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.cleaning.typography import unify_token
from stylolib.text.tokens import Column, Tokens
from stylolib.text.words import Kind, kind_of, tokenise, word_mask

COLUMNS = {"form": "Word form", "lemma": "Lemma", "pos": "Word class", "tag": "Tag"}
ANY = "*"
MOST_TERMS = 40
QUOTED = re.compile(r'["“„«]([^"“”«»]*\w[^"“”«»]*)["”“»]')
# A lemma keeps its own full stop or apostrophe, as in "mr." and "'s".
MARKS_AROUND = re.compile(r'([,;:!?"()])')

Mask = NDArray[np.bool_]


def layer_for(column: str) -> str:
    return "words" if column == "form" else "tagged"


def term_of(string: str) -> str:
    return string.lower().replace("\n", " ")


def _terms(chunk: str, column: str) -> list[str]:
    if column != "form":
        return list(filter(None, MARKS_AROUND.split(chunk)))
    tokens = tokenise("".join(map(_as_in_segmented_text, chunk)))
    return [chunk[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]


def _as_in_segmented_text(character: str) -> str:
    """There a syllable runs on like a letter, and Tibetan's mark between syllables joins like a hyphen."""
    return "a" if kind_of(character) == Kind.SYLLABLE else character.replace("\u0f0b", "-")


@dataclass(frozen=True)
class Slot:
    """What one token of a phrase may be: one of `terms`, or anything that begins with one of `stems`."""

    terms: frozenset[str]
    stems: tuple[str, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> Self:
        choices = [choice for choice in typed.split("|") if choice] or [typed]
        if any(ANY in choice[:-1] for choice in choices):
            raise Refusal("A * can stand alone for any word, or at the end of one, as in walk*.")
        stems = tuple(choice[:-1] for choice in choices if choice.endswith(ANY))
        return cls(frozenset(choice for choice in choices if not choice.endswith(ANY)), stems)

    @property
    def is_free(self) -> bool:
        return "" in self.stems

    def accepts(self, term: str) -> bool:
        return term in self.terms or term.startswith(self.stems)


@dataclass(frozen=True)
class Phrase:
    """In Chinese or the like it also has `characters`, which are found wherever a dictionary has parted them."""

    column: str
    slots: tuple[Slot, ...]
    characters: str = ""

    @classmethod
    def parse(cls, typed: str, column: str = "form") -> Self:
        """Letter case is ignored, and forms are split and spelt as the texts' own are."""
        slots: list[Slot] = []
        typed = term_of(normalise_characters(typed)).strip()
        # People put a phrase in quotation marks, as for a search engine.
        for chunk in (quoted[1] if (quoted := QUOTED.fullmatch(typed)) else typed).split():
            chunk = unify_token(chunk) if column in ("form", "lemma") else chunk
            if column in ("form", "lemma") and ANY not in chunk and "|" not in chunk:
                slots += [Slot(frozenset([term])) for term in _terms(chunk, column)]
            else:
                slots.append(Slot.parse(chunk))
        if all(slot.is_free for slot in slots):
            raise Refusal("Type at least one word to look for.")
        if sum(len(slot.terms) + len(slot.stems) for slot in slots) > MOST_TERMS:
            raise Refusal(f"A search can have {MOST_TERMS} words at most: shorten it.")
        is_literal = column == "form" and ANY not in typed and "|" not in typed
        letters = "".join(term for slot in slots for term in slot.terms) if is_literal else ""
        is_unspaced = any(kind_of(letter) == Kind.SYLLABLE or letter == "\u0f0b" for letter in letters)
        return cls(column, tuple(slots), letters if is_unspaced else "")

    def __len__(self) -> int:
        return len(self.slots)

    def find(self, tokens: Tokens) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The first token of each occurrence, and its last."""
        if self.characters:
            words = word_mask(tokens["form"])
            # In a segmented text no two words touch.
            if (words[:-1] & words[1:] & (tokens.starts[1:] == tokens.ends[:-1])).any():
                return self._among_characters(tokens["form"])
        firsts = self.firsts(tokens)
        return firsts, firsts + len(self) - 1

    def _among_characters(self, forms: Column) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        terms = list(map(term_of, forms.strings))
        ends = np.cumsum(np.fromiter(map(len, terms), np.intp)[forms.ids])
        text = "".join(np.array(terms, object)[forms.ids].tolist())
        places = np.array([found.start() for found in re.finditer(re.escape(self.characters), text)], np.intp)
        return ends.searchsorted(places, "right"), ends.searchsorted(places + len(self.characters))

    def firsts(self, tokens: Tokens) -> NDArray[np.intp]:
        """The first token of each occurrence of `slots`."""
        column = tokens[self.column]
        terms = list(map(term_of, column.strings))
        masks = (
            None if slot.is_free else np.array(list(map(slot.accepts, terms)), bool)[column.ids]
            for slot in self.slots
        )
        return self.starts(masks, len(tokens))

    def starts(self, masks: Iterable[Mask | None], length: int) -> NDArray[np.intp]:
        """Given for each slot the tokens that fit it, or None where any does."""
        fits = np.ones(max(length - len(self) + 1, 0), bool)
        for offset, mask in enumerate(masks):
            if mask is not None:
                fits &= mask[offset : offset + len(fits)]
        return np.flatnonzero(fits)
