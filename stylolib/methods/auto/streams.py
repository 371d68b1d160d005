"""A text's tokens as `auto` reads them: in lower case, with names and numbers made alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import DTypeLike, NDArray

from stylolib.editions.levelling import HIDDEN, Levelling
from stylolib.editions.typists import Typing
from stylolib.features.hashed import Hashes, hash_of, hashed
from stylolib.methods.auto.forms import Forms
from stylolib.methods.auto.lexicon import WordClasses, widespread_words
from stylolib.syntax import has_grammar, parse_of
from stylolib.text.counts import Indices
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.text.tokens import Column, Ints
from stylolib.text.words import word_mask

NAME = "¤"
NUMBER = "0"
APOSTROPHE = "′"
# As in POSNoise and in text distortion, a few hundred words carry the grammar.
COMMON_WORDS = 250
MESSAGE_WORDS = 100
# With no tagger, so many known words teach names and word classes. The classes are learned from the second number.
FEWEST_WORDS_FOR_LEXICON, MOST_WORDS_FOR_LEXICON = 200_000, 800_000
CAPITALISING_NOUNS = frozenset({"de", "lb"})
CHARACTERS_AT_ONCE = 600_000

_MARK, _CAPITAL, _SEVERAL_LETTERS, _SENTENCE_GOES_ON = 1, 2, 4, 8
_PARTS = regex.compile(rf"{APOSTROPHE}|[^\s{APOSTROPHE}]+")


class Tables:
    """Tokens as printed, their levelled parts, those parts as words, and the words' letters."""

    def __init__(self, levelling: Levelling) -> None:
        self.printed, self.parts, self.words, self.letters = Forms(), Forms(), Forms(), Forms()
        self.split = partial(_levelled_parts, levelling)
        self.name, self.hidden, self.stop = self.words.numbers([NAME, HIDDEN, "."])


@dataclass
class Preparation:
    """What is read besides the words. The known texts decide it, for the questioned ones too."""

    levelling: Levelling
    typing: Typing
    messages: bool
    tags: bool
    labels: bool
    common: frozenset[str]
    widespread: frozenset[str] | None = None
    classes: WordClasses | None = None

    @classmethod
    def of(cls, known: Sequence[Document], levelling: Levelling, typing: Typing, *, use_tags: bool) -> Self:
        messages = are_messages(known)
        # A tagger errs on one side's spelling, and its errors would mark that side.
        tags = use_tags and not levelling.pervasive
        total = sum(text.word_count for text in known)
        usage, commonest = levelling.usage, levelling.usage.terms[: 20 * COMMON_WORDS]
        parts = [_parts(levelling.form(term)) for term in commonest]
        words = usage.as_terms([*parts, *[[]] * (len(usage.terms) - len(parts))])
        # The root keeps one author's heroine or subject from passing for a common word.
        spread = np.sqrt(words.counts.toarray() / words.sizes[:, None]).sum(axis=0)
        ranked = (words.terms[n] for n in np.argsort(-spread, kind="stable").tolist())
        common = [word for word in ranked if word[0].isalpha() and word != HIDDEN][:COMMON_WORDS]
        labels = tags and all(has_grammar(document.language) for document in known)
        self = cls(levelling, typing, messages, tags, labels, frozenset([*common, APOSTROPHE]))
        if tags or messages or levelling.pervasive or total < FEWEST_WORDS_FOR_LEXICON:
            return self
        self.widespread = frozenset(
            part for term in widespread_words(usage) for part in _parts(levelling.form(term))
        )
        share = min(MOST_WORDS_FOR_LEXICON / total, 1)
        streams = Stream.over((Sample(text, 0, round(share * text.characters)) for text in known), self)
        parted = [np.insert(own.words.ids, own.firsts, self.tables.stop) for own in streams]
        ids = np.concatenate([*parted, [self.tables.stop]])
        self.classes = WordClasses.of(Column(self.tables.words.strings, ids))
        return self

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.levelling)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "tables"}

    @property
    def has_stretches(self) -> bool:
        return self.messages or self.typing.is_writers

    @property
    def reads_marks(self) -> bool:
        return self.typing.is_writers or self.levelling.punctuation


def are_messages(known: Sequence[Document]) -> bool:
    """Whether most of the known text stands in texts too short to make blocks of."""
    lengths = [text.word_count for text in known]
    return 2 * sum(length for length in lengths if length < MESSAGE_WORDS) > sum(lengths)


