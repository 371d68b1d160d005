"""A run's texts as documents, read from and cached in PostgreSQL."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import get_args

from django.db import transaction

from analysis.models import FeatureVector, RunText
from analysis.storage import kept_files
from analysis.storage.read_ahead import ReadAhead
from corpora.binary_rows import insert, raw_rows
from corpora.curating.structure import regularised, structures
from corpora.models import Annotation, Version
from corpora.tagging import taggable
from projects.jobs.aside import Aside, at_once
from stylolib.errors import Refusal
from stylolib.text.documents import Document, Layer
from stylolib.text.structure import Structure
from stylolib.text.tokens import Tokens

TEXTS_A_QUERY = 200
# Stored rows have this key, so it stays though such a row can also be a fitted model.
TOGETHER = "The counts of several texts, joined"
LARGEST_KEPT_TOGETHER = 150_000_000
# Such a row is a fitted model, which its run does not read again.
SLOW_TO_STORE = 10_000_000


def forget_together(versions: Collection[int]) -> None:
    """For a run that is deleted. What it derived from several texts must not outlast the other texts."""
    FeatureVector.objects.filter(key=TOGETHER, annotation__version__in=versions).only("pk").delete()


@transaction.atomic
def _keep_together(vector: FeatureVector, versions: Collection[int]) -> None:
    # A purge locks these too, so it either removes this row or has emptied one of them.
    whole = Version.objects.filter(pk__in=versions).exclude(digest="").order_by("pk")
    if len(whole.select_for_update(no_key=True).values_list("pk")) == len(versions):
        insert(FeatureVector, [vector], ignore_conflicts=True)


class _Packed:
    """Much that is read ahead is never used, so it is unpacked on demand."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.from_bytes(vars(self).pop("_data"))


