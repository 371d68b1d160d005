"""Builds the token layer of a file that brings its own tokens."""

from collections.abc import Sequence

import numpy as np

from stylolib.reading import limits
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.cleaning.typography import unify_token
from stylolib.reading.reading import CLOSING_MARKS, Excerpt
from stylolib.text.tokens import Column, Tokens

# No space follows these: an opening bracket, or a French elision.
_LEANING = frozenset(
    [
        "(",
        "[",
        *["c'", "d'", "j'", "l'", "m'", "n'", "s'", "t'", "qu'", "jusqu'", "lorsqu'", "puisqu'", "quelqu'"],
    ]
)


class LayerBuilder:
    """Collects tokens, and writes out the running text that they stand for."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._in_speech = False
        self._spans: list[int] = []
        self._values: list[str] = []
        self._sentences = {0}
        self._spellings: dict[str, str] = {}

    def part(self, gap: str) -> None:
        """Set what stands before the next token. A line or paragraph break outranks a space."""
        if "\n" not in self._gap or len(gap) > len(self._gap):
            self._gap = gap

    def end_sentence(self) -> None:
        self._sentences.add(len(self._spans) // 2)

    def write(self, surface: str) -> tuple[int, int]:
        surface = self._spelling(surface)
        is_quote = surface == '"'
        self._in_speech = (self._in_speech and self._gap != "\n\n") != is_quote
        closes = surface in CLOSING_MARKS or (is_quote and not self._in_speech)
        gap = "" if not self.length or (closes and self._gap == " ") else self._gap
        self._pieces += (gap, surface)
        start = self.length + len(gap)
        self.length = start + len(surface)
        self._gap = "" if surface.lower() in _LEANING or (is_quote and self._in_speech) else " "
        limits.check_length(self.length, len(self._pieces) // 2)
        return start, self.length

    def add(
        self, form: str, lemma: str = "", tag: str = "", pos: str = "", span: tuple[int, int] | None = None
    ) -> None:
        """`span` is given for the words of a contraction, which share one written form."""
        if form := self._spelling(form):
            if form == "'" and pos == "PUNCT":
                form = lemma = '"'
            self._spans += span or self.write(form)
            self._values += (form, self._spelling(lemma), tag or pos, pos or tag)

    def finish(self) -> tuple[str, Tokens]:
        forms, lemmas, tags, classes = (self._values[column::4] for column in range(4))
        columns = {"form": Column.of(forms)}
        if any(lemmas):
            columns["lemma"] = Column.of([lemma or form for lemma, form in zip(lemmas, forms, strict=True)])
        if any(tags):
            columns["tag"] = Column.of([tag or "X" for tag in tags])
            columns["pos"] = Column.of([pos or "X" for pos in classes])
        firsts = sorted(self._sentences - {len(forms)}) if len(columns) > 1 else []
        spans = np.array(self._spans, np.int32)
        tokens = Tokens(spans[::2].copy(), spans[1::2].copy(), columns, np.array(firsts, np.int32))
        return "".join(self._pieces), tokens

    def _spelling(self, form: str) -> str:
        if form not in self._spellings:
            self._spellings[form] = unify_token(normalise_characters(form))
        return self._spellings[form]


def layer_of_forms(forms: Sequence[str]) -> tuple[str, Tokens]:
    """The same as a builder makes of bare forms, but worked out once for each distinct form."""
    raw = Column.of(forms)
    spellings = Column.of(
        [form if form.isalpha() and form.isascii() else unify_token(form) for form in raw.strings]
    )
    column = Column(spellings.strings, spellings.ids[raw.ids])
    closes = np.array([form in CLOSING_MARKS for form in column.strings])[column.ids]
    opens = np.array([form.lower() in _LEANING for form in column.strings])[column.ids]
    spaced = np.concatenate([[False], ~opens[:-1] & ~closes[1:]])
    lengths = np.array([len(form) for form in column.strings], np.int32)[column.ids]
    ends = np.cumsum(lengths + spaced, dtype=np.int32)
    written = np.array([*column.strings, *(f" {form}" for form in column.strings)], object)
    text = "".join(written[column.ids + spaced * len(column.strings)].tolist())
    return text, Tokens(ends - lengths, ends, {"form": column})


def tokens_within(tokens: Tokens, stretches: Sequence[Excerpt]) -> Tokens:
    """The tokens that lie wholly in these stretches, with offsets into the text that the stretches make."""
    kept = np.zeros(len(tokens), bool)
    shifts = np.zeros(len(tokens), np.int32)
    length = 0
    for gap, start, end in stretches:
        inside = tokens.between(start, end)
        kept[inside] = tokens.ends[inside] <= end
        shifts[inside] = length + len(gap) - start
        length += len(gap) + end - start
    return Tokens(
        (tokens.starts + shifts)[kept],
        (tokens.ends + shifts)[kept],
        {name: Column(column.strings, column.ids[kept]) for name, column in tokens.columns.items()},
        tokens.sentences_among(kept),
    )
