"""What people hand to the library, as documents: strings or texts that were read, with labels of any type."""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from os import PathLike
from threading import Lock
from typing import Any

from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.formats.frequency_tables import Frequencies, is_frequencies
from stylolib.reading.language import language_code
from stylolib.reading.metadata.joint import sole_author, with_joint_authors
from stylolib.text.documents import Content, Document, Layer, MemoryStore
from stylolib.text.tagging.models import can_tag
from stylolib.text.tokens import Tokens

# About 18 million words. A string counts twice: as it was given, and as it was cleaned.
CHARACTERS_KEPT = 100_000_000
LONGEST_PATH = 1000


class BadInput(Refusal, ValueError):
    """scikit-learn expects a ValueError."""


class _Recent:
    """The texts that were last used, so that the next fit, or the next task of a parallel search, finds their tags."""

    def __init__(self) -> None:
        self._documents: OrderedDict[Hashable, Document] = OrderedDict()
        self._characters = 0
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Document]) -> Document:
        with self._lock:
            if key not in self._documents:
                self._documents[key] = make()
                self._characters += self._documents[key].characters
            self._documents.move_to_end(key)
            while self._characters > CHARACTERS_KEPT and len(self._documents) > 1:
                self._characters -= self._documents.popitem(last=False)[1].characters
            return self._documents[key]


_recent = _Recent()


def given_language(language: str) -> str:
    if language and not (isinstance(language, str) and language_code(language)):
        raise BadInput(
            f"“{language}” is not a language that Stylosite knows: give its two-letter code, such as en."
        )
    return language_code(language or "")


def document_of(name: str, text: intake.Imported) -> Document:
    """A file that has been read, in a store of its own."""
    reading, description = text.reading, text.description
    words, tagged = intake.first_layers(reading.text, reading.tokens, is_message=reading.is_message)
    layers: dict[Layer, Tokens | None] = {"words": words, "tagged": tagged}
    own = {layer: tokens for layer, tokens in layers.items() if tokens and reading.tokens}
    content = Content(reading.text, own, reading.spans, reading.as_typed)
    content.words = words
    author, work = intake.label(description.author, description.work)
    document = MemoryStore().add(
        content, name=name, author=author, work=work, language=text.language, fields=description.fields
    )
    document = jointly_questioned(document)
    if is_frequencies(name):
        return replace(document, is_running_text=False, word_count=Frequencies.from_text(reading.text).length)
    return document


def as_documents(texts: Any, language: str = "", *, noun: str = "text") -> list[Document]:
    """A string is read as an upload of it would be. It has no author, and is a work of its own."""
    language = given_language(language)
    documents = []
    for name, text in named(texts, noun):
        if isinstance(text, str):
            document = replace(_read_string(name, text, language), name=name, work=name)
        else:
            document = replace(text, language=language or text.language)
        documents.append(document)
    return documents


def named(texts: Any, noun: str = "text") -> list[tuple[str, str | Document]]:
    """Names are a mapping's keys or a Series' index of strings. Otherwise they are places, counted from 0."""
    if isinstance(texts, str | PathLike | Document):
        raise BadInput(
            "Give a list of texts, not a single one: put it in brackets, or use stylosite.read(path)."
        )
    if len(getattr(texts, "shape", ())) > 1 and texts.shape[1] != 1:
        raise BadInput(
            f"This takes one column of texts and counts their features itself, but was given {texts.shape[1]:,} "
            "columns: pass the texts, and choose the features with its own options."
        )
    items = column(texts.values() if isinstance(texts, Mapping) else texts, "texts")
    if not items:
        raise BadInput("There are no texts: give at least one.")
    keys = list(texts if isinstance(texts, Mapping) else texts.index if hasattr(texts, "iloc") else [])
    if not all(isinstance(key, str) for key in keys) or len(set(keys)) < len(items):
        keys = [f"{noun} {place:0{len(str(len(items) - 1))}}" for place in range(len(items))]
    for name, item in zip(keys, items, strict=True):
        if not isinstance(item, str | Document):
            raise BadInput(
                f"Each text should be a string or come from stylosite.read, and “{name}” is of the type "
                f"{type(item).__name__}."
            )
        if isinstance(item, str) and len(item) <= LONGEST_PATH and "." in item and os.path.isfile(item):  # noqa: PTH113
            raise BadInput(f"“{item}” is the name of a file, not a text: use stylosite.read(path).")
    return list(zip(keys, items, strict=True))


def column(values: Any, what: str, length: int | None = None) -> list[Any]:
    """The items of a list, an array, a Series or a table of one column, in their order."""
    if hasattr(values, "__array__"):
        array = values.__array__()
        values = (array[:, 0] if array.shape[1:] == (1,) else array).tolist()
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise BadInput(
            f"The {what} should be a list, an array or a Series, not of the type {type(values).__name__}."
        )
    items = list(values)
    if length not in (None, len(items)):
        raise BadInput(f"There are {length:,} texts but {len(items):,} {what}: give one for each text.")
    return items


def is_missing(label: Any) -> bool:
    from pandas import isna

    return isna(label) is True or (isinstance(label, str) and not label.strip())


def jointly_questioned(text: Document) -> Document:
    """A text with several authors is a known text of none of them."""
    return replace(text, author=sole_author(text.author), fields=with_joint_authors(text.fields, text.author))


def labelled(
    documents: Sequence[Document], authors: Sequence[str | None] | None, groups: Any
) -> list[Document]:
    """Where authors or groups are not given, the documents keep their own."""
    changes: list[dict[str, Any]] = [{} for _ in documents]
    for change, document, author in zip(changes, documents, authors or [], strict=authors is not None):
        # The parts of one book stay together, whatever labels they are now given.
        change |= {"author": author, "ties": (*document.ties, (document.author, document.work))}
    if groups is not None:
        for change, group in zip(changes, column(groups, "groups", len(documents)), strict=True):
            if not is_missing(group):
                change |= {"work": str(group), "ties": (str(group),)}
    return [replace(document, **change) for document, change in zip(documents, changes, strict=True)]


def gathered(documents: Iterable[Document]) -> list[Document]:
    """Copies that are numbered by their places, as a run's texts are, and are tagged when a method asks."""
    store, copies = MemoryStore(), []
    for document in documents:
        content = _shared_content(document)
        has_tags = "tagged" in content.own_layers or can_tag(document.language)
        copies.append(store.adopt(document, content, taggable=has_tags and document.is_running_text))
    return copies


def _shared_content(document: Document) -> Content:
    """A parallel search sends its processes fresh copies of the documents with every task."""
    content = MemoryStore.content(document)
    if content.own_layers or not document.is_running_text:
        return content
    key = content.text, content.spans, content.as_typed
    return MemoryStore.content(_recent.get(key, lambda: MemoryStore().adopt(document, content)))


def _read_string(name: str, text: str, language: str) -> Document:
    def read() -> Document:
        data = text.encode(errors="ignore")
        document = document_of("text.txt", intake.imported("text.txt", data, language=language))
        # Labels are the caller's to give, whatever a header in the string says.
        return replace(document, author=None, fields={}, digest=hashlib.sha256(data).hexdigest())

    try:
        return _recent.get((text, language), read)
    except Refusal as refusal:
        raise BadInput(f"“{name}” cannot be used. {str(refusal).replace('The file', 'It')}") from refusal
