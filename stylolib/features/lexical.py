"""Graham-style lexical features: the eight rows of Hirst and Feiguina's Table 2."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from stylolib.features.richness import Measures, Spectrum, as_counts, ratio
from stylolib.features.syntactic import TaggedExtractor
from stylolib.features.terms import Terms
from stylolib.text.counts import Counts, Extractor, Floats, Spans
from stylolib.text.documents import Document, Layer
from stylolib.text.samples import Sample, Samples
from stylolib.text.tokens import Column, Ints, Tokens
from stylolib.text.words import word_mask

LONGEST_WORD = 15
MOST_SYLLABLES = 6
JUOLA_WINDOW = 256
CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}

_WORDS = Terms(contractions="keep")
_VOWELS = regex.compile("[aeiouyàáâãäåæąèéêëęěìíîïòóôõöøőœùúûüůűýÿаеёиоуыэюяіїєαεηιουωάέήίόύώ]+")
_SILENT_ENDINGS = {
    "en": regex.compile(r"(?:[^aeiouyl]e|[aeiouyl]le|[^aeiouytd]ed|[^aeiouyscxzghl]es|[aeiouy]les)$"),
    "fr": regex.compile(r"(?:[^aeiouyé]|[qg]u)es?$"),
}


def syllables(word: str, language: str) -> int:
    """Groups of vowels, less a silent ending in English and French."""
    silent = language in _SILENT_ENDINGS and _SILENT_ENDINGS[language].search(word) is not None
    return max(len(_VOWELS.findall(word)) - silent, 1)


def match_lengths(texts: Sequence[str], window: int = JUOLA_WINDOW) -> list[NDArray[np.int16]]:
    """At each character, the longest string starting there that lies within the window before it."""
    gap = "\0" * window
    points = np.frombuffer((gap.join(texts) + gap).encode("utf-32-le"), np.uint32)
    # Numbered afresh, most alphabets fit in a byte.
    numbers = np.cumsum(np.bincount(points) > 0) - 1
    points = numbers.astype(np.min_scalar_type(numbers[-1]))[points]
    real = points != 0
    once, twice = np.zeros((2, len(points)), bool)
    lengths = np.zeros(len(points), np.int16)
    for distance in range(1, window + 1):
        same = (points[distance:] == points[:-distance]) & real[distance:]
        once[distance:] |= same
        if distance == 1:
            continue
        pairs = same[:-1] & same[1:]
        twice[distance:-1] |= pairs
        # Runs of three or more are rare, so only they are measured.
        triples = np.flatnonzero(pairs[:-1] & same[2:])
        lasts = np.flatnonzero(np.diff(triples, append=-1) != 1)
        runs = np.repeat(triples[lasts], np.diff(lasts, prepend=-1)) - triples + 3
        lengths[triples + distance] = np.maximum(lengths[triples + distance], np.minimum(runs, distance))
    lengths = np.maximum(lengths, once.astype(np.int16) + twice)
    starts = np.cumsum([0, *(len(text) + window for text in texts[:-1])]).tolist()
    return [lengths[start : start + len(text)] for start, text in zip(starts, texts, strict=True)]


class WordMeasures(Extractor):
    """Measures over a sample's lower-cased words. They need no tagger."""

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        return as_counts(self.measure(_WORDS.count(document, spans), document.language))

    def count_together(self, spans: Mapping[Document, Spans]) -> Counts | None:
        """From the stored table of words, which all these measures share."""
        language, *others = {document.language for document in spans}
        if others:
            return None
        samples = Samples(Sample(document, *span) for document, own in spans.items() for span in own)
        return as_counts(self.measure(samples.counts(_WORDS), language)).alphabetical()

    @abstractmethod
    def measure(self, words: Counts, language: str) -> Measures: ...


def _distribution(words: Counts, sizes: Sequence[int], unit: str, most: int) -> Measures:
    """The mean size of a word, and the share of each size. The last share takes all larger words too."""
    size = np.array(sizes, float)

    def mean(values: Floats) -> Floats:
        return ratio(words.matrix @ values, words.totals)

    shares = {f"{n}-{unit} words": mean((np.minimum(size, most) == n) * 1.0) for n in range(1, most + 1)}
    return {f"{unit}s a word": mean(size), **shares}


