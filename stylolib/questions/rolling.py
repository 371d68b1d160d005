"""Attribution along a text, and the boundaries between its hands."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from stylolib.errors import Refusal
from stylolib.methods.answers import Answer, Doubt
from stylolib.methods.base import Attributor
from stylolib.methods.segmentation import (
    Segmenter,
    Windows,
    can_hold_out_works,
    held_out_test,
    held_out_tracks,
)
from stylolib.questions.answers import VERDICTS, ClosedSet
from stylolib.questions.base import MethodExperiment, Study
from stylolib.questions.pitfalls import Pitfalls
from stylolib.reports.charts.band import OTHERS, band
from stylolib.reports.schema import Block, Cell, Link, Report, Section, Table
from stylolib.text.counts import Floats
from stylolib.text.cutting import cut_blocks
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples
from stylolib.wording import listed

MOST_TEXTS, MOST_WINDOWS, MOST_OVERLAP = 200, 200_000, 50
MOST_TOLD, COLUMNS = 3, 180
OTHER_WHEN_WHOLE = Doubt(
    "points elsewhere as a whole",
    "Its passages point to one candidate, but taken whole it points to another.",
)


@dataclass(frozen=True)
class Segment:
    """A stretch by one author. `first` and `last` count the words before its start and its end."""

    passage: Sample
    first: int
    last: int
    author: str
    answer: Answer

    @property
    def verdict(self) -> str | None:
        return self.answer.verdict

    @property
    def firm(self) -> bool:
        return self.verdict in (None, "attributed")

    def datum(self) -> dict[str, Any]:
        verdict = VERDICTS.get(self.verdict or "", "nearest candidate")
        return {
            **_place(self.passage, self.first, self.last),
            "author": self.author,
            "verdict": verdict,
            "firm": self.firm,
        }


@dataclass(frozen=True)
class Segmentation:
    """`edges` count the words before each window's own part of the text, which is its middle."""

    document: Document
    edges: list[int]
    chances: Floats
    segments: list[Segment]


