"""Texts with their labels, as a list that scikit-learn can index."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from stylolib.errors import Refusal
from stylolib.public.inputs import document_of
from stylolib.reading.intake import Imported
from stylolib.reading.metadata.labels import Description
from stylolib.reading.splitting import Into, parts, readings
from stylolib.text.documents import Document, MemoryStore, authors_of
from stylolib.text.works import PART_OF
from stylolib.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame


class Corpus(Sequence[Document]):
    """The texts that `stylosite.read` found. `skipped` gives the cause for each file that could not be read.

    Index it by a place or a file's name for one text, and by a slice, a mask or a list for a smaller corpus.
    """

    def __init__(self, documents: Iterable[Document], skipped: Mapping[str, str] | None = None) -> None:
        self._documents = list(documents)
        self.skipped = dict(skipped or {})

    def __len__(self) -> int:
        return len(self._documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self._documents)

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, str):
            return dict(zip(self.names, self, strict=True))[which]
        if isinstance(which, int | np.integer):
            return self._documents[which]
        if not isinstance(which, slice) and all(isinstance(name, str) for name in which):
            return Corpus(self[name] for name in which)
        return Corpus(self._documents[place] for place in np.arange(len(self))[which])

    def __add__(self, other: Corpus) -> Corpus:
        if not isinstance(other, Corpus):
            return NotImplemented
        return Corpus([*self, *other], self.skipped | other.skipped)

    @property
    def known(self) -> Corpus:
        return Corpus(document for document in self if document.author is not None)

    @property
    def questioned(self) -> Corpus:
        return Corpus(document for document in self if document.author is None)

    @property
    def names(self) -> list[str]:
        return [document.name for document in self]

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self]

    @property
    def authors(self) -> list[str | None]:
        """None stands for a questioned text."""
        return [document.author for document in self]

    @property
    def works(self) -> list[str]:
        """To pass as `groups`. Each begins with its author, since two authors' works may share a title."""
        return [": ".join(filter(None, [document.author, document.work])) for document in self]

    def split(self, into: Into = "parts", at: Iterable[int] = ()) -> Corpus:
        """The scenes, acts, chapters, poems, sections, books or speakers of each text, which stay one work.

        By default each is split at its finest divisions, and one that has none stays whole. `at` gives
        characters of a single text at which further parts begin; with into="marks", only those do.
        """
        if (at := list(at)) and len(self) != 1:
            raise Refusal(
                "Places belong to one text: index the corpus by a list with that text's name first."
            )
        documents: list[Document] = []
        for text in self:
            if into == "parts" and not at and not (text.is_running_text and text.structure.kinds):
                documents.append(text)
                continue
            found, own = parts(text.title, text.structure, into, at), MemoryStore.content(text).own_layers
            fields = {PART_OF: text.name, **text.fields}
            tokens = own.get("tagged") or own.get("words")
            for part, reading in zip(found, readings(text.structure, found, tokens), strict=True):
                made = document_of(
                    part.name, Imported(reading, {}, Description(None, "", "", {}), text.language)
                )
                labels = {key: getattr(text, key) for key in ("author", "work", "corpus", "ties")}
                documents.append(replace(made, **labels, fields=fields))
        return Corpus(documents, self.skipped)

    def table(self) -> DataFrame:
        """A row for each text, with its labels, its length and the fields of its metadata."""
        from pandas import DataFrame, Index

        rows = [
            {"author": text.author, "work": text.work, "language": text.language, "words": text.word_count}
            | dict(text.fields)
            for text in self
        ]
        return DataFrame(rows, Index(self.names, name="text"))

    def __repr__(self) -> str:
        known = f"{counted(len(self.known), 'known text')} by {counted(len(authors_of(self)), 'author')}"
        skipped = f", {counted(len(self.skipped), 'file')} skipped" if self.skipped else ""
        words = counted(sum(document.word_count for document in self), "word")
        return f"<Corpus: {known}, {len(self.questioned):,} questioned, {words}{skipped}>"
