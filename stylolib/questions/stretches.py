"""A questioned text read for `rolling`: its stretches by one hand, and its scenes or chapters one by one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from stylolib.methods.answers import Answer, Doubt
from stylolib.methods.base import Attributor
from stylolib.methods.segmentation import Segmenter, parts_of
from stylolib.text.counts import Floats
from stylolib.text.cutting import cut_blocks
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples

OTHER_WHEN_WHOLE = Doubt(
    "points elsewhere as a whole",
    "Its passages point to one candidate, but taken whole it points to another.",
)
MIXED = Doubt("the hand changes inside it", "The hand seems to change inside it, so no one name fits it.")
NOT_BORNE_OUT = Doubt(
    "not borne out by its stretch",
    "Alone it points to one candidate, but the longer stretch that it lies in does not clearly do so.",
)
# A boundary may miss by a window or so. A second hand in more of a scene than this is no such miss.
SECOND_HAND = 0.2


@dataclass(frozen=True)
class Segment:
    """A stretch by one author, or a part with a `name`. `first` and `last` count the words before its ends."""

    passage: Sample
    first: int
    last: int
    author: str
    answer: Answer
    name: str = ""

    @property
    def words(self) -> int:
        return self.last - self.first

    @property
    def verdict(self) -> str | None:
        return self.answer.verdict

    @property
    def firm(self) -> bool:
        return self.verdict in (None, "attributed")


@dataclass(frozen=True)
class Segmentation:
    """`edges` count the words before each window's own part of the text. `kind` says what the `parts` are."""

    document: Document
    edges: list[int]
    chances: Floats
    segments: list[Segment]
    parts: list[Segment]
    kind: str

    def hands_in(self, part: Segment) -> list[str]:
        return _hands_between(self.segments, part.first, part.last)


def segment(
    document: Document,
    estimator: Attributor,
    segmenter: Segmenter,
    tempered: Callable[[Document, Answer], Answer],
) -> Segmentation:
    def judged(first: int, last: int) -> Segment:
        passage = whole.words(first, last)
        (answer,) = estimator.answers(Samples([passage]))
        return Segment(passage, first, last, answer.author, tempered(document, answer))

    whole, windows = Sample.whole(document), segmenter.windows
    scores = estimator.decision_function(Samples(windows.along(whole)))
    edges = [*map(windows.edge, range(len(scores))), document.word_count]
    divisions = windows.divisions(whole, len(scores))
    path = segmenter.authors(scores, divisions)
    changes = (np.flatnonzero(np.diff(path)) + 1).tolist()
    sentences = _at_sentences(whole, [edges[change] for change in changes], windows.step / 2)
    cuts = list(map(divisions.get, changes, sentences, strict=True))
    hands = []
    for row, span in zip([0, *changes], pairwise([0, *cuts, document.word_count]), strict=True):
        hand, author = judged(*span), str(estimator.classes_[path[row]])
        hands.append(
            replace(_doubted(hand, OTHER_WHEN_WHOLE) if hand.author != author else hand, author=author)
        )

    spans, parts = parts_of(document), []
    firsts = np.searchsorted(whole.word_starts, [span.start for span in spans]).tolist()
    for own, (first, last) in zip(spans, pairwise([*firsts, document.word_count]), strict=True):
        if first < last:
            parts.append(_in_context(replace(judged(first, last), name=own.name), hands))
    kind = spans[0].kind if spans else ""
    return Segmentation(document, edges, np.exp(segmenter.log_chances(scores)), hands, parts, kind)


def _in_context(part: Segment, hands: list[Segment]) -> Segment:
    """Of many scenes, one may pass by chance. So the stretch that it lies in must make the same choice."""
    if _hands_between(hands, part.first, part.last)[1:]:
        return _doubted(part, MIXED)
    around = max(hands, key=lambda hand: min(hand.last, part.last) - max(hand.first, part.first))
    return (
        _doubted(part, NOT_BORNE_OUT) if around.author != part.author or around.answer.choice_doubt else part
    )


def _doubted(stretch: Segment, doubt: Doubt) -> Segment:
    if stretch.verdict != "attributed":
        return stretch
    return replace(stretch, answer=replace(stretch.answer, choice_doubt=doubt))


def _hands_between(hands: list[Segment], first: int, last: int) -> list[str]:
    """In order, those who have a good share of these words."""
    words: Counter[str] = Counter()
    for hand in hands:
        if (shared := min(hand.last, last) - max(hand.first, first)) > 0:
            words[hand.author] += shared
    least = min(SECOND_HAND * (last - first), max(words.values()))
    return [author for author, count in words.items() if count >= least]


def _at_sentences(whole: Sample, cuts: list[int], reach: float) -> list[int]:
    """Each cut, in words, moved to the nearest start of a sentence within reach."""
    if not cuts:
        return []
    sentences = [sentence.start for sentence in cut_blocks([whole.document], 1, "words")]
    starts = np.searchsorted(whole.word_starts, sentences)
    nearest = [int(starts[np.abs(starts - cut).argmin()]) for cut in cuts]
    return [start if abs(start - cut) < reach else cut for start, cut in zip(nearest, cuts, strict=True)]
