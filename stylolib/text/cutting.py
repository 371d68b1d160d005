"""Cutting texts into samples: equal parts, sliding windows, and blocks that end with a sentence."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylolib.text.documents import Document, Layer
from stylolib.text.samples import Sample, Samples
from stylolib.text.tokens import Ints, Tokens

STOPS = frozenset(".!?…。！？؟।")
CLOSERS = frozenset("\"'”’»«“)]」』")


def equal_parts(sample: Sample, words: int) -> list[Sample]:
    """As near this many words as leaves nothing over."""
    parts = round(sample.word_count / words)
    if parts < 2 or not sample.document.is_running_text:
        return [sample]
    return _between(sample, sample.word_starts[np.arange(1, parts) * sample.word_count // parts])


def windows(sample: Sample, size: int, step: int) -> list[Sample]:
    """Stretches of exactly `size` words, one every `step` words. What is left over is dropped."""
    return [sample.words(at, at + size) for at in range(0, sample.word_count - size + 1, step)]


def spread[T](items: list[T], most: int) -> list[T]:
    """At most so many of the items, from the middles of equal shares of the list."""
    if len(items) <= most:
        return items
    return [items[(2 * number + 1) * len(items) // (2 * most)] for number in range(most)]


def cut_blocks(documents: Sequence[Document], words: int, layer: Layer) -> Samples:
    """So many words, and then on to the end of the sentence. Marks count as words."""
    return Samples(block for document in documents for block in _blocks(document, words, layer))


def _blocks(document: Document, words: int, layer: Layer) -> list[Sample]:
    """They cover the text: less than half a block left over joins the last one."""
    tokens = document.layer(layer)
    sentences = np.append(tokens.sentences if layer == "tagged" else _sentence_starts(tokens), [len(tokens)])
    cuts = [0]
    while (due := cuts[-1] + words) < len(tokens):
        cut = int(sentences[np.searchsorted(sentences, due)])
        # A text without punctuation is one long sentence, and must still be cut.
        if cut - due >= max(words, 200):
            cut = due
        if len(tokens) - cut < words / 2:
            break
        cuts.append(cut)
    return _between(Sample.whole(document), tokens.starts[cuts[1:]])


def _between(sample: Sample, cuts: Ints) -> list[Sample]:
    return [Sample(sample.document, *span) for span in pairwise([sample.start, *cuts.tolist(), sample.end])]


def _sentence_starts(tokens: Tokens) -> Ints:
    """Without a tagger: after a stop and the marks attached to it, unless it closes “Mr” or an initial."""
    forms = tokens["form"]
    kinds = [(form in STOPS, form in CLOSERS, len(form) <= 3 and form.istitle()) for form in forms.strings]
    stops, closers, short = np.array(kinds, bool).reshape(-1, 3)[forms.ids].T
    trailing = stops | (closers & (tokens.starts == np.roll(tokens.ends, 1)))
    openers = np.append(np.flatnonzero(~trailing), len(tokens))
    return openers[np.searchsorted(openers, np.flatnonzero(stops & ~np.roll(short, 1)))].astype(np.int32)
