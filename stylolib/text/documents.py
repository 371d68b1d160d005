"""A text as the methods see it, apart from where it is stored."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Protocol, cast

import numpy as np

from stylolib.errors import Refusal
from stylolib.text.overlap import fingerprint
from stylolib.text.structure import Span, Structure, is_regularised
from stylolib.text.tagging.tagger import tag
from stylolib.text.tokens import Ints, Tokens
from stylolib.text.words import JOINERS, tokenise, word_mask

Layer = Literal["words", "tagged"]
KEPT_TOGETHER = 2


class Store(Protocol):
    def text(self, document: Document) -> str: ...

    def as_typed(self, document: Document) -> str:
        """All of the document's file, with its own spacing and marks. Empty if its format loses them."""

    def tokens(self, document: Document, layer: Layer) -> Tokens: ...

    def structure(self, document: Document) -> Structure: ...

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]: ...

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterable[bytes]:
        """What `compute` derives from a layer of each document, in order. It is kept under the key."""

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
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
    # For a text that is named only by its place in a list: what tells it from others wherever it stands.
    digest: str = ""
    # As against a column of an imported frequency table.
    is_running_text: bool = True
    # Texts that share one of these are held out together, even if their authors differ.
    ties: tuple[Hashable, ...] = ()
    # What a result calls it, if not its file's name.
    given_title: str = ""
    # Whether its structure gives a regular spelling beside the printed one.
    is_regularised: bool = False

    @property
    def title(self) -> str:
        return self.given_title or title_of(self.name)

    @property
    def text(self) -> str:
        return self._running_text().text(self)

    @property
    def as_typed(self) -> str:
        return self._running_text().as_typed(self)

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

    @property
    def structure(self) -> Structure:
        return self._running_text().structure(self)

    def layer(self, name: Layer) -> Tokens:
        return self.words if name == "words" else self.tagged

    def _running_text(self) -> Store:
        if not self.is_running_text:
            raise Refusal(
                f"{self.title} comes from a frequency table, and this needs running text: choose a method that "
                "counts whole words, such as cosine-delta, or upload the text."
            )
        return self.store


class Content:
    """A text and all that is derived from it, each part on first use. Several stores can share it."""

    def __init__(
        self,
        text: str,
        own_layers: Mapping[Layer, Tokens] | None = None,
        spans: Iterable[Span] = (),
        as_typed: str | None = None,
    ) -> None:
        self.text, self.spans = text, tuple(spans)
        self.as_typed = text if as_typed is None else as_typed
        self.own_layers = dict(own_layers or {})
        self.derived: dict[tuple[str, Layer, str], bytes] = {}
        self._tags: dict[str, Tokens] = {}

    @cached_property
    def words(self) -> Tokens:
        return self.own_layers["words"] if "words" in self.own_layers else tokenise(self.text)

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.text, self.spans)

    def tagged(self, language: str) -> Tokens:
        if "tagged" in self.own_layers:
            return self.own_layers["tagged"]
        if language not in self._tags:
            self._tags[language] = tag(self.text, language)
        return self._tags[language]

    def __getstate__(self) -> dict[str, Any]:
        """Only the tags take long to make again."""
        return {key: vars(self)[key] for key in ("text", "as_typed", "spans", "own_layers", "_tags")} | {
            "derived": {}
        }


class MemoryStore:
    """Documents that need no database. They can be used together with those of another such store."""

    def __init__(self) -> None:
        self._contents: list[Content] = []
        self._together: dict[Hashable, bytes] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_together": {}}

    def add(
        self,
        text: str | Content,
        *,
        name: str,
        author: str | None = None,
        work: str = "",
        language: str = "en",
        tagged: Tokens | None = None,
        fields: Mapping[str, str] | None = None,
        is_running_text: bool = True,
    ) -> Document:
        """Methods that can do without tags use them only if `tagged` is given. The others tag on demand."""
        if isinstance(text, str):
            text = Content(text, None if tagged is None else {"tagged": tagged})
        self._contents.append(text)
        return Document(
            id=len(self._contents) - 1,
            name=name,
            author=author,
            work=work or name,
            language=language,
            characters=len(text.text),
            word_count=int(word_mask(text.words["form"]).sum()),
            taggable="tagged" in text.own_layers,
            store=self,
            fields=fields or {},
            is_running_text=is_running_text,
            is_regularised=is_regularised(text.spans),
        )

    def adopt(self, document: Document, content: Content, **changes: Any) -> Document:
        """A copy of another store's document, as the next one here."""
        self._contents.append(content)
        return replace(document, id=len(self._contents) - 1, store=self, **changes)

    @staticmethod
    def content(document: Document) -> Content:
        return cast(MemoryStore, document.store)._contents[document.id]

    def text(self, document: Document) -> str:
        return self.content(document).text

    def as_typed(self, document: Document) -> str:
        return self.content(document).as_typed

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        content = self.content(document)
        return content.words if layer == "words" else content.tagged(document.language)

    def structure(self, document: Document) -> Structure:
        return self.content(document).structure

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        keys = dict.fromkeys(documents, "fingerprint")
        return list(self.remember("words", keys, lambda document: fingerprint(document.words)))

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterator[bytes]:
        for document, key in keys.items():
            derived, place = self.content(document).derived, (document.language, layer, key)
            if place not in derived:
                derived[place] = compute(document)
            yield derived[place]

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        """Only the latest are kept: enough for several measures of one table."""
        place = layer, *((self.content(text), text.language, key) for text, key in keys.items())
        data = self._together.pop(place, None) or compute()
        self._together = dict([*self._together.items(), (place, data)][-KEPT_TOGETHER:])
        return data


def title_of(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return stem if stem and extension.isalpha() else name


def authors_of(documents: Sequence[Document]) -> list[str]:
    return sorted({document.author for document in documents if document.author is not None})
