"""Texts as they read in a regular spelling, for every method alike.

Only the tokens' forms change. Their places stay, so passages, links and the reader keep to the text as printed.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import cast

from stylolib.editions.options import SpellingOptions
from stylolib.editions.tables import spelling_table
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.text.documents import Document, Layer, Store
from stylolib.text.tokens import Column, Ints, Tokens
from stylolib.wording import counted


@dataclass(frozen=True, eq=False, kw_only=True)
class Respelt(Document):
    printed: Document = field(repr=False)

    @cached_property
    def word_starts(self) -> Ints:
        """A mark that is read as a word, as & is, moves no passage."""
        return self.printed.word_starts


class Respelling:
    """The user's replacements, then the ready-made table. Nothing in it is learned."""

    def __init__(self, options: SpellingOptions) -> None:
        self.replacements = options.replacement_table()
        self.table = None if options.spelling == "as-printed" else spelling_table(options.spelling)
        self.key = hashlib.sha256(repr([self.replacements, self.table]).encode()).hexdigest()[:24]
        self._forms: dict[str, str] = {}

    def documents(self, printed: Sequence[Document]) -> Sequence[Document]:
        if not self.replacements and not self.table:
            return printed
        stores = {text.store: _RespeltStore(text.store, self) for text in printed}
        return [
            Respelt(
                **{own.name: getattr(text, own.name) for own in fields(Document)}
                | {"store": stores[text.store]},
                printed=text,
            )
            for text in printed
        ]

    def column(self, printed: Column) -> Column:
        if new := [form for form in printed.strings if form not in self._forms]:
            plain = [form.casefold().replace("’", "'") for form in new]
            words = [self.replacements.get(key, form.lower()) for key, form in zip(plain, new, strict=True)]
            if self.table:
                words = self.table.respelt([word.replace("\n", " ") for word in words])
            self._forms.update(zip(new, map(_in_the_case_of, new, words), strict=True))
        spelt = Column.of([self._forms[form] for form in printed.strings])
        return Column(spelt.strings, spelt.ids[printed.ids])

    def description(self) -> str:
        tables = [f"a table of {counted(len(self.replacements), 'replacement')}"] * bool(self.replacements)
        if self.table:
            tables.append(f"Stylosite's table for {self.table.title} ({self.table.covers})")
        return f"Every text was respelt by {', then by '.join(tables)}." if tables else ""


class _RespeltStore:
    def __init__(self, store: Store, respelling: Respelling) -> None:
        self._store, self._respelling = store, respelling
        self._latest: dict[Layer, tuple[Document, Tokens]] = {}

    def text(self, document: Document) -> str:
        text = self._store.text(_printed(document))
        return text if document.is_running_text else self._tabled(Frequencies.from_text(text)).to_text()

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        # A method asks for the same text's tokens again for each of its passages.
        if layer not in self._latest or self._latest[layer][0] is not document:
            tokens = self._store.tokens(_printed(document), layer)
            spelt = {
                key: self._respelling.column(tokens[key]) for key in {"form", "lemma"} & {*tokens.columns}
            }
            self._latest[layer] = document, replace(tokens, columns={**tokens.columns, **spelt})
        return self._latest[layer][1]

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        return self._store.fingerprints(list(map(_printed, documents)))

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterable[bytes]:
        respelt = {_printed(document): document for document in keys}
        return self._store.remember(layer, self._keys(keys), lambda printed: compute(respelt[printed]))

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        return self._store.remember_together(layer, self._keys(keys), compute)

    def _keys(self, keys: Mapping[Document, str]) -> dict[Document, str]:
        return {_printed(document): f"{key} respelt {self._respelling.key}" for document, key in keys.items()}

    def _tabled(self, printed: Frequencies) -> Frequencies:
        counts: dict[str, float] = {}
        forms = self._respelling.column(Column.of(list(printed.counts))).values()
        for form, count in zip(forms, printed.counts.values(), strict=True):
            for word in form.split():
                counts[word] = min(counts.get(word, 0) + count, printed.length)
        return Frequencies(printed.length, counts)


def _printed(document: Document) -> Document:
    return cast(Respelt, document).printed


def _in_the_case_of(printed: str, word: str) -> str:
    if not word.strip() or word == printed.lower().replace("’", "'"):
        return printed
    if len(printed) > 1 and printed.isupper():
        return word.upper()
    return word.capitalize() if printed[0].isupper() else word
