"""Which texts make up one work. A test that held out only some of them would learn from the rest."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from sys import intern
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from stylolib.text.documents import Document, Store
from stylolib.text.near_copies import near_copies
from stylolib.text.overlap import overlaps
from stylolib.text.words import is_word

# With this share of its words in another, a text is no independent witness.
COPIED_SHARE = 0.2
# The field in which the parts of a split text name it. They stay one work, whichever authors they are given.
PART_OF = "part of"


# In words: a text under the first length is a stock phrase, and one up to the second has few fingerprints.
STOCK_PHRASE, SHORT_TEXT = 8, 100


class Copy(NamedTuple):
    """A text, another that shares a passage with it, and the share of the first that is in the second."""

    text: Document
    other: Document
    share: float


class Works:
    """Texts are one work if they have one author and title, or else share a tie or copy each other.

    With `copies=False` only the labels are read, which is enough to refuse a job before it is queued.
    """

    def __init__(self, documents: Iterable[Document], *, copies: bool = True) -> None:
        self.documents = list(documents)
        parents: dict[Hashable, Hashable] = {}

        def root(key: Hashable) -> Hashable:
            while (parent := parents.setdefault(key, key)) != key:
                parents[key] = parents[parent]
                key = parent
            return key

        pairs: list[tuple[Hashable, Hashable]] = [
            (_title(text), (tie,)) for text in self.documents for tie in text.ties
        ]
        parts = (text for text in self.documents if PART_OF in text.fields)
        pairs += [(_title(part), (PART_OF, part.corpus, part.fields[PART_OF])) for part in parts]
        pairs += [(_title(text), _title(other)) for text, other in _tied(self.documents)] if copies else []
        for one, other in pairs:
            parents[root(one)] = root(other)
        self.numbers = numbered([root(_title(text)) for text in self.documents])

    @property
    def by_author(self) -> Counter[str]:
        """How many works each known author has."""
        authors = (text.author for text in self.documents)
        return Counter(
            author for author, _ in set(zip(authors, self.numbers.tolist(), strict=True)) if author
        )

    @property
    def testable(self) -> dict[str, int]:
        """The same for the authors who have a work to hold out and another to learn from."""
        return {author: works for author, works in self.by_author.items() if works > 1}


def numbered(keys: Sequence[Hashable]) -> NDArray[np.intp]:
    """Equal keys get one number, counted from 0 in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


# The texts that were last compared in each store, by id, and their shared passages. A job asks several times.
_compared: WeakKeyDictionary[Store, tuple[set[int], list[tuple[int, int, float]]]] = WeakKeyDictionary()


def find_copies(documents: Iterable[Document]) -> list[Copy]:
    """Every pair that shares a passage, both ways round."""
    texts = [document for document in documents if document.is_running_text]
    if len(texts) < 2:
        return []
    store, by_id = texts[0].store, {text.id: text for text in texts}
    if len(by_id) < len(texts) or any(text.store is not store for text in texts):
        prints = [text.store.fingerprints([text])[0] for text in texts]
        return [Copy(texts[one], texts[other], share) for one, other, share in _shared(prints)]
    ids, pairs = _compared.get(store, (set(), []))
    if not ids >= by_id.keys():
        found = _shared(store.fingerprints(texts))
        pairs = [(texts[one].id, texts[other].id, share) for one, other, share in found]
        _compared[store] = set(by_id), pairs
    return [Copy(by_id[a], by_id[b], share) for a, b, share in pairs if a in by_id and b in by_id]


def _tied(documents: Sequence[Document]) -> list[tuple[Document, Document]]:
    """Everybody writes “see you later”, so that ties neither two authors nor two days' messages."""
    pairs = [(text, other) for text, other, share in find_copies(documents) if share >= COPIED_SHARE]
    sizes = Counter(map(_title, documents))
    return [
        (text, other)
        for text, other in [*pairs, *_near_copies(documents)]
        if min(text.word_count, other.word_count) >= STOCK_PHRASE
        or (text.author == other.author and sizes[_title(text)] == sizes[_title(other)] == 1)
    ]


# Each short text's words. A job asks several times.
_words: WeakKeyDictionary[Document, list[str]] = WeakKeyDictionary()


def _near_copies(documents: Sequence[Document]) -> Iterator[tuple[Document, Document]]:
    by_author = defaultdict(list)
    for text in documents:
        if text.author and text.is_running_text and 1 < text.word_count <= SHORT_TEXT:
            by_author[text.author].append(text)
            if text not in _words:
                _words[text] = [
                    intern(form.casefold()) for form in text.words["form"].values() if is_word(form)
                ]
    for own in by_author.values():
        yield from ((own[one], own[other]) for one, other in near_copies([_words[text] for text in own]))


def _shared(prints: Sequence[bytes]) -> list[tuple[int, int, float]]:
    return [way for a, b, a_in_b, b_in_a in overlaps(prints) for way in ((a, b, a_in_b), (b, a, b_in_a))]


def _title(document: Document) -> tuple[Hashable, ...]:
    """Two authors' works may share a title."""
    return document.author, document.work
