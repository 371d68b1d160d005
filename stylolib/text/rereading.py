"""A run's texts with other tokens than were stored. Offsets still point into the stored text."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self, cast

from stylolib.text.documents import Document, Layer, Store
from stylolib.text.structure import Structure
from stylolib.text.tokens import Tokens


@dataclass(frozen=True, eq=False, kw_only=True)
class Reread(Document):
    original: Document = field(repr=False)

    @classmethod
    def of(cls, original: Document, **changes: Any) -> Self:
        values = {own.name: getattr(original, own.name) for own in fields(Document)}
        return cls(**values | changes, original=original)


class RereadingStore(Store):
    """For `Reread` documents whose originals share a store. What is counted in them is kept apart, under `key`."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._latest: dict[Layer, tuple[Document, Tokens]] = {}

    @abstractmethod
    def reread(self, original: Document, layer: Layer) -> Tokens: ...

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        # A method asks for the same text's tokens again for each of its passages.
        if layer not in self._latest or self._latest[layer][0] is not document:
            self._latest[layer] = document, self.reread(_original(document), layer)
        return self._latest[layer][1]

    def text(self, document: Document) -> str:
        return _store([document]).text(_original(document))

    def as_typed(self, document: Document) -> str:
        return _original(document).as_typed

    def structure(self, document: Document) -> Structure:
        return _original(document).structure

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        return _store(documents).fingerprints(list(map(_original, documents)))

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterable[bytes]:
        reread = {_original(document): document for document in keys}
        return _store(keys).remember(layer, self._keys(keys), lambda original: compute(reread[original]))

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        return _store(keys).remember_together(layer, self._keys(keys), compute)

    def _keys(self, keys: Mapping[Document, str]) -> dict[Document, str]:
        return {_original(document): f"{key} {self._key}" for document, key in keys.items()}


def _original(document: Document) -> Document:
    return cast(Reread, document).original


def _store(documents: Iterable[Document]) -> Store:
    return _original(next(iter(documents))).store
