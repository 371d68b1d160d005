"""Texts of which only some stretches count. The rest reads as white space, so every place stays where it was."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np

from stylolib.text.documents import Document, Layer
from stylolib.text.overlap import fingerprint
from stylolib.text.rereading import Reread, RereadingStore
from stylolib.text.structure import LINE, SPEECH, Mask, Structure
from stylolib.text.tokens import Column, Ints, Tokens

_LINE = re.compile(r"[^\n]+")


@dataclass(frozen=True, eq=False, kw_only=True)
class Limited(Reread):
    """`edges` are the characters at which the stretches that count begin and end, in turn."""

    edges: Ints = field(default_factory=lambda: np.zeros(0, np.int32), repr=False)

    def keeps(self, places: Ints) -> Mask:
        return np.searchsorted(self.edges, places, "right") % 2 == 1

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.edges.tobytes()).hexdigest()[:24]


class LimitingStore(RereadingStore):
    """For documents whose originals share a store."""

    def __init__(self) -> None:
        super().__init__("limited")
        self._limited: dict[Document, Limited] = {}
        self._text: tuple[Document, str] | None = None

    def limited(self, original: Document, kept: Mask) -> Limited:
        edges = np.flatnonzero(np.diff(kept, prepend=False, append=False)).astype(np.int32)
        words = int(kept[original.word_starts].sum())
        self._limited[original] = Limited.of(original, store=self, edges=edges, word_count=words)
        return self._limited[original]

    def reread(self, original: Document, layer: Layer) -> Tokens:
        tokens = original.layer(layer)
        kept = self._limited[original].keeps(tokens.starts)
        columns = {
            name: Column(own.strings, own.ids[kept]).compacted() for name, own in tokens.columns.items()
        }
        sentences = tokens.sentences_among(kept)
        return replace(
            tokens, starts=tokens.starts[kept], ends=tokens.ends[kept], columns=columns, sentences=sentences
        )

    def text(self, document: Document) -> str:
        if self._text is None or self._text[0] is not document:
            text, edges = super().text(document), cast(Limited, document).edges.tolist()
            pieces = [text[start:end] for start, end in zip([0, *edges], [*edges, len(text)], strict=True)]
            pieces[::2] = [_LINE.sub(lambda line: " " * len(line[0]), piece) for piece in pieces[::2]]
            self._text = document, "".join(pieces)
        return self._text[1]

    def as_typed(self, document: Document) -> str:
        """Nothing says where the stretches lie in the file."""
        return ""

    def structure(self, document: Document) -> Structure:
        spans = super().structure(document).settled()
        kept = cast(Limited, document).keeps(np.array([span.end - 1 for span in spans], np.int32))
        own = [
            span for span, ends in zip(spans, kept, strict=True) if ends or span.kind not in (LINE, SPEECH)
        ]
        return Structure(self.text(document), own)

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        keys = dict.fromkeys(documents, "fingerprint")
        return list(self.remember("words", keys, lambda document: fingerprint(document.words)))

    def _keys(self, keys: Mapping[Document, str]) -> dict[Document, str]:
        return super()._keys({text: f"{key} {cast(Limited, text).key}" for text, key in keys.items()})
