"""Several of a run's texts, read as one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from statistics import mode

from stylolib.text.documents import Content, Document, Layer
from stylolib.text.overlap import fingerprint
from stylolib.text.rereading import Reread, RereadingStore
from stylolib.text.structure import Structure
from stylolib.text.tagging.models import can_tag
from stylolib.text.tokens import Tokens

BETWEEN = "\n\n"


@dataclass(frozen=True, eq=False, kw_only=True)
class Joined(Reread):
    """It has the id of its first part."""

    parts: Sequence[Document] = field(default=(), repr=False)

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate((part.characters + len(BETWEEN) for part in self.parts[:-1]), initial=0))

    @cached_property
    def content(self) -> Content:
        layers: dict[Layer, Tokens] = {"words": Tokens.join([part.words for part in self.parts], self.starts)}
        if self.taggable and not can_tag(self.language):
            layers["tagged"] = Tokens.join([part.tagged for part in self.parts], self.starts)
        typed = [part.as_typed for part in self.parts]
        text = BETWEEN.join(part.text for part in self.parts)
        return Content(text, layers, as_typed=BETWEEN.join(typed) if all(typed) else "")


class JoiningStore(RereadingStore):
    """Nothing that is counted in a joined text is stored, since purging a part would not find it."""

    def __init__(self) -> None:
        super().__init__("")

    def single(self, document: Document) -> Reread:
        return Reread.of(document, store=self)

    def joined(self, parts: Sequence[Document], name: str) -> Joined:
        return Joined.of(
            parts[0],
            store=self,
            parts=parts,
            name=name,
            work=name,
            language=mode(part.language for part in parts),
            characters=sum(part.characters + len(BETWEEN) for part in parts) - len(BETWEEN),
            word_count=sum(part.word_count for part in parts),
            taggable=all(part.taggable for part in parts),
            fields={
                key: value
                for key, value in parts[0].fields.items()
                if all(part.fields.get(key) == value for part in parts)
            },
        )

    def reread(self, original: Document, layer: Layer) -> Tokens:
        return original.layer(layer)

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        if not isinstance(document, Joined):
            return super().tokens(document, layer)
        return document.content.words if layer == "words" else document.content.tagged(document.language)

    def text(self, document: Document) -> str:
        return document.content.text if isinstance(document, Joined) else super().text(document)

    def as_typed(self, document: Document) -> str:
        return document.content.as_typed if isinstance(document, Joined) else super().as_typed(document)

    def structure(self, document: Document) -> Structure:
        return document.content.structure if isinstance(document, Joined) else super().structure(document)

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        singles = [document for document in documents if not isinstance(document, Joined)]
        stored = iter(super().fingerprints(singles) if singles else ())
        return [fingerprint(own.words) if isinstance(own, Joined) else next(stored) for own in documents]

    def remember(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[Document], bytes]
    ) -> Iterator[bytes]:
        singles = {document: key for document, key in keys.items() if not isinstance(document, Joined)}
        stored = iter(super().remember(layer, singles, compute) if singles else ())
        return (next(stored) if document in singles else compute(document) for document in keys)

    def remember_together(
        self, layer: Layer, keys: Mapping[Document, str], compute: Callable[[], bytes]
    ) -> bytes:
        if any(isinstance(document, Joined) for document in keys):
            return compute()
        return super().remember_together(layer, keys, compute)
