"""Terms: word forms, lemmas, characters or tags, singly or in runs, prepared as the job asks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
import regex
from pydantic import Field
from scipy import sparse

from stylolib.errors import Refusal
from stylolib.features.ngrams import count_ngrams
from stylolib.features.spellings import spellings
from stylolib.options import Options
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.text.counts import Counts, Extractor, Indices, Spans, Vocabulary
from stylolib.text.documents import Document, Layer
from stylolib.text.tokens import Column, Ints
from stylolib.text.words import is_word

Unit = Literal["form", "lemma", "character", "tag"]
Contractions = Literal["split", "keep", "expand"]

# Stands for the space between two words in a run of characters.
SPACE = "_"

# A term's pattern, by whether apostrophes and hyphens stay inside it.
_PARTS = {
    (False, False): regex.compile(r"[^\s'-]+"),
    (True, False): regex.compile(r"[^\s-]+"),
    (False, True): regex.compile(r"[^\s']+"),
    (True, True): regex.compile(r"\S+"),
}


@dataclass(frozen=True)
class Terms(Extractor):
    unit: Unit = "form"
    punctuation: bool = False
    numbers: bool = False
    contractions: Contractions = "split"
    merge_pronouns: bool = False
    sharp_s: bool = True
    hyphens: bool = False
    ngram: int = 1

    @property
    def layer(self) -> Layer:
        return "tagged" if self.unit in ("lemma", "tag") else "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        if not document.is_running_text:
            return self._as_tabled(document, len(spans))
        stream, starts = self.stream(document)
        edges = np.searchsorted(starts, np.array(spans, np.int32)).tolist()
        return count_ngrams(stream, [slice(*pair) for pair in edges], self.ngram)

    def count_together(self, spans: Mapping[Document, Spans]) -> Counts | None:
        """Tokens are counted as they stand, so that each type is prepared once and not once a text."""
        language, *others = {document.language for document in spans}
        by_language = others and (self.contractions == "expand" or self.merge_pronouns)
        if self.ngram > 1 or self.unit == "tag" or by_language or not all(d.is_running_text for d in spans):
            return None
        types = Counts.joined(
            Counts.of_stream(self._source(text), [text.layer(self.layer).between(*span) for span in own])
            for text, own in spans.items()
        )
        terms, sizes = self._prepared(types.terms, language)
        rows = np.ones(len(terms), np.int32), terms.ids, np.append(0, np.cumsum(sizes)).astype(np.int32)
        matrix = types.matrix @ sparse.csr_array(rows, (len(sizes), len(terms.strings)))
        return Counts(Vocabulary(terms.strings), matrix, matrix.sum(axis=1)).alphabetical()

    def stream(self, document: Document) -> tuple[Column, Ints]:
        """The document's terms in order, and the character at which each one's token starts."""
        tokens = document.layer(self.layer)
        if self.unit == "tag":
            return tokens["tag"], tokens.starts
        source = self._source(document)
        terms, sources = source.expanded(*self._prepared(source.strings, document.language))
        return terms, tokens.starts[sources]

    def _source(self, document: Document) -> Column:
        return self._lemmas(document) if self.unit == "lemma" else document.words["form"]

    def _prepared(self, tokens: list[str], language: str) -> tuple[Column, Indices]:
        """The tokens' terms, and how many each gives. Nearly all are plain words, which only need lower case."""
        special = {*spellings(language).contractions, *spellings(language).pronouns}
        words: list[Sequence[str]] = [
            (word,)
            if word.isalpha() and word not in special and "ß" not in word
            else self._words(token, language)
            for token, word in zip(tokens, map(str.lower, tokens), strict=True)
        ]
        if self.unit == "character":
            words = [SPACE.join([*own, ""]) for own in words]
        return Column.of(list(chain.from_iterable(words))), np.fromiter(map(len, words), np.intp, len(words))

    def _words(self, token: str, language: str) -> tuple[str, ...]:
        if not is_word(token):
            return (token,) if (self.numbers if token[:1].isdigit() else self.punctuation) else ()
        word = token.lower().replace("’", "'")
        if self.contractions == "expand":
            word = spellings(language).expand(word)
        if self.sharp_s:
            word = word.replace("ß", "ss")
        parts = _PARTS[self.contractions == "keep", self.hyphens].findall(word)
        pronouns = spellings(language).pronouns if self.merge_pronouns else {}
        return tuple(pronouns.get(part, part) for part in parts)

    def _as_tabled(self, document: Document, rows: int) -> Counts:
        if self.unit != "form" or self.ngram > 1:
            raise Refusal(
                f"{document.title} comes from a frequency table, whose terms are fixed: leave the unit and the "
                "n-gram length as they were, or upload the text."
            )
        read = Frequencies.from_text(document.store.text(document))
        matrix = sparse.csr_array(np.tile(list(read.counts.values()), (rows, 1)))
        return Counts(Vocabulary(list(read.counts)), matrix, np.full(rows, read.length))

    def _lemmas(self, document: Document) -> Column:
        """Lemmas, except where the tagger's lemma loses something: a mark, or a contraction's article."""
        forms, lemmas = document.tagged["form"], document.tagged["lemma"]
        language = spellings(document.language)
        strings, replaced = list(lemmas.strings), np.full(len(forms.strings), -1, np.int32)
        for number, form in enumerate(forms.strings):
            if self.contractions == "expand" and (words := language.contractions.get(form.lower())):
                strings.append(" ".join(language.articles.get(word, word) for word in words.split()))
            elif not is_word(form):
                strings.append(form)
            else:
                continue
            replaced[number] = len(strings) - 1
        return Column(strings, np.where(replaced[forms.ids] < 0, lemmas.ids, replaced[forms.ids]))


class TermOptions(Options):
    unit: Unit = Field(
        "form",
        title="Unit",
        description="Count words as written, their lemmas (houses counts as house), characters, or parts of speech.",
    )
    ngram: int = Field(
        1,
        ge=1,
        le=8,
        title="N-gram length",
        description="Count runs of this many units; 1 counts them singly.",
    )
    punctuation: bool = Field(False, title="Count punctuation", description="Each mark counts as a term.")
    numbers: bool = Field(False, title="Count numbers", description="Each run of digits counts as a term.")
    contractions: Contractions = Field(
        "split",
        title="Contractions",
        description="Split at the apostrophe (don, t), keep whole, or expand (do not; im becomes in dem).",
    )
    hyphens: bool = Field(False, title="Keep hyphenated words", description="Count well-known as one term.")
    merge_pronouns: bool = Field(
        False, title="Merge pronoun cases", description="Count me as I, and mich and mir as ich."
    )
    sharp_s: bool = Field(
        True, title="Read ß as ss", description="Editions differ in this; authors rarely do."
    )
    min_texts: int = Field(
        1,
        ge=1,
        le=10_000,
        title="Fewest texts",
        description="Keep only terms found in this many known texts.",
    )

    def terms(self) -> Terms:
        return Terms(
            self.unit,
            self.punctuation,
            self.numbers,
            self.contractions,
            self.merge_pronouns,
            self.sharp_s,
            self.hyphens,
            self.ngram,
        )
