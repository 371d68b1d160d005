"""Blocks: so many words, and then on to the end of the sentence. Marks count as words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylolib.text.documents import Document, Layer
from stylolib.text.samples import Sample, Samples
from stylolib.text.tokens import Ints, Tokens

STOPS = frozenset(".!?…。！？؟।")
CLOSERS = frozenset("\"'”’»«“)]」』")


def cut_blocks(documents: Sequence[Document], words: int, layer: Layer) -> Samples:
    return Samples(block for document in documents for block in _blocks(document, words, layer))


def _blocks(document: Document, words: int, layer: Layer) -> list[Sample]:
    """They cover the text: less than half a block left over joins the last one."""
    tokens = document.layer(layer)
    sentences = np.append(tokens.sentences if layer == "tagged" else _sentence_starts(tokens), len(tokens))
    cuts = [0]
    while (due := cuts[-1] + words) < len(tokens):
        cut = int(sentences[np.searchsorted(sentences, due)])
        # A text without punctuation is one long sentence, and must still be cut.
        if cut - due >= max(words, 200):
            cut = due
        if len(tokens) - cut < words / 2:
            break
        cuts.append(cut)
    edges = [0, *tokens.starts[cuts[1:]].tolist(), document.characters]
    return [Sample(document, start, end) for start, end in pairwise(edges)]


def _sentence_starts(tokens: Tokens) -> Ints:
    """Without a tagger: after a stop and the marks attached to it, unless it closes “Mr” or an initial."""
    forms = tokens["form"]
    kinds = [(form in STOPS, form in CLOSERS, len(form) <= 3 and form.istitle()) for form in forms.strings]
    stops, closers, short = np.array(kinds, bool).reshape(-1, 3)[forms.ids].T
    trailing = stops | (closers & (tokens.starts == np.roll(tokens.ends, 1)))
    openers = np.append(np.flatnonzero(~trailing), len(tokens))
    return openers[np.searchsorted(openers, np.flatnonzero(stops & ~np.roll(short, 1)))].astype(np.int32)