@dataclass(frozen=True)
class WordLengths(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        return _distribution(
            words, [len(word) - word.count("'") for word in words.terms], "letter", LONGEST_WORD
        )


@dataclass(frozen=True)
class Syllables(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        return _distribution(
            words, [syllables(word, language) for word in words.terms], "syllable", MOST_SYLLABLES
        )


@dataclass(frozen=True)
class WordEntropy(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        return {"entropy of words": Spectrum.of(words).entropy()}


@dataclass(frozen=True)
class WordRichness(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        spectrum = Spectrum.of(words)
        return {
            "type/token ratio": spectrum.type_token_ratio(),
            "Simpson's D": spectrum.simpson_d(),
            "Yule's K": spectrum.yule_k(),
            "Honoré's R": spectrum.modified_honore_r(),
        }


@dataclass(frozen=True)
class Hapaxes(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        spectrum = Spectrum.of(words)
        return {"words used once": spectrum.share(1), "words used twice": spectrum.share(2)}


@dataclass(frozen=True)
class WaringHerdan(WordMeasures):
    def measure(self, words: Counts, language: str) -> Measures:
        shares = Spectrum.of(words).waring_herdan()
        return {f"Waring–Herdan term {k}": share for k, share in enumerate(shares, 1)}


@dataclass(frozen=True)
class CharacterEntropy(Extractor):
    """Juola's L-hat: the mean match length, over characters with a full window behind them."""

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        texts = [" ".join(document.text[start:end].split()) for start, end in spans]
        short = [text for text in texts if len(text) < 2 * JUOLA_WINDOW]
        # A sample shorter than two windows is measured over its second half.
        halves = (lengths[len(lengths) // 2 :] for lengths in (match_lengths(short) if short else []))
        long = _after_first_window(document, [text for text in texts if len(text) >= 2 * JUOLA_WINDOW])
        tails = (next(halves if len(text) < 2 * JUOLA_WINDOW else long) for text in texts)
        return as_counts({"Juola's match length": np.array([t.sum() / max(len(t), 1) for t in tails])})


def _after_first_window(document: Document, passages: Sequence[str]) -> Iterator[NDArray]:
    """Their match lengths are the whole text's, up to their end. Those are stored, for blocks of every size."""
    whole, at = " ".join(document.text.split()), 0
    keys = {document: f"match lengths v{CharacterEntropy.version}"}
    [stored] = document.store.remember(
        "words", keys, lambda _: match_lengths([whole])[0].astype("<i2").tobytes()
    )
    for passage in passages:
        at = found if (found := whole.find(passage, at)) >= 0 else whole.index(passage)
        lengths = np.frombuffer(stored, "<i2")[at + JUOLA_WINDOW : at + len(passage)]
        yield np.minimum(lengths, np.arange(len(lengths), 0, -1))


@dataclass(frozen=True)
class LetterBigrams(Extractor):
    """Pairs of letters inside words: the plain baseline of the paper's pilot study."""

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        words = Terms().count(document, spans)
        pairs = Column.of([word[at : at + 2] for word in words.terms for at in range(len(word) - 1)])
        edges = np.cumsum([0, *(len(word) - 1 for word in words.terms)]).tolist()
        in_words = Counts.of_stream(pairs, [slice(0, 0), *map(slice, edges, edges[1:], strict=False)])
        matrix = words.matrix @ in_words.matrix[1:]
        return Counts(in_words.vocabulary, matrix, matrix.sum(axis=1))


@dataclass(frozen=True)
class SentenceLength(TaggedExtractor):
    def count(self, document: Document, spans: Spans) -> Counts:
        tokens = document.tagged
        edges = np.searchsorted(tokens.starts, np.array(spans, np.int32))
        words = np.diff(np.append(0, np.cumsum(word_mask(tokens["form"])))[edges]).ravel()
        sentences = np.diff(np.searchsorted(tokens.sentences, edges)).ravel()
        return as_counts({"words a sentence": words / np.maximum(sentences, 1)})


def _per_token(terms: Column, starts: Ints, tokens: Tokens, spans: Spans) -> Counts:
    """Terms that begin at these characters, as shares of all tokens."""
    bounds = np.array(spans, np.int32)
    counts = Counts.of_stream(terms, [slice(*pair) for pair in np.searchsorted(starts, bounds).tolist()])
    return Counts(counts.vocabulary, counts.matrix, np.diff(np.searchsorted(tokens.starts, bounds)).ravel())


@dataclass(frozen=True)
class FunctionWords(TaggedExtractor):
    def count(self, document: Document, spans: Spans) -> Counts:
        tokens, forms = document.tagged, document.tagged["form"]
        closed = np.array([pos in CLOSED_CLASSES for pos in tokens["pos"].strings], bool)[tokens["pos"].ids]
        closed &= word_mask(forms)
        used = Column(forms.strings, forms.ids[closed]).compacted()
        lowered = Column.of([form.lower() for form in used.strings])
        return _per_token(
            Column(lowered.strings, lowered.ids[used.ids]), tokens.starts[closed], tokens, spans
        )


@dataclass(frozen=True)
class Marks(Extractor):
    """Punctuation, including the hyphens and apostrophes inside words."""

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        starts = [match.start() for match in regex.finditer(r"\p{P}", document.text)]
        marks = Column.of([document.text[start] for start in starts])
        return _per_token(marks, np.array(starts, np.int32), document.words, spans)
