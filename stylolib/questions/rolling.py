"""Attribution along a text, and the boundaries between its hands."""

from collections import Counter
from functools import cache, partial
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from stylolib.errors import Refusal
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
from stylolib.questions.stretches import Segment, Segmentation, segment
from stylolib.reports.charts.band import OTHERS, band
from stylolib.reports.schema import Block, Cell, Link, Report, Section, Table
from stylolib.text.samples import Sample
from stylolib.wording import counted, listed

MOST_TEXTS, MOST_WINDOWS, MOST_OVERLAP = 200, 200_000, 50
MOST_TOLD, COLUMNS = 3, 180
MOST_HANDS_TOLD = 6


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
        @cache
        def fitted() -> Attributor:
            study.progress(0, "Learning from the known texts")
            known = self.method.cut(study.known)
            return self.method.estimator(seed=self.seed).fit_to_answer(known, known.authors)

        progress = study.between(0.4, 0.9)
        tracks = held_out_tracks(
            self.method, study.known, self.windows, fitted, seed=self.seed, progress=progress
        )
        if not tracks:
            raise Refusal(
                "The known texts are too short to test windows on: add more, or shorten the window."
            )
        segmenter, estimator, pitfalls = Segmenter.fit(tracks, self.windows), fitted(), Pitfalls(study)
        pitfalls.levelling = estimator.levelling()
        tempered = partial(pitfalls.tempered, closed_set=self.closed_set)
        segmentations = []
        for number, document in enumerate(study.questioned):
            study.progress(0.9 + 0.1 * number / len(study.questioned), f"Reading {document.title}")
            segmentations.append(segment(document, estimator, segmenter, tempered))
        pitfalls.add_cautions(
            (text.document, own.answer) for text in segmentations for own in (*text.segments, *text.parts)
        )
        test = held_out_test(tracks, self.windows, self.seed)
        trust = _trust(test, whole_works=can_hold_out_works(study.known))
        if pitfalls.levelling and pitfalls.levelling.pervasive:
            trust += " The editions differ, and whatever levelling missed flatters that test."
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
                blocks=[_band(segmentation, estimator.classes_.tolist()), *_tables(segmentation)],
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


def _place(passage: Sample, first: int, last: int) -> dict[str, int]:
    return {
        "document": passage.document.id,
        "start": passage.start,
        "end": passage.end,
        "from": first,
        "to": last,
    }


def _band(segmentation: Segmentation, candidates: list[str]) -> Block:
    named = sorted({hand.author for hand in (*segmentation.segments, *segmentation.parts)})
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
        list(map(_datum, segmentation.segments)),
        leanings,
        named,
        list(map(_datum, segmentation.parts)),
        segmentation.kind,
    )


def _datum(stretch: Segment) -> dict[str, Any]:
    return {
        **_place(stretch.passage, stretch.first, stretch.last),
        "author": stretch.author,
        "verdict": _verdict(stretch),
        "firm": stretch.firm,
        **({"part": stretch.name} if stretch.name else {}),
    }


def _verdict(stretch: Segment) -> str:
    return VERDICTS.get(stretch.verdict or "", "nearest candidate")


def _link(stretch: Segment, text: str) -> Link:
    return Link.to(stretch.passage).model_copy(update={"text": text})


def _tables(segmentation: Segmentation) -> list[Table]:
    title, kind, parts = segmentation.document.title, segmentation.kind, segmentation.parts
    stretches: list[dict[str, Cell]] = [
        {
            "Words": _link(hand, f"{hand.first + 1:,} to {hand.last:,}"),
            **({"Begins": _beginning(hand, parts)} if parts else {}),
            "Length": hand.words,
            "Closest author": hand.author,
            "Verdict on the stretch alone": _verdict(hand),
            "Why not attributed": hand.answer.reason.label if hand.answer.reason else None,
        }
        for hand in segmentation.segments
    ]
    scenes: list[dict[str, Cell]] = [
        {
            kind.capitalize(): _link(part, part.name),
            "Length": part.words,
            "Hand in context": ", then ".join(segmentation.hands_in(part)),
            "Closest when alone": part.author,
            "Probability": (part.answer.probabilities or {}).get(part.author),
            "Verdict": _verdict(part),
            "Why not attributed": part.answer.reason.label if part.answer.reason else None,
        }
        for part in parts
    ]
    note = (
        f"The hand in context draws on the neighbouring {kind}s too, and is no verdict. The other columns judge "
        f"the {kind} alone, as “Who wrote this?” would, and its stretch must bear an attribution out. The "
        "probability assumes that a candidate wrote it."
    )
    return [
        *([_table(f"{title}, {kind} by {kind}", scenes, note)] if parts else []),
        _table(f"The stretches of {title}", stretches),
    ]