class DatabaseStore:
    def __init__(
        self,
        texts: Sequence[RunText],
        *,
        heartbeat: Callable[[], None] = lambda: None,
        aside: Aside = at_once,
    ) -> None:
        """`heartbeat` is called between texts, so that long counting can be cancelled. `aside` stores large rows."""
        self._versions = {text.position: text.version_id for text in texts}
        self._heartbeat, self._aside = heartbeat, aside
        versions = Version.objects.only("characters", "word_count", "is_running_text").in_bulk(
            self._versions.values()
        )
        with_tags = taggable((text.version_id, text.language) for text in texts)
        with_forms = regularised(self._versions.values())
        self.documents = [
            Document(
                id=text.position,
                name=text.name,
                author=text.author or None,
                work=text.work,
                language=text.language,
                characters=versions[text.version_id].characters,
                word_count=versions[text.version_id].word_count,
                taggable=(text.version_id, text.language) in with_tags
                and versions[text.version_id].is_running_text,
                store=self,
                fields=text.fields,
                corpus=text.corpus,
                is_running_text=versions[text.version_id].is_running_text,
                is_regularised=text.version_id in with_forms,
            )
            for text in texts
        ]
        self._texts = ReadAhead(self.documents, self._read_texts)
        self._structures = ReadAhead(self.documents, self._read_structures)
        self._typed = ReadAhead(self.documents, self._read_typed)
        self._tokens = {
            layer: ReadAhead(self.documents, partial(self._read_tokens, layer)) for layer in get_args(Layer)
        }

    def text(self, document: Document) -> str:
        return self._texts[document.id]

    def as_typed(self, document: Document) -> str:
        return self._typed[document.id]

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        self._annotation(document, layer)
        return self._tokens[layer][document.id].tokens

    def structure(self, document: Document) -> Structure:
        return self._structures[document.id]

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        layers = [self._annotation(document, "words") for document in documents]
        found = dict(raw_rows(Annotation.objects.filter(pk__in=layers).values_list("pk", "fingerprint")))
        return [found[pk] for pk in layers]

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterator[bytes]:
        documents = list(keys)
        for first in range(0, len(documents), TEXTS_A_QUERY):
            some = documents[first : first + TEXTS_A_QUERY]
            vectors = [self._vector(document, layer, keys[document]) for document in some]
            found = FeatureVector.objects.filter(
                annotation__in=[vector.annotation_id for vector in vectors],
                digest__in={vector.digest for vector in vectors},
            )
            stored = {
                (pk, digest): data
                for pk, digest, data in raw_rows(found.values_list("annotation", "digest", "data"))
            }
            for document, vector in zip(some, vectors, strict=True):
                self._heartbeat()
                vector.data = stored.get((vector.annotation_id, vector.digest)) or compute(document)
            new = [vector for vector in vectors if (vector.annotation_id, vector.digest) not in stored]
            # In one order, or two runs storing the same vectors could each wait for the other.
            insert(FeatureVector, sorted(new, key=lambda v: v.annotation_id), ignore_conflicts=True)
            yield from (bytes(vector.data) for vector in vectors)

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        parts = [
            (self._annotation(document, layer), document.language, key) for document, key in keys.items()
        ]
        place = {"annotation_id": parts[0][0], "digest": hashlib.sha256(repr(parts).encode()).hexdigest()}
        for (data,) in raw_rows(FeatureVector.objects.filter(**place).values_list("data")):
            return data
        if len(data := compute()) <= LARGEST_KEPT_TOGETHER:
            versions = {self._versions[document.id] for document in keys}
            keep = partial(_keep_together, FeatureVector(**place, key=TOGETHER, data=data), versions)
            (self._aside if len(data) > SLOW_TO_STORE else at_once)(keep)
        return data

    def tools(self, layer: Layer) -> list[str]:
        return sorted({tool for (_, own, _), (_, tool) in self._layers.items() if own == layer})

    def _read_texts(self, documents: Sequence[Document]) -> dict[int, str]:
        self._heartbeat()
        versions = {document.id: self._versions[document.id] for document in documents}
        contents = dict(Version.objects.filter(pk__in=versions.values()).values_list("pk", "content"))
        return {number: contents[pk] for number, pk in versions.items()}

    def _read_structures(self, documents: Sequence[Document]) -> dict[int, Structure]:
        self._heartbeat()
        found = structures([self._versions[document.id] for document in documents])
        return {document.id: found[self._versions[document.id]] for document in documents}

    def _read_typed(self, documents: Sequence[Document]) -> dict[int, str]:
        self._heartbeat()
        typed = kept_files.as_typed([self._versions[document.id] for document in documents])
        return {document.id: typed[self._versions[document.id]] for document in documents}

    def _read_tokens(self, layer: Layer, documents: Sequence[Document]) -> dict[int, _Packed]:
        self._heartbeat()
        ready = [document for document in documents if self._key(document, layer) in self._layers]
        layers = {document.id: self._annotation(document, layer) for document in ready}
        data = dict(raw_rows(Annotation.objects.filter(pk__in=layers.values()).values_list("pk", "data")))
        return {number: _Packed(data[pk]) for number, pk in layers.items()}

    def _vector(self, document: Document, layer: Layer, key: str) -> FeatureVector:
        key = f"{document.language} {key}"
        digest = hashlib.sha256(key.encode()).hexdigest()
        return FeatureVector(annotation_id=self._annotation(document, layer), key=key, digest=digest)

    def _annotation(self, document: Document, layer: Layer) -> int:
        if (key := self._key(document, layer)) not in self._layers:
            raise Refusal(f"{document.name} has not been tagged, and this job needs its tags.")
        return self._layers[key][0]

    def _key(self, document: Document, layer: Layer) -> tuple[int, str, str]:
        return self._versions[document.id], layer, document.language if layer == "tagged" else ""

    @cached_property
    def _layers(self) -> dict[tuple[int, str, str], tuple[int, str]]:
        ready = Annotation.objects.filter(version__in=self._versions.values()).exclude(data=None)
        rows = ready.values_list("version", "layer", "language", "pk", "tool")
        return {(version, layer, language): (pk, tool) for version, layer, language, pk, tool in rows}
