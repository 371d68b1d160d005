"""Texts as they read in a regular spelling, for every method alike.

The tokens' forms change and their places stay, so passages, links and the reader keep to the text as printed.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stylolib.cautions import caution
from stylolib.editions.options import SpellingOptions
from stylolib.editions.regularised import regularised
from stylolib.editions.tables import spelling_table
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.text.documents import Document, Layer
from stylolib.text.rereading import Reread, RereadingStore
from stylolib.text.tokens import Column, Ints, Tokens
from stylolib.wording import counted, listed


class Respelt(Reread):
    @cached_property
    def word_starts(self) -> Ints:
        """A mark that is read as a word, as & is, moves no passage."""
        return self.original.word_starts

    @property
    def printed_forms(self) -> Column:
        """What the text has in the place of each of `words`."""
        old = self.original.words
        if not self.is_regularised:
            return old["form"]
        return Column(old["form"].strings, old["form"].ids[np.searchsorted(old.starts, self.words.starts)])


class Respelling:
    """The files' regularised forms, then the user's replacements, then the ready-made table."""

    def __init__(self, options: SpellingOptions) -> None:
        self.replacements = options.replacement_table()
        self.table = None if options.spelling == "as-printed" else spelling_table(options.spelling)
        self.key = hashlib.sha256(repr([self.replacements, self.table]).encode()).hexdigest()[:24]
        self.uses_regular_forms = {"wherever-given": True, "never": False}.get(options.regularised)
        self._needs_all = self.uses_regular_forms is None
        self._forms: dict[str, str] = {}

    def documents(self, printed: Sequence[Document]) -> Sequence[Document]:
        """The first texts that it is given settle whether all have regularised forms, as an estimator needs."""
        lacking = [text.title for text in printed if not text.is_regularised]
        if self.uses_regular_forms is None:
            self.uses_regular_forms = not lacking
        elif self.uses_regular_forms and self._needs_all and lacking:
            caution(
                f"The known texts were read in their regularised forms, which these lack: {listed(lacking)}."
            )
        if not (self.replacements or self.table or (self.uses_regular_forms and len(lacking) < len(printed))):
            return printed
        stores = {store: _RespeltStore(self) for store in {text.store for text in printed}}
        return [Respelt.of(text, store=stores[text.store]) for text in printed]

    def column(self, printed: Column) -> Column:
        if new := [form for form in printed.strings if form not in self._forms]:
            plain = [form.casefold().replace("’", "'") for form in new]
            words = [self.replacements.get(key, form.lower()) for key, form in zip(plain, new, strict=True)]
            if self.table:
                words = self.table.respelt([word.replace("\n", " ") for word in words])
            self._forms.update(zip(new, map(_in_the_case_of, new, words, strict=True), strict=True))
        spelt = Column.of([self._forms[form] for form in printed.strings])
        return Column(spelt.strings, spelt.ids[printed.ids])

    def description(self) -> str:
        tables = [f"a table of {counted(len(self.replacements), 'replacement')}"] * bool(self.replacements)
        if self.table:
            tables.append(f"Stylosite's table for {self.table.title} ({self.table.covers})")
        return f"Every text was respelt by {', then by '.join(tables)}." if tables else ""


class _RespeltStore(RereadingStore):
    def __init__(self, respelling: Respelling) -> None:
        super().__init__(f"respelt {respelling.key}" + " regularised" * bool(respelling.uses_regular_forms))
        self._respelling = respelling

    def reread(self, original: Document, layer: Layer) -> Tokens:
        tokens = original.layer(layer)
        if self._respelling.uses_regular_forms and original.is_regularised:
            tokens = regularised(tokens, original.structure)
        spelt = {key: self._respelling.column(tokens[key]) for key in {"form", "lemma"} & {*tokens.columns}}
        return replace(tokens, columns={**tokens.columns, **spelt})

    def text(self, document: Document) -> str:
        text = super().text(document)
        return text if document.is_running_text else self._tabled(Frequencies.from_text(text)).to_text()

    def _tabled(self, printed: Frequencies) -> Frequencies:
        counts: dict[str, float] = {}
        forms = self._respelling.column(Column.of(list(printed.counts))).values()
        for form, count in zip(forms, printed.counts.values(), strict=True):
            for word in form.split():
                counts[word] = min(counts.get(word, 0) + count, printed.length)
        return Frequencies(printed.length, counts)


def _in_the_case_of(printed: str, word: str) -> str:
    if not word.strip() or word == printed.lower().replace("’", "'"):
        return printed
    if len(printed) > 1 and printed.isupper():
        return word.upper()
    return word.capitalize() if printed[0].isupper() else word
