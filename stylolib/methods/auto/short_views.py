"""The views of a message, or of a stretch as short as one. They keep names, and may read the typing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import regex

from stylolib.editions.levelling import HIDDEN
from stylolib.editions.respelling import Respelt
from stylolib.features.hashed import Hashes, Runs, Tally, hashed, tally
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.auto.views import ENDING
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.text.tokens import Column, Ints, no_ints

_WORD = regex.compile(r"(\p{Han}|(?:[\p{L}--\p{Han}]\p{M}*+)++(?:['’](?:\p{L}\p{M}*+)++)*+|\d++)", regex.V1)
OPENING, CLOSING = "\x02", "\x03"
PRIVATE_USE = 0xE000
SHAPES = {"a": "[word]", "A": "[Word]", "U": "[WORD]", "m": "[wOrd]", "0": "[number]"}


@dataclass(frozen=True)
class Units:
    """What a view reads, in runs of each of `lengths`: characters, or words and marks. Each is part of an item."""

    codes: Hashes
    items: Ints
    lengths: tuple[int, ...]
    # For words and marks. A character is its own code.
    spelt: Column | None = None

    def runs(self, places: Ints) -> list[Runs]:
        return [Runs.of([self.codes + np.uint64(length << 32)] * length, places) for length in self.lengths]

    @cached_property
    def _by_unit(self) -> list[Runs]:
        return self.runs(np.arange(len(self.codes), dtype=np.int32))

    def find(self, term: int) -> tuple[str, int, int]:
        """How a run that is here is spelt, and its first and last item."""
        for runs in self._by_unit:
            for at in np.flatnonzero(runs.hashes == term)[:1]:
                first, last = runs.firsts[at], runs.lasts[at]
                own = (
                    self.spelt.values(first, last + 1)
                    if self.spelt
                    else map(chr, self.codes[first : last + 1])
                )
                return (" " if self.spelt else "").join(own), self.items[first], self.items[last]
        raise LookupError(term)


NOTHING = Units(np.zeros(0, np.uint64), no_ints(), ())


class Items:
    """The gaps and words of many stretches, one after another. `edges` are the range of items of each stretch."""

    def __init__(self, stretches: Sequence[Sample], preparation: Preparation) -> None:
        self.preparation = preparation
        typing = preparation.typing
        texts = typing.of(stretches) if typing.is_writers else (stretch.text.strip() for stretch in stretches)
        split = [_WORD.split(f"{OPENING}{text}{CLOSING}") for text in texts]
        ends = np.cumsum(list(map(len, split)))
        self.edges = np.column_stack([np.append(0, ends[:-1]), ends])
        self.column = Column.of(list(chain.from_iterable(split)))
        respelt = _respellings({stretch.document for stretch in stretches})
        self.forms = [self._levelled(respelt.get(form, form)) for form in self.column.strings]
        self._hidden = Column(self.forms, self.column.ids).where(lambda form: HIDDEN in form)

    def characters(self, spelt: Callable[[str], str], *lengths: int) -> Units:
        strings = list(map(spelt, self.forms))
        codes = np.frombuffer("".join(strings).encode("utf-32-le"), np.int32)
        units, items = self.column.expanded(Column([], codes), np.fromiter(map(len, strings), np.intp))
        return Units(units.ids.astype(np.uint64), items, lengths)

    def tokens(self, split: Callable[[str], Sequence[str]], *lengths: int) -> Units:
        parts = list(map(split, self.forms))
        all_parts = Column.of(list(chain.from_iterable(parts)))
        units, items = self.column.expanded(all_parts, np.fromiter(map(len, parts), np.intp))
        return Units(hashed(units), items, lengths, units)

    def counted(self, units: Units) -> Tally:
        kinds = units.runs(units.items)
        if self._hidden.any():
            kinds = [runs[~runs.touching(self._hidden)] for runs in kinds]
        return tally(kinds, self.edges)

    def is_common(self, form: str) -> bool:
        return _plain(form) in self.preparation.common

    def _levelled(self, form: str) -> str:
        """Case stays as typed. Marks follow the levelling only where they are an editor's."""
        levelling = self.preparation.levelling
        if levelling.changes_nothing:
            return form
        if _is_word(form):
            new = levelling.form(form)
            return form if new.casefold() == form.casefold() else new
        if self.preparation.typing.is_writers:
            return form
        return "".join(mark if mark <= " " else levelling.form(mark) for mark in form)


def words(items: Items) -> Units:
    return items.tokens(lambda form: [_plain(form)] if _is_word(form) else [], 1, 2)


def letters(items: Items) -> Units:
    return items.characters(lambda form: f" {_plain(form)}" if _is_word(form) else "", 3, 4, 5)


def grammar(items: Items) -> Units:
    def masked(form: str) -> list[str]:
        if not _is_word(form):
            return []
        return [_plain(form) if items.is_common(form) else f"[…{_plain(form)[-ENDING:]}]"]

    return items.tokens(masked, 1, 2, 3)


def marks(items: Items) -> Units:
    """Marks and capitals, among the common words."""

    def masked(form: str) -> list[str]:
        if not _is_word(form):
            return list("".join(form.split()))
        return [form if items.is_common(form) else SHAPES[_shape(form)]]

    return items.tokens(masked, 1, 2, 3) if items.preparation.reads_marks else NOTHING


def typed(items: Items) -> Units:
    return _typed(items, str, 1, 2, 3, 4)


def shapes(items: Items) -> Units:
    return _typed(items, lambda form: _shape(form) if _is_word(form) else form, 1, 2, 3, 4, 5)


def distorted(items: Items) -> Units:
    def masked(form: str) -> str:
        if not _is_word(form) or items.is_common(form):
            return form
        return chr(PRIVATE_USE + ord(_shape(form))) + form[-ENDING:] * (len(form) > 3 and not form.isdigit())

    return _typed(items, masked, 2, 3, 4, 5)


@dataclass(frozen=True)
class ShortView:
    """`weight` is its part in the likeness of two stretches."""

    units: Callable[[Items], Units]
    weight: float
    line: str

    @property
    def weight_without_marks(self) -> float:
        return self.weight * (self.line in ("vocabulary", "grammar"))


# The first three read nothing that a device changes. The weights were chosen on known texts alone, by holding some out.
SHORT_VIEWS = (
    ShortView(words, 1, "vocabulary"),
    ShortView(letters, 0.7, "vocabulary"),
    ShortView(grammar, 0.3, "grammar"),
    ShortView(marks, 0.7, "punctuation"),
    ShortView(typed, 1, "typing"),
    ShortView(shapes, 0.9, "typing"),
    ShortView(distorted, 0.9, "typing"),
)


def _typed(items: Items, spelt: Callable[[str], str], *lengths: int) -> Units:
    return items.characters(spelt, *lengths) if items.preparation.typing.is_writers else NOTHING


def _respellings(documents: Iterable[Document]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in documents:
        if isinstance(text, Respelt):
            found.update(zip(text.printed_forms.values(), text.words["form"].values(), strict=True))
    return found


def _is_word(form: str) -> bool:
    return form[:1].isalpha() or form[:1].isdecimal()


def _plain(word: str) -> str:
    return "0" if word.isdigit() else word.casefold().replace("'", "").replace("’", "")


def _shape(word: str) -> str:
    if word.isdigit():
        return "0"
    return (
        "a"
        if word == word.lower()
        else "A"
        if word[1:] == word[1:].lower()
        else "U"
        if word.isupper()
        else "m"
    )
