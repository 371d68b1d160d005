"""Features of verse: its rhyme words, and how its lines end and how long they are."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.features.function_words import FUNCTION_WORDS
from stylolib.features.lexical import syllables
from stylolib.features.richness import as_counts, ratio
from stylolib.features.terms import Terms
from stylolib.text.counts import Counts, Extractor, Indices, Spans
from stylolib.text.cutting import STOPS
from stylolib.text.documents import Document, Layer
from stylolib.text.structure import BROKEN_OFF
from stylolib.text.tokens import Column

LETTERS_OF_A_RHYME = 3
# A line rhymes if its last letters are those of one of so many lines before or after it.
LETTERS_ALIKE, RHYME_REACH = 2, 3
SHORTEST_LINE, LONGEST_LINE = 5, 15
_PAUSES = frozenset(",;:—")


class Lines:
    """A text's lines of verse. The pieces of one that several speakers share are taken together."""

    def __init__(self, document: Document, terms: Terms) -> None:
        self.terms, starts = terms.stream(document)
        spans = document.structure.lines
        firsts, stops = np.searchsorted(
            starts, np.array([span[:2] for span in spans], np.int32).reshape(-1, 2)
        ).T
        is_whole = np.array([span.name != BROKEN_OFF for span in spans], bool) & (firsts < stops)
        if not is_whole.any():
            raise Refusal(
                f"{document.title} has no lines of verse, which these features count: leave it out, limit the "
                "question to verse, or choose other features."
            )
        self._pieces, self._closing = (firsts, stops), np.flatnonzero(is_whole)
        self.is_shared = np.append(False, [span.name == BROKEN_OFF for span in spans])[self._closing]
        self.last_words = Column(self.terms.strings, self.terms.ids[stops[is_whole] - 1])
        self.ends = np.array([span.end for span in spans])[is_whole]
        self._places = starts[stops[is_whole] - 1]

    def sums(self, values: NDArray) -> NDArray:
        """For each line, of a value that each distinct term has."""
        totals = np.append(0, np.cumsum(values[self.terms.ids]))
        return np.diff(np.cumsum(totals[self._pieces[1]] - totals[self._pieces[0]])[self._closing], prepend=0)

    def within(self, spans: Spans) -> Indices:
        """For each span, the first line whose last word is in it, and the line after the last."""
        return np.searchsorted(self._places, np.array(spans, np.int32))


@dataclass(frozen=True)
class RhymeWords(Extractor):
    """The last word of each line or, given `letters`, so many of its last letters."""

    terms: Terms
    letters: int = 0

    @property
    def layer(self) -> Layer:
        return self.terms.layer

    def count(self, document: Document, spans: Spans) -> Counts:
        lines = Lines(document, self.terms)
        return Counts.of_stream(
            _endings(lines.last_words, self.letters), [slice(*pair) for pair in lines.within(spans).tolist()]
        )


def _endings(words: Column, letters: int) -> Column:
    words = words.compacted()
    endings = Column.of([word[-letters:] for word in words.strings])
    return Column(endings.strings, endings.ids[words.ids])


class LineMeasures(Extractor):
    """Means over a sample's lines."""

    @property
    def layer(self) -> Layer:
        return "words"

    def count(self, document: Document, spans: Spans) -> Counts:
        lines = Lines(document, Terms(contractions="keep"))
        firsts, stops = lines.within(spans).T
        totals = {name: np.append(0.0, np.cumsum(own)) for name, own in self.measure(lines, document).items()}
        return as_counts(
            {name: ratio(own[stops] - own[firsts], stops - firsts) for name, own in totals.items()}
        )

    @abstractmethod
    def measure(self, lines: Lines, document: Document) -> dict[str, NDArray]: ...


@dataclass(frozen=True)
class LineEndings(LineMeasures):
    """The verse tests of the 19th century: run-on lines, weak endings, shared lines and rhyme."""

    def measure(self, lines: Lines, document: Document) -> dict[str, NDArray]:
        text, words = document.text, lines.last_words
        marks = Column.of([text[max(end - 4, 0) : end].rstrip('")]')[-1:] for end in lines.ends.tolist()])
        stopped, paused = marks.where(STOPS.__contains__), marks.where(_PAUSES.__contains__)
        lengths = np.array([syllables(word, document.language) for word in words.strings])[words.ids]
        endings, rhymes = _endings(words, LETTERS_ALIKE).ids, np.zeros(len(words), bool)
        for apart in range(1, RHYME_REACH + 1):
            alike = (endings[apart:] == endings[:-apart]) & (words.ids[apart:] != words.ids[:-apart])
            rhymes[apart:] |= alike
            rhymes[:-apart] |= alike
        return {
            "lines that end a sentence": stopped,
            "lines that end in a pause": paused,
            "lines that run on": ~stopped & ~paused,
            "lines that end in a function word": words.where(
                FUNCTION_WORDS.get(document.language, ()).__contains__
            ),
            "lines that end in a monosyllable": lengths == 1,
            "lines that end in three syllables or more": lengths >= 3,
            "lines that end like a neighbour": rhymes,
            "lines that speakers share": lines.is_shared,
        }


@dataclass(frozen=True)
class LineLengths(LineMeasures):
    def measure(self, lines: Lines, document: Document) -> dict[str, NDArray]:
        words = lines.terms.strings
        lengths = lines.sums(np.array([syllables(word, document.language) for word in words]))
        bounded = np.clip(lengths, SHORTEST_LINE, LONGEST_LINE)
        return {
            "words a line": lines.sums(np.ones(len(words))),
            "syllables a line": lengths,
            **{f"{n}-syllable lines": bounded == n for n in range(SHORTEST_LINE, LONGEST_LINE + 1)},
        }
