"""Texts in a script without spaces can be compared only if their words were found in one way."""

from collections.abc import Sequence

import numpy as np

from stylolib.cautions import caution
from stylolib.text.documents import Document, Layer
from stylolib.text.overlap import fingerprint
from stylolib.text.rereading import Reread, RereadingStore
from stylolib.text.tokens import Tokens
from stylolib.text.words import Kind, is_segmented, kind_of, tokenise, word_mask
from stylolib.wording import listed

UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "km", "my"})


def segmented_alike(documents: Sequence[Document]) -> Sequence[Document]:
    """Earlier releases stored a token for each character. Beside texts that have words, those get words too."""
    unspaced = [text for text in documents if text.language in UNSPACED_LANGUAGES and text.is_running_text]
    by_hand = [text.title for text in unspaced if is_segmented(text.text)]
    if 0 < len(by_hand) < len(unspaced):
        caution(
            f"Some texts came with their words parted by spaces ({listed(by_hand)}), and a dictionary parted the "
            "others'. The two ways differ, which can pass for style: give all the texts in one form."
        )
    by_character = {text for text in unspaced if _is_by_character(text.words)}
    if not by_character or len(by_character) == len(unspaced):
        return documents
    stores = {store: _Resegmented(by_character) for store in {text.store for text in documents}}
    counts = {text: int(word_mask(tokenise(text.text)["form"]).sum()) for text in by_character}
    return [
        Reread.of(text, store=stores[text.store], word_count=counts.get(text, text.word_count))
        for text in documents
    ]


def _is_by_character(words: Tokens) -> bool:
    sizes = np.array(
        [sum(kind_of(letter) == Kind.SYLLABLE for letter in form) for form in words["form"].strings]
    )
    return bool(sizes.max(initial=0) == 1)


class _Resegmented(RereadingStore):
    def __init__(self, by_character: set[Document]) -> None:
        super().__init__("segmented")
        self._by_character = by_character

    def reread(self, original: Document, layer: Layer) -> Tokens:
        if layer == "words" and original in self._by_character:
            return tokenise(original.text)
        return original.layer(layer)

    def fingerprints(self, documents: Sequence[Document]) -> list[bytes]:
        return [fingerprint(document.words) for document in documents]