class Stream:
    """An apostrophe is a token, so “l'homme” and “don't” make three each, which share their word's place.

    Several samples are read as one after another, with their places moved on by `shifts`. `firsts` are their first
    tokens.
    """

    def __init__(self, samples: Sample | Sequence[Sample], preparation: Preparation) -> None:
        self.samples = [samples] if isinstance(samples, Sample) else samples
        self.document, self.preparation = self.samples[0].document, preparation
        spans = np.array([(sample.start, sample.end) for sample in self.samples], np.int32)
        self.shifts = np.append(0, np.cumsum(spans[:-1, 1] - spans[1:, 0])).astype(np.int32)
        tables = preparation.tables
        pieces = map(self._tokens, self.samples, self.shifts.tolist(), strict=True)
        starts, ends, printed = map(np.concatenate, zip(*pieces, strict=True))
        forms, sources = tables.printed.expanded(printed, tables.parts, tables.split)
        self.starts, self.ends = starts.take(sources), ends.take(sources)
        self.firsts: Indices = np.searchsorted(self.starts, spans[:, 0] + self.shifts)
        kinds = tables.parts.each(_kind, np.uint8).take(forms)
        self.marks, self.capitals = kinds & _MARK > 0, kinds & _CAPITAL > 0
        folded = tables.parts.each_in(tables.words, _folded).take(forms)
        self.hidden = folded == tables.hidden

        self.tags: Hashes | None = None
        if preparation.tags and self.document.taggable and len(layer := self.document.tagged):
            # Each part of a word takes the tag at its own place in the word.
            lengths = tables.parts.each(len, np.intp).take(forms)
            before = np.cumsum(lengths) - lengths
            places = np.minimum(
                self.starts + before - before[np.searchsorted(sources, sources)], self.ends - 1
            )
            at = np.maximum(np.searchsorted(layer.starts, places, "right") - 1, 0)
            self.tags = ~hashed(layer["tag"])[at]
            names = layer["pos"].where("PROPN".__eq__)[at]
        else:
            names = self._names(kinds, folded)
        names &= self.capitals & (kinds & _SEVERAL_LETTERS > 0)
        self.words = Column(tables.words.strings, np.where(names, tables.name, folded))

    @classmethod
    def over(cls, samples: Iterable[Sample], preparation: Preparation) -> Iterator[Self]:
        """Short texts are read many at a time. Tagged texts go singly."""
        batch: list[Sample] = []
        characters = 0
        for sample in samples:
            characters += sample.end - sample.start
            is_full = preparation.tags or characters > CHARACTERS_AT_ONCE
            if batch and (is_full or sample.document.language != batch[0].document.language):
                yield cls(batch, preparation)
                batch, characters = [], sample.end - sample.start
            batch.append(sample)
        if batch:
            yield cls(batch, preparation)

    def _tokens(self, sample: Sample, shift: int) -> tuple[Ints, Ints, Ints]:
        tokens = sample.document.words
        inside = tokens.between(sample.start, sample.end)
        forms = Column(tokens["form"].strings, tokens["form"].ids[inside])
        forms = forms if sample.is_whole else forms.compacted()
        printed = self.preparation.tables.printed.numbers(forms.strings).take(forms.ids)
        return tokens.starts[inside] + shift, tokens.ends[inside] + shift, printed

    def _names(self, kinds: NDArray[np.uint8], folded: Ints) -> NDArray[np.bool_]:
        """With no tagger, where a capital marks a name: inside a sentence, or on a word that few authors have."""
        inside = np.append(False, kinds & _SENTENCE_GOES_ON > 0)
        inside[self.firsts] = False
        if (widespread := self.preparation.widespread) is None:
            return inside[:-1]
        rare = ~self.preparation.tables.words.each(widespread.__contains__).take(folded)
        return rare if self.document.language in CAPITALISING_NOUNS else rare | inside[:-1]

    def each(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray:
        """Its value for each word."""
        return self.preparation.tables.words.each(function, dtype).take(self.words.ids)

    def letters(self) -> tuple[Hashes, Ints]:
        """The words spelt out with one space after each, and the word that each character belongs to."""
        tables = self.preparation.tables
        letters, tokens = tables.words.expanded(self.words.ids, tables.letters, _spaced)
        return tables.letters.each(ord, np.uint64).take(letters), tokens

    @cached_property
    def hashes(self) -> Hashes:
        return self.each(hash_of, np.uint64)

    @cached_property
    def positions(self) -> Ints:
        return np.arange(len(self.words), dtype=np.int32)

    @cached_property
    def without_marks(self) -> Ints:
        return self.positions[~self.marks]

    @cached_property
    def common(self) -> NDArray[np.bool_]:
        return self.each(self.preparation.common.__contains__)

    @cached_property
    def classes(self) -> Hashes | None:
        classes = self.preparation.classes
        return self.each(classes.hash_of, np.uint64) if classes else None

    @cached_property
    def labels(self) -> tuple[Column, Ints]:
        """The partial parser's labels in pre-order, less those of marks, and the token at which each begins."""
        if (
            self.tags is None
            or not self.preparation.labels
            or not has_grammar(self.document.language)
            or not len(self.words)
        ):
            return Column.of([]), self.positions[:0]
        parse, layer = parse_of(self.document), self.document.tagged
        nodes = parse.nodes_in(layer.between(self.starts[0], self.ends[-1]))
        firsts = parse.starts[nodes]
        worded = word_mask(layer["form"])[firsts]
        tokens = np.searchsorted(self.starts, layer.starts[firsts[worded]], "right").astype(np.int32) - 1
        return Column(parse.labels.strings, parse.labels.ids[nodes][worded]), tokens


def _kind(form: str) -> int:
    first = form[0]
    return (
        _MARK * (not first.isalnum() and form != APOSTROPHE)
        + _CAPITAL * first.isupper()
        + _SEVERAL_LETTERS * (len(form) > 1)
        + _SENTENCE_GOES_ON * (first.isalpha() or form == ",")
    )


def _folded(form: str) -> str:
    return NUMBER if form.isdigit() else form.casefold()


def _spaced(word: str) -> str:
    return word + " "


def _levelled_parts(levelling: Levelling, token: str) -> Sequence[str]:
    form = levelling.form(token)
    return (form,) if form.isalpha() else _split(form)


def _split(form: str) -> list[str]:
    return _PARTS.findall(form.replace("'", APOSTROPHE).replace("’", APOSTROPHE))


def _parts(form: str) -> list[str]:
    return _split(form.casefold())