class Rolling(ClosedSet, MethodExperiment):
    """Attributes each questioned text passage by passage, and finds where one author takes over from another."""

    name: ClassVar[str] = "rolling"
    question: ClassVar[str] = "Where does the hand change?"

    window: int = Field(
        250,
        ge=50,
        le=100_000,
        title="Window",
        description="Words judged at a time. Methods other than Auto do better with 1,000 or more.",
    )
    step: int = Field(
        0,
        ge=0,
        le=100_000,
        title="Step",
        description="Words from one window to the next; 0 takes a fifth of one.",
    )

    @model_validator(mode="after")
    def _step_fits(self) -> Self:
        if self.step and not self.window / MOST_OVERLAP <= self.step <= self.window:
            raise ValueError(f"the step should lie between 1/{MOST_OVERLAP} of the window and all of it")
        return self

    @property
    def windows(self) -> Windows:
        return Windows(self.window, self.step or self.window // 5)

    def check(self, study: Study) -> None:
        study.require_authors()
        study.require_questioned()
        words = sum(text.word_count for text in study.questioned)
        if len(study.questioned) > MOST_TEXTS or words // self.windows.step > MOST_WINDOWS:
            raise Refusal(
                f"This takes {MOST_TEXTS} questioned texts and {MOST_WINDOWS:,} windows at a time: choose fewer "
                "texts or a longer step."
            )

    def report(self, study: Study) -> Report:
        tracks = held_out_tracks(
            self.method, study.known, self.windows, seed=self.seed, progress=study.between(0, 0.5)
        )
        if not tracks:
            raise Refusal(
                "The known texts are too short to test windows on: add more, or shorten the window."
            )
        segmenter = Segmenter.fit(tracks, self.windows)
        study.progress(0.5, "Learning from the known texts")
        known, pitfalls = self.method.cut(study.known), Pitfalls(study)
        estimator = self.method.estimator(seed=self.seed).fit(known, known.authors)
        pitfalls.levelling = estimator.levelling()
        tempered = partial(pitfalls.tempered, closed_set=self.closed_set)
        segmentations = []
        for number, document in enumerate(study.questioned):
            study.progress(0.6 + 0.4 * number / len(study.questioned), f"Reading {document.title}")
            segmentations.append(_read(document, estimator, segmenter, tempered))
        pitfalls.add_cautions((text.document, own.answer) for text in segmentations for own in text.segments)
        test = held_out_test(tracks, self.windows, self.seed)
        trust = _trust(test, whole_works=can_hold_out_works(study.known))
        doubts = [doubt.text for text in study.questioned if (doubt := pitfalls.doubt(text))][:MOST_TOLD]
        if self.closed_set:
            doubts += self.assumption([])
        elif not segmentations[0].segments[0].verdict:
            doubts.append(
                f"{self.method.title} always names a candidate, even if none of them is the author."
            )
        sections = [
            Section(
                title=segmentation.document.title,
                blocks=[_band(segmentation, estimator.classes_.tolist()), _table(segmentation)],
                folded=number >= MOST_TOLD and len(segmentation.segments) == 1,
            )
            for number, segmentation in enumerate(segmentations)
        ]
        return Report(
            answer=[*_in_words(segmentations), " ".join([*doubts, trust])],
            sections=[*sections, *pitfalls.sections()],
            data={
                "method": self.method.name,
                "results": list(map(_result, segmentations)),
                "validation": test,
                "cautions": pitfalls.cautions,
            },
            holds="figures",
        )


def _read(
    document: Document,
    estimator: Attributor,
    segmenter: Segmenter,
    tempered: Callable[[Document, Answer], Answer],
) -> Segmentation:
    whole, windows = Sample.whole(document), segmenter.windows
    scores = estimator.decision_function(Samples(windows.along(whole)))
    middles = (windows.size - windows.step) // 2 + windows.step * np.arange(1, len(scores))
    edges = [0, *middles.tolist(), document.word_count]
    path = segmenter.authors(scores)
    changes = np.flatnonzero(np.diff(path)) + 1
    cuts = _at_sentences(whole, [edges[change] for change in changes], windows.step / 2)
    hands = []
    for row, (first, last) in zip([0, *changes], pairwise([0, *cuts, document.word_count]), strict=True):
        passage, author = whole.words(first, last), str(estimator.classes_[path[row]])
        (answer,) = estimator.answers(Samples([passage]))
        answer = tempered(document, answer)
        if answer.verdict == "attributed" and answer.author != author:
            answer = replace(answer, choice_doubt=OTHER_WHEN_WHOLE)
        hands.append(Segment(passage, first, last, author, answer))
    return Segmentation(document, edges, np.exp(segmenter.log_chances(scores)), hands)


def _at_sentences(whole: Sample, cuts: list[int], reach: float) -> list[int]:
    """Each cut, in words, moved to the nearest start of a sentence within reach."""
    if not cuts:
        return []
    sentences = [sentence.start for sentence in cut_blocks([whole.document], 1, "words")]
    starts = np.searchsorted(whole.word_starts, sentences)
    nearest = [int(starts[np.abs(starts - cut).argmin()]) for cut in cuts]
    return [start if abs(start - cut) < reach else cut for start, cut in zip(nearest, cuts, strict=True)]


def _place(passage: Sample, first: int, last: int) -> dict[str, int]:
    return {
        "document": passage.document.id,
        "start": passage.start,
        "end": passage.end,
        "from": first,
        "to": last,
    }


def _band(segmentation: Segmentation, candidates: list[str]) -> Block:
    named = sorted({hand.author for hand in segmentation.segments})
    rivals = [
        candidates[n] for n in np.argsort(-segmentation.chances.sum(axis=0)) if candidates[n] not in named
    ]
    # A lone hand is shown against its nearest rivals; all other candidates are pooled.
    named += rivals[: max(3 - len(named), 0)]
    columns, whole, leanings = (
        [candidates.index(name) for name in named],
        Sample.whole(segmentation.document),
        [],
    )
    for rows in np.array_split(np.arange(len(segmentation.chances)), min(len(segmentation.chances), COLUMNS)):
        first, last = segmentation.edges[rows[0]], segmentation.edges[rows[-1] + 1]
        place = _place(whole.words(first, last), first, last)
        levels = [0, *segmentation.chances[rows][:, columns].mean(axis=0).cumsum().round(3).tolist(), 1]
        leanings += [
            {**place, "author": name, "low": low, "high": high, "share": round(high - low, 3)}
            for name, (low, high) in zip([*named, OTHERS], pairwise(levels), strict=True)
            if high > low
        ]
    return band(
        f"The hands in {segmentation.document.title}",
        [hand.datum() for hand in segmentation.segments],
        leanings,
        named,
    )


def _table(segmentation: Segmentation) -> Table:
    rows: list[list[Cell]] = [
        [
            Link.to(hand.passage).model_copy(update={"text": f"{hand.first + 1:,} to {hand.last:,}"}),
            hand.last - hand.first,
            hand.author,
            hand.datum()["verdict"],
            hand.answer.reason.label if hand.answer.reason else None,
        ]
        for hand in segmentation.segments
    ]
    columns = ["Words", "Length", "Closest author", "Verdict on the stretch alone", "Why not attributed"]
    return Table(
        title=f"The stretches of {segmentation.document.title}", columns=columns, rows=rows, holds="figures"
    )


def _result(segmentation: Segmentation) -> dict[str, Any]:
    return {
        "file": segmentation.document.name,
        "boundaries": [
            {"word": hand.first, "character": hand.passage.start} for hand in segmentation.segments[1:]
        ],
        "stretches": [
            {
                "author": hand.author,
                "verdict": hand.verdict,
                "doubt": hand.answer.doubt or None,
                "start": hand.passage.start,
                "end": hand.passage.end,
                "start_word": hand.first,
                "end_word": hand.last,
            }
            for hand in segmentation.segments
        ],
    }


def _in_words(segmentations: list[Segmentation]) -> list[str]:
    if len(segmentations) <= MOST_TOLD:
        return list(map(_sentence, segmentations))
    mixed = [segmentation.document.title for segmentation in segmentations if len(segmentation.segments) > 1]
    where = f"{len(mixed):,}: {listed(mixed)}" if mixed else "none"
    return [f"Of {len(segmentations):,} questioned texts, the hand seems to change in {where}."]


def _sentence(segmentation: Segmentation) -> str:
    title, hands, words = (
        segmentation.document.title,
        segmentation.segments,
        max(segmentation.document.word_count, 1),
    )
    shares: Counter[str] = Counter()
    for hand in hands:
        shares[hand.author] += hand.last - hand.first
    unsure = sum(hand.last - hand.first for hand in hands if not hand.firm) / words
    if len(hands) == 1:
        doubt = ", but is not firmly attributed" if unsure else ""
        return (
            f"No change of hand was found in “{title}”. It is closest to {hands[0].author} throughout{doubt}."
        )
    parts = listed([f"{author} ({count / words:.0%})" for author, count in shares.most_common()])
    times = "once" if len(hands) == 2 else f"{len(hands) - 1:,} times"
    if unsure > 0.5:
        return (
            f"In “{title}” the hand seems to change {times}, between {parts}. But {unsure:.0%} of it is not firmly "
            "attributed, and a single author who is not among the candidates can look like this too."
        )
    doubt = f" Stretches that make up {unsure:.0%} of it are not firmly attributed." if unsure else ""
    sure = len({hand.author for hand in hands if hand.verdict == "attributed"}) > 1
    return (
        f"In “{title}” the hand {'changes' if sure else 'seems to change'} {times}, between {parts}.{doubt}"
    )


def _trust(test: dict[str, float], *, whole_works: bool) -> str:
    source = "known works held out" if whole_works else "held-out halves of the known texts"
    text = (
        f"In {test['words']:,} words of {source}, it gave {test['share_right']:.0%} to the right author and drew "
        f"{test['false_boundaries']:,} false {'boundary' if test['false_boundaries'] == 1 else 'boundaries'}."
    )
    if test["insertions"]:
        text += (
            f" It noticed {test['insertions_found']} of {test['insertions']} insertions of about "
            f"{test['insertion_words']:,} words by another candidate."
        )
    if not whole_works:
        text += " Halves share names and topic, so this test flatters: add a second work for each author."
    return text
