"""A text as the methods see it, apart from where it is stored."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

import numpy as np

from stylolib.errors import Refusal
from stylolib.text.overlap import fingerprint
from stylolib.text.tokens import Ints, Tokens
from stylolib.text.words import JOINERS, tokenise, word_mask

Layer = Literal["words", "tagged"]


class Store(Protocol):
    def text(self, document: "Document") -> str: ...

    def tokens(self, document: "Document", layer: Layer) -> Tokens: ...

    def fingerprints(self, documents: Sequence["Document"]) -> list[bytes]: ...

    def remember(
        self, layer: Layer, keys: Mapping["Document", str], compute: Callable[["Document"], bytes]
    ) -> Iterable[bytes]:
        """What `compute` derives from a layer of each document, in order. It is kept under the key."""

    def remember_together(
        self, layer: Layer, keys: Mapping["Document", str], compute: Callable[[], bytes]
    ) -> bytes:
        """What `compute` derives from all these documents, in this order."""


@dataclass(frozen=True, eq=False)
class Document:
    """Content is left to the store, so a job can be checked from its labels alone."""

    id: int
    name: str
    author: str | None
    work: str
    language: str
    characters: int
    word_count: int
    taggable: bool
    store: Store = field(repr=False)
    fields: Mapping[str, str] = field(default_factory=dict)
    corpus: str = ""
    # As against a column of an imported frequency table.
    is_running_text: bool = True
    # Texts that share one of these are held out together, even if their authors differ.
    ties: tuple[Hashable, ...] = ()

    @property
    def title(self) -> str:
        stem, _, extension = self.name.rpartition(".")
        return stem if stem and extension.isalpha() else self.name

    @property
    def text(self) -> str:
        return self._running_text().text(self)

    @property
    def words(self) -> Tokens:
        return self._running_text().tokens(self, "words")

    @cached_property
    def word_starts(self) -> Ints:
        return self.words.starts[word_mask(self.words["form"])]

    @cached_property
    def mark_count(self) -> int:
        """Punctuation, without the hyphens and apostrophes that survive its removal."""
        forms = self.words["form"]
        marks = [not form[0].isalnum() and form not in JOINERS for form in forms.strings]
        return int(np.array(marks, bool)[forms.ids].sum())

    @property
    def tagged(self) -> Tokens:
        return self._running_text().tokens(self, "tagged")

    def layer(self, name: Layer) -> Tokens:
        return self.words if name == "words" else self.tagged

    def _running_text(self) -> Store:
        if not self.is_running_text:
            raise Refusal(
                f"{self.title} comes from a frequency table, and this needs running text: choose a method that "
                "counts whole words, such as cosine-delta, or upload the text."
            )
        return self.store


class MemoryStore:
    """Documents that need no database, for benchmarks and for scripts that use the methods directly."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._layers: dict[tuple[int, Layer], Tokens] = {}
        self._remembered: dict[tuple[int, Layer, str], bytes] = {}

    def add(
        self,
        text: str,
        *,
        name: str,
        author: str | None = None,
        work: str = "",
        language: str = "en",
        tagged: Tokens | None = None,
        fields: Mapping[str, str] | None = None,
        is_running_text: bool = True,
    ) -> Document:
        number = len(self._texts)
        self._texts.append(text)
        words = self._layers[number, "words"] = tokenise(text)
        if tagged is not None:
            self._layers[number, "tagged"] = tagged
        return Document(
            id=number,
            name=name,
            author=author,
            work=work or name,
            language=language,
            characters=len(text),
            word_count=int(word_mask(words["form"]).sum()),
            taggable=tagged is not None,
            store=self,
            fields=fields or {},
            is_running_text=is_running_text,
        )

    def text(self, document: Document) -> str:
        return self._texts[document.id]

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        return self._layers[document.id, layer]

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        keys = dict.fromkeys(documents, "fingerprint")
        return list(self.remember("words", keys, lambda document: fingerprint(document.words)))

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterator[bytes]:
        for document, key in keys.items():
            if (document.id, layer, key) not in self._remembered:
                self._remembered[document.id, layer, key] = compute(document)
            yield self._remembered[document.id, layer, key]

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        return compute()


def authors_of(documents: Sequence[Document]) -> list[str]:
    return sorted({document.author for document in documents if document.author is not None})
