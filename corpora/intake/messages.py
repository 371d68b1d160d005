"""Storing a file's messages, each as an upload of its own."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from django.db.models import Count, Q
from django.db.models.fields.json import KT

from corpora.binary_rows import insert, raw_rows, update
from corpora.intake import keeping
from corpora.models import Batch, Corpus, Text, Upload
from stylolib.reading.batches import Entry, Received
from stylolib.reading.messages import splitting
from stylolib.reading.messages.message import MessageFile, is_record
from stylolib.reading.messages.tables import NO_AUTHOR


def prepare(batch: Batch, files: Mapping[Upload, MessageFile], language: str) -> None:
    """A command's texts depend on its files alone, and not on what came before."""
    if files:
        authors = {} if batch.relabel else _authors_by_address(batch.corpus)
        splitting.prepare(list(files.values()), authors=authors, language=language or _usual_language(batch))


def _authors_by_address(corpus: Corpus) -> dict[str, str]:
    texts = corpus.texts.filter(fields__has_key="address").exclude(work__author=None)
    rows = texts.values_list(KT("fields__address"), "work__author__name").annotate(texts=Count("id"))
    return {address: author for address, author, _ in rows.order_by("texts")}


def _usual_language(batch: Batch) -> str:
    """In the corpus, or else in its project."""
    for near in (Q(corpus=batch.corpus), Q(corpus__project=batch.corpus.project_id or 0)):
        languages = Text.objects.filter(near).values_list("language").annotate(texts=Count("id"))
        if not batch.relabel and (commonest := languages.order_by("-texts", "language").first()):
            return commonest[0]
    return ""


def keep(batch: Batch, files: Mapping[Upload, MessageFile], *, are_known_files: bool) -> Iterator[list[int]]:
    """Store the messages, and give those that each unit of work is to read."""
    if not files:
        return
    if not (batch.relabel or are_known_files):
        _rename_namesakes(batch.corpus, files)
    containers: list[Upload] = []

    def entries() -> Iterator[Entry]:
        for file, read in files.items():
            containers.append(file)
            received = Received(file.received_name, file.received_digest)
            yield from (Entry(name, record, received) for name, record in splitting.records(file.name, read))

    def uploads() -> Iterator[Upload]:
        for upload in keeping.uploads_of(batch, entries()):
            upload.container_id = containers[-1].pk
            yield upload

    for group in keeping.groups(uploads(), keeping.MESSAGES_A_UNIT):
        insert(Upload, group)
        yield keeping.waiting(group)
    for file, read in files.items():
        file.outcome, file.columns = Upload.Outcome.MESSAGES, read.columns
        file.problem = " ".join(
            notice for notice in read.notices if notice != NO_AUTHOR or not batch.questioned
        )
    update(Upload, list(files), ["name", "outcome", "problem", "columns"])


def _rename_namesakes(corpus: Corpus, files: Mapping[Upload, MessageFile]) -> None:
    """Every export of a chat has the same name, and its messages must not replace another's."""
    present = defaultdict(set)
    for name in Text.including_parts.filter(corpus=corpus, name__contains="#").values_list("name", flat=True):
        for at in (at for at, character in enumerate(name) if character == "#"):
            present[name[:at]].add(name)
    taken = {file.name for file in files}
    for file, read in files.items():
        stem, dot, suffix = file.name.rpartition(".") if "." in file.name else (file.name, "", "")
        others = (other for number in count(2) if (other := f"{stem} ({number}){dot}{suffix}") not in taken)
        while file.name in present and not _is_same_file(corpus, file.name, read, present[file.name]):
            file.name = next(others)
        taken.add(file.name)


def _is_same_file(corpus: Corpus, name: str, read: MessageFile, present: set[str]) -> bool:
    """Whether most messages that it would replace stand where they stood, as in a corrected or a longer copy."""
    names = splitting.message_names(name, read)
    bodies = {own: message.body for own, message in zip(names, read.messages, strict=True) if own in present}
    sample = sorted(bodies)[:: len(bodies) // 1000 + 1]
    texts = Text.including_parts.filter(corpus=corpus, name__in=sample)
    records = raw_rows(texts.values_list("name", "version__upload__data"))
    same = sum(json.loads(data)["body"] == bodies[own] for own, data in records if is_record(data or b""))
    return same >= len(sample) / 2
