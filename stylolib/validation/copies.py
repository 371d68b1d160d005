"""Texts that hold the same passages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from stylolib.text.documents import Document
from stylolib.text.overlap import overlaps

# With this share of its words in another, a text is no independent witness.
COPIED_SHARE = 0.2


def copies(documents: Iterable[Document]) -> Iterator[tuple[Document, Document, float]]:
    """Each text, another that shares a passage with it, and the share of the first that is in the second."""
    texts = [document for document in documents if document.is_running_text]
    if not texts:
        return
    prints = texts[0].store.fingerprints(texts)
    for first, second, first_in_second, second_in_first in overlaps(prints):
        yield texts[first], texts[second], first_in_second
        yield texts[second], texts[first], second_in_first


def with_copies_joined(documents: Sequence[Document]) -> list[Document]:
    """One book under two titles becomes one work, or holding out either would leave it in training."""
    works = DisjointSet((text.author, text.work) for text in documents)
    for text, other, share in copies(text for text in documents if text.author):
        if text.author == other.author and share >= COPIED_SHARE:
            works.merge((text.author, text.work), (other.author, other.work))
    titles = {work: min(title for _, title in joined) for joined in works.subsets() for work in joined}
    return [
        text if (title := titles[text.author, text.work]) == text.work else replace(text, work=title)
        for text in documents
    ]
