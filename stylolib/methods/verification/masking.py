"""Hides what a text is about and keeps its grammar, in the manner of POSNoise."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from stylolib.editions.levelling import HIDDEN, Levelling
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.text.sentences import sentence_starts
from stylolib.text.tokens import Column, Tokens

COMMON_WORDS = 300
LONGEST_SENTENCE = 200  # so that a text without full stops still has sentences to draw from
CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"}
ALWAYS_MASKED = {"PROPN", "NOUN"}
UNIVERSAL_TAGS = CLOSED_CLASSES | ALWAYS_MASKED | {"ADJ", "ADV", "INTJ", "NUM", "SYM", "VERB", "X"}

# The printer chooses among these, not the author.
_PRINTED = {
    '"': regex.compile(r"[\p{Quotation_Mark}`]+"),
    "—": regex.compile(r"\p{Pd}+"),
    "…": regex.compile(r"\.\.+"),
}


@dataclass(frozen=True)
class Masked:
    """A document's tokens, each as a kept word or a placeholder, and each sentence's first token."""

    tokens: Tokens
    symbols: Column
    sentences: NDArray


class Mask:
    """Keeps function words and the words that most of the training authors use often.

    Any other word becomes its part of speech or, in a language without a tagger, one placeholder.
    """

    def __init__(self, training: Sequence[Sample], levelling: Levelling, *, tagged: bool) -> None:
        self.levelling, self.tagged = levelling, tagged
        self.common = _common_words(training, self._tokens) - {HIDDEN}

    def __call__(self, document: Document) -> Masked:
        tokens = self._tokens(document)
        forms = _spelt(tokens["form"])
        classes = tokens["pos"] if self.tagged else Column(["WORD"], np.zeros(len(tokens), np.int32))
        common = np.array(
            [form in self.common or not any(map(str.isalnum, form)) for form in forms.strings], bool
        )
        closed, hidden = (
            np.isin(classes.strings, list(group))[classes.ids] for group in (CLOSED_CLASSES, ALWAYS_MASKED)
        )
        kept = (closed & ~forms.where(HIDDEN.__eq__)) | (common[forms.ids] & ~hidden)
        symbols = Column(
            [*forms.strings, *classes.strings], np.where(kept, forms.ids, len(forms.strings) + classes.ids)
        )
        starts = tokens.sentences if len(tokens.sentences) else sentence_starts(document.text, tokens)
        return Masked(tokens, symbols, _shortened(starts, len(tokens)))

    def _tokens(self, document: Document) -> Tokens:
        return self.levelling.tokens(document.tagged if self.tagged else document.words)


def has_universal_tags(document: Document) -> bool:
    """An imported file may bring lemmas alone, or a tag set that would set it apart from the other texts."""
    classes = document.tagged.columns.get("pos")
    return classes is not None and bool(
        np.isin(classes.strings, list(UNIVERSAL_TAGS))[classes.ids].mean() > 0.99
    )


def _spelt(forms: Column) -> Column:
    spellings = Column.of([form.casefold() if form.isalpha() else _unified(form) for form in forms.strings])
    return Column(spellings.strings, spellings.ids[forms.ids])


@lru_cache(maxsize=2**14)
def _unified(form: str) -> str:
    marks = (mark for mark, pattern in _PRINTED.items() if pattern.fullmatch(form))
    return next(marks, form.casefold().replace("’", "'"))


def _common_words(training: Sequence[Sample], tokens_of: Callable[[Document], Tokens]) -> set[str]:
    """Ranked by the lower median of the authors' rates, which one book's heroine or subject cannot raise."""
    spans: dict[Document, list[Sample]] = defaultdict(list)
    for sample in training:
        spans[sample.document].append(sample)
    written: dict[str | None, list[Column]] = defaultdict(list)
    for document, samples in spans.items():
        tokens = tokens_of(document)
        forms = _spelt(tokens["form"])
        ids = np.concatenate([forms.ids[tokens.between(sample.start, sample.end)] for sample in samples])
        written[document.author].append(Column(forms.strings, ids).compacted())
    rates: dict[str, list[float]] = defaultdict(list)
    for words in map(Column.join, written.values()):
        counts = np.bincount(words.ids)
        for number in np.argsort(-counts, kind="stable")[: min(10 * COMMON_WORDS, np.count_nonzero(counts))]:
            rates[words.strings[number]].append(counts[number] / len(words))
    middle = len(written) // 2
    medians = {word: sorted(own, reverse=True)[middle] for word, own in rates.items() if len(own) > middle}
    return set(sorted(medians, key=lambda word: (-medians[word], word))[:COMMON_WORDS])


def _shortened(starts: NDArray, length: int) -> NDArray:
    tokens = np.arange(length)
    starts = np.union1d(starts, [0])
    return np.flatnonzero(
        (tokens - starts[np.searchsorted(starts, tokens, "right") - 1]) % LONGEST_SENTENCE == 0
    )
