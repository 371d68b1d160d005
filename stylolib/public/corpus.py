"""Texts with their labels, as a list that scikit-learn can index."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from stylolib.text.documents import Document, authors_of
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

    def __add__(self, other: "Corpus") -> "Corpus":
        if not isinstance(other, Corpus):
            return NotImplemented
        return Corpus([*self, *other], self.skipped | other.skipped)

    @property
    def known(self) -> "Corpus":
        return Corpus(document for document in self if document.author is not None)

    @property
    def questioned(self) -> "Corpus":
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

    def table(self) -> "DataFrame":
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
