"""The views of a text: overlapping runs of its words, letters, tags, labels and marks.

Some of them are also lines of evidence. Each line leaves out what the others read, so they fail for different reasons.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stylolib.features.hashed import Hashes, Runs, hash_of, hashed
from stylolib.methods.auto.streams import Stream
from stylolib.text.tokens import Ints

LETTERS_IN_RUN = 5
LABELS_IN_RUN = (2, 3)
ENDING = 2


def words(stream: Stream) -> list[Runs]:
    kept = stream.positions[~stream.marks & ~stream.hidden]
    return [Runs.of([stream.hashes[kept]], kept)]


def letter_runs(stream: Stream) -> list[Runs]:
    """Line breaks and spacing do not count."""
    letters, tokens = stream.letters()
    return _visible(stream, [Runs.of([letters] * LETTERS_IN_RUN, tokens)])


def neighbours(stream: Stream) -> list[Runs]:
    """Each word with the next word's tag and each tag with the next word or, with no tagger, pairs of words."""
    own, tags = stream.hashes, stream.tags
    pairs = [[own, own]] if tags is None else [[own, tags], [tags, own]]
    if tags is None and stream.preparation.tags:
        return []
    return _visible(stream, [Runs.of(pair, stream.positions) for pair in pairs])


def grammar(stream: Stream) -> list[Runs]:
    """Runs of words in which all but the common ones are masked, by their tag or else by their last letters."""
    masks = stream.tags
    if masks is None or not stream.preparation.tags:
        masks = stream.each(_hash_of_ending, np.uint64)
    kept = stream.without_marks
    return _visible(stream, _runs(np.where(stream.common, stream.hashes, masks)[kept], kept, (1, 2, 3)))


def labels(stream: Stream) -> list[Runs]:
    names, tokens = stream.labels
    return _runs(hashed(names), tokens, LABELS_IN_RUN)


def classes(stream: Stream) -> list[Runs]:
    """Runs of the word classes that the known texts taught. They stand in for the parser's labels."""
    if stream.classes is None:
        return []
    return _visible(stream, _runs(stream.classes[stream.without_marks], stream.without_marks, LABELS_IN_RUN))


def classes_and_marks(stream: Stream) -> list[Runs]:
    if stream.classes is None:
        return []
    items = np.where(stream.marks, stream.hashes, stream.classes)
    return _visible(stream, _runs(items, stream.positions, LABELS_IN_RUN))


def marks(stream: Stream) -> list[Runs]:
    """Each mark with the common words and the capitals around it."""
    items = np.where(stream.marks | stream.common, stream.hashes, stream.capitals)
    return [runs[runs.touching(stream.marks)] for runs in _runs(items, stream.positions, (1, 2, 3))]


def rhythm(stream: Stream) -> list[Runs]:
    """Marks in their order, and roughly how many words lie between them."""
    at = stream.positions[stream.marks]
    since_start = at + 1 - stream.firsts[np.searchsorted(stream.firsts, at, "right") - 1]
    gaps = np.minimum(np.log2(np.minimum(np.diff(at, prepend=-1), since_start)).astype(np.uint64), 5)
    return _runs(stream.hashes[at], at, (2, 3)) + _runs(stream.hashes[at] * np.uint64(7) + gaps, at, (1, 2))


class View(NamedTuple):
    """`weight` is its part in the score, and `weight_without_marks` its part in the score from words alone.

    `rows` bounds the size of its regression. `line` is the line of evidence that it belongs to, if any.
    """

    runs: Callable[[Stream], list[Runs]]
    weight: float
    weight_without_marks: float
    rows: int
    line: str = ""


# The weights are near those of a logistic regression on novels, plays, news, essays, mail and speeches together.
VIEWS = (
    View(words, 0.22, 0.6, 1500, "vocabulary"),
    View(letter_runs, 0.42, 0, 1500),
    View(neighbours, 0.19, 0, 1500),
    View(grammar, 0.02, 0.22, 500, "grammar"),
    View(labels, 0.06, 0.18, 700, "syntax"),
    View(marks, 0.08, 0, 700, "punctuation"),
    View(rhythm, 0.03, 0, 500, "punctuation"),
    View(classes_and_marks, 0.06, 0, 1500),
    View(classes, 0.02, 0.18, 500),
)
WORDS_VIEW = 0
LINES = ("vocabulary", "grammar", "syntax", "punctuation", "typing")


def _hash_of_ending(word: str) -> int:
    return hash_of(f"*{word[-ENDING:]}")


def _runs(items: Hashes, tokens: Ints, lengths: tuple[int, ...]) -> list[Runs]:
    return [Runs.of([items + np.uint64(length)] * length, tokens) for length in lengths]


def _visible(stream: Stream, kinds: list[Runs]) -> list[Runs]:
    return [runs[~runs.touching(stream.hidden)] for runs in kinds] if stream.hidden.any() else kinds
