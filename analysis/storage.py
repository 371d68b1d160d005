"""A run's texts as documents, read from and cached in PostgreSQL."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from analysis.documents import Document, Layer
from analysis.models import FeatureVector, RunText
from corpora.bulky import insert, raw_rows
from corpora.models import Annotation, Version
from corpora.nlp.tokens import Tokens
from corpora.readers.frequency_tables import is_frequencies
from corpora.tagging import taggable
from projects.errors import Refusal

TEXTS_A_QUERY = 200
TOGETHER = "The counts of several texts, joined"
FEWEST_KEPT_TOGETHER, LARGEST_KEPT_TOGETHER = 20, 50_000_000


class DatabaseStore:
    def __init__(self, texts: Sequence[RunText], *, heartbeat: Callable[[], None] = lambda: None) -> None:
        """`heartbeat` is called between texts, so that long counting can be cancelled."""
        self._versions = {text.position: text.version_id for text in texts}
        self._heartbeat = heartbeat
        versions = Version.objects.only("characters", "word_count").in_bulk(self._versions.values())
        with_tags = taggable((text.version_id, text.language) for text in texts)
        self.documents = [
            Document(
                id=text.position,
                name=text.name,
                author=text.author or None,
                work=text.work,
                language=text.language,
                characters=versions[text.version_id].characters,
                word_count=versions[text.version_id].word_count,
                taggable=(text.version_id, text.language) in with_tags and not is_frequencies(text.name),
                store=self,
                fields=text.fields,
                corpus=text.corpus,
            )
            for text in texts
        ]

    def text(self, document: Document) -> str:
        self._heartbeat()
        return Version.objects.values_list("content", flat=True).get(pk=self._versions[document.id])

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        self._heartbeat()
        (data,) = raw_rows(
            Annotation.objects.filter(pk=self._annotation(document, layer)).values_list("data", flat=True)
        )
        return Tokens.from_bytes(data)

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
        """Joining many texts' vocabularies is most of the work of a second question on a corpus."""
        if len(keys) < FEWEST_KEPT_TOGETHER:
            return compute()
        parts = [
            (self._annotation(document, layer), document.language, key) for document, key in keys.items()
        ]
        place = {"annotation_id": parts[0][0], "digest": hashlib.sha256(repr(parts).encode()).hexdigest()}
        for (data,) in raw_rows(FeatureVector.objects.filter(**place).values_list("data")):
            return data
        if len(data := compute()) <= LARGEST_KEPT_TOGETHER:
            insert(FeatureVector, [FeatureVector(**place, key=TOGETHER, data=data)], ignore_conflicts=True)
        return data

    def tools(self, layer: Layer) -> list[str]:
        return sorted({tool for (_, own, _), (_, tool) in self._layers.items() if own == layer})

    def _vector(self, document: Document, layer: Layer, key: str) -> FeatureVector:
        key = f"{document.language} {key}"
        digest = hashlib.sha256(key.encode()).hexdigest()
        return FeatureVector(annotation_id=self._annotation(document, layer), key=key, digest=digest)

    def _annotation(self, document: Document, layer: Layer) -> int:
        key = (self._versions[document.id], layer, document.language if layer == "tagged" else "")
        if key not in self._layers:
            raise Refusal(f"{document.name} has not been tagged, and this job needs its tags.")
        return self._layers[key][0]

    @cached_property
    def _layers(self) -> dict[tuple[int, str, str], tuple[int, str]]:
        ready = Annotation.objects.filter(version__in=self._versions.values()).exclude(data=None)
        rows = ready.values_list("version", "layer", "language", "pk", "tool")
        return {(version, layer, language): (pk, tool) for version, layer, language, pk, tool in rows}