def _table(title: str, rows: list[dict[str, Cell]], note: str = "") -> Table:
    cells, formats = [list(row.values()) for row in rows], {"Probability": ".1%"}
    return Table(title=title, columns=list(rows[0]), rows=cells, formats=formats, note=note, holds="figures")


def _beginning(hand: Segment, parts: list[Segment]) -> str:
    part = next(part for part in reversed(parts) if part.first <= hand.first)
    return f"{'with' if part.first == hand.first else 'inside'} {part.name}"


def _result(segmentation: Segmentation) -> dict[str, Any]:
    return {
        "file": segmentation.document.name,
        "boundaries": [
            {"word": hand.first, "character": hand.passage.start} for hand in segmentation.segments[1:]
        ],
        "stretches": list(map(_entry, segmentation.segments)),
        "parts": [
            {"name": part.name, **_entry(part), "probabilities": part.answer.probabilities}
            | {"hands": segmentation.hands_in(part)}
            for part in segmentation.parts
        ],
    }


def _entry(stretch: Segment) -> dict[str, Any]:
    return {
        "author": stretch.author,
        "verdict": stretch.verdict,
        "doubt": stretch.answer.doubt or None,
        "start": stretch.passage.start,
        "end": stretch.passage.end,
        "start_word": stretch.first,
        "end_word": stretch.last,
    }


def _in_words(segmentations: list[Segmentation]) -> list[str]:
    """The first item stands for the run in lists, so it speaks of every text."""
    told = segmentations if len(segmentations) <= MOST_TOLD else []
    details = [sentence for own in told for sentence in (_sentence(own), *_part_by_part(own))]
    if len(segmentations) == 1:
        return details
    mixed = [
        f"“{own.document.title}” ({listed(list(dict.fromkeys(hand.author for hand in own.segments)))})"
        for own in segmentations
        if len(own.segments) > 1
    ]
    single = [f"“{own.document.title}”" for own in segmentations if len(own.segments) == 1]
    where = f"{len(mixed):,}: {listed(mixed)}" if mixed else "none"
    rest = f" No change was found in {listed(single)}." if mixed and single else ""
    return [
        f"Of {len(segmentations):,} questioned texts, the hand seems to change in {where}.{rest}",
        *details,
    ]


def _sentence(segmentation: Segmentation) -> str:
    title, hands = segmentation.document.title, segmentation.segments
    unsure = sum(hand.words for hand in hands if not hand.firm) / max(segmentation.document.word_count, 1)
    if len(hands) == 1:
        doubt = ", but is not firmly attributed" if unsure else ""
        return (
            f"No change of hand was found in “{title}”. It is closest to {hands[0].author} throughout{doubt}."
        )
    times = "once" if len(hands) == 2 else f"{len(hands) - 1:,} times"
    sure = unsure <= 0.5 and len({hand.author for hand in hands if hand.verdict == "attributed"}) > 1
    text = f"In “{title}” the hand {'changes' if sure else 'seems to change'} {times}: {_in_order(segmentation)}."
    if unsure > 0.5:
        return (
            f"{text} But stretches that make up {unsure:.0%} of it are not firmly attributed, and a single author "
            "who is not among the candidates can look like this too."
        )
    return f"{text} Stretches that make up {unsure:.0%} of it are not firmly attributed." if unsure else text


def _in_order(segmentation: Segmentation) -> str:
    first, *later = segmentation.segments
    steps = [f"{first.author} begins"]
    for hand in later[: MOST_HANDS_TOLD - 1]:
        where = _beginning(hand, segmentation.parts) if segmentation.parts else f"at word {hand.first + 1:,}"
        steps.append(f"{hand.author} {'takes over ' * (hand is later[0])}{where}")
    if len(later) >= MOST_HANDS_TOLD:
        shares: Counter[str] = Counter()
        for hand in segmentation.segments:
            shares[hand.author] += hand.words
        totals = [f"{author} {count / shares.total():.0%}" for author, count in shares.most_common()]
        steps.append(f"and so on, which gives {listed(totals)}")
    return "; ".join(steps)


def _part_by_part(segmentation: Segmentation) -> list[str]:
    def tally(parts: list[Segment]) -> str:
        return listed(
            [f"{n:,} to {author}" for author, n in Counter(own.author for own in parts).most_common()]
        )

    if not (parts := segmentation.parts):
        return []
    text = (
        f"Taken singly, its {counted(len(parts), segmentation.kind)} are closest as follows: {tally(parts)}."
    )
    if parts[0].verdict is None:
        return [text]
    firm = [part for part in parts if part.firm]
    return [f"{text} Firmly attributed: {tally(firm)}." if firm else f"{text} None is firmly attributed."]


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
