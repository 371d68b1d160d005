"""Which part of the index holds each of some texts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection, transaction

from corpora.binary_rows import raw_rows
from corpora.models import Annotation
from corpora.models.catalogue import TextQuerySet
from corpora.search.indexing import current_layers, request_index
from projects.models import Job
from stylolib.text.tokens import Tokens

# Up to here, texts that are not indexed yet are read directly.
MOST_LOOSE_TEXTS = 200
MOST_LOOSE_WORDS = 1_000_000


class StillIndexing(Exception):
    def __init__(self, job: Job) -> None:
        self.job = job


class Entry(NamedTuple):
    """A text's layer. Without a segment it is loose, and the numbers after that mean nothing."""

    text: int
    name: str
    author: str | None
    corpus: int
    version: int
    words: int
    annotation: int
    segment: int | None
    number: int
    start: int
    length: int


_SOURCES = (
    *("version__text", "version__text__name", "version__text__work__author__name", "version__text__corpus"),
    *("version", "version__word_count", "pk"),
    *("shelving__segment", "shelving__number", "shelving__start", "shelving__length"),
)


@contextmanager
def index_entries(texts: TextQuerySet, layer: str) -> Iterator[list[Entry]]:
    """The texts that have this layer, by name. Within the block the index stands still."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        found = current_layers(texts, layer).order_by("version__text__name", "pk").values_list(*_SOURCES)
        entries = list(map(Entry._make, found))
        loose = [entry for entry in entries if entry.segment is None]
        is_ready = len(loose) <= MOST_LOOSE_TEXTS and sum(entry.words for entry in loose) <= MOST_LOOSE_WORDS
        if is_ready:
            yield entries
    jobs = [request_index(corpus) for corpus in {entry.corpus for entry in loose}]
    if not is_ready:
        raise StillIndexing(jobs[0])


def tokens_of(entries: Iterable[Entry]) -> dict[int, Tokens]:
    """By annotation."""
    layers = Annotation.objects.filter(pk__in={entry.annotation for entry in entries})
    return {pk: Tokens.from_bytes(data) for pk, data in raw_rows(layers.values_list("pk", "data"))}
