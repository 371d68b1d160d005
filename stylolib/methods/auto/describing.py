"""A hashed term put into words, with one place where it stands."""

from functools import cache
from typing import NamedTuple

import numpy as np

from stylolib.features.hashed import Runs
from stylolib.methods.auto import views
from stylolib.methods.auto.short_views import CLOSING, OPENING, Items, ShortView, Units, words
from stylolib.methods.auto.streams import APOSTROPHE, NAME, NUMBER, Preparation, Stream
from stylolib.reports.schema import Link
from stylolib.syntax import grammar_for
from stylolib.text.samples import Sample

CONTEXT_TOKENS = 4
MASKS = {NAME: "[name]", NUMBER: "[number]"}
UNSEEN = str.maketrans({OPENING: "[start]", CLOSING: "[end]", "\n": "↵", "\t": "⇥"})
CLASSES = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PRON": "pronoun",
    "PROPN": "name",
    "SCONJ": "conjunction",
    "VERB": "verb",
}


class Example(NamedTuple):
    """`term` leads to every occurrence where a search can find them. `place` is the stretch that it covers."""

    term: Link
    context: Link
    tokens: int
    place: tuple[int, int, int, int]

    def overlaps(self, other: Example) -> bool:
        return self.place[:2] == other.place[:2] and max(self.place[2], other.place[2]) <= min(
            self.place[3], other.place[3]
        )


class Examples:
    """Many terms stand in the same few passages, each of which is read once."""

    def __init__(self, preparation: Preparation) -> None:
        self._stream = cache(lambda block: Stream(block, preparation))
        self._items = cache(lambda stretch: Items([stretch], preparation))
        self._runs = cache(lambda view, block: view.runs(self._stream(block)))
        self._units = cache(lambda view, stretch: view.units(self._items(stretch)))

    def in_block(self, view: views.View, term: int, block: Sample) -> Example | None:
        return _in_block(view, term, block, self._stream(block), self._runs(view, block))

    def in_stretch(self, view: ShortView, term: int, stretch: Sample) -> Example:
        return _in_stretch(view, term, stretch, self._items(stretch), self._units(view, stretch))


def _in_block(
    view: views.View, term: int, block: Sample, stream: Stream, kinds: list[Runs]
) -> Example | None:
    document = block.document
    for kind, runs in enumerate(kinds):
        for at in np.flatnonzero(runs.hashes == term)[:1].tolist():
            first, last = int(runs.firsts[at]), int(runs.lasts[at])
            start, end = int(stream.starts[first]), int(stream.ends[last])
            if view.runs is views.labels:
                labels = stream.labels[0].values(at, at + views.LABELS_IN_RUN[kind])
                text = grammar_for(document.language).describe_run(labels)
            else:
                text = " ".join(filter(None, (_token(view, stream, n) for n in range(first, last + 1))))
            link = Link(text=text, document=document.id, start=start, end=end)
            if view.runs is views.words and text not in MASKS.values():
                # A search finds whole words as printed, and a term may be part of one, or its levelled spelling.
                word = document.text[start:end].lower()
                link = Link(
                    text=text if text == word.casefold() else f"{text} (as in {word})",
                    document=document.id,
                    search=word,
                )
            before, after = max(first - CONTEXT_TOKENS, 0), min(last + CONTEXT_TOKENS, len(stream.starts) - 1)
            around = document.text[stream.starts[before] : start], document.text[end : stream.ends[after]]
            context = Link(
                text=" ".join(_marked(around, document.text[start:end]).split()),
                document=document.id,
                start=start,
                end=end,
            )
            return Example(link, context, last - first + 1, (document.id, block.start, first, last))
    return None


def _in_stretch(view: ShortView, term: int, stretch: Sample, items: Items, units: Units) -> Example:
    text, first, last = units.find(term)
    text = text.translate(UNSEEN) if units.spelt else text.replace(" ", "␣").translate(UNSEEN)
    values = [item.strip(OPENING + CLOSING) for item in items.column.values()]
    around = (
        "".join(values[max(first - 2 * CONTEXT_TOKENS, 0) : first]),
        "".join(values[last + 1 :][: 2 * CONTEXT_TOKENS]),
    )
    context = Link.to(stretch).model_copy(
        update={"text": _marked(around, "".join(values[first : last + 1])).translate(UNSEEN)}
    )
    link = context.model_copy(update={"text": text})
    if view.units is words and text == NUMBER:
        link.text = MASKS[NUMBER]
    return Example(link, context, 1 + (last - first) // 2, (context.document, stretch.start, first, last))


def _marked(around: tuple[str, str], text: str) -> str:
    return f"{around[0]}«{text}»{around[1]}"


def _token(view: views.View, stream: Stream, at: int) -> str:
    (form,) = stream.words.values(at, at + 1)
    if view.runs is views.grammar and stream.marks[at]:
        return ""
    if view.runs is views.words or stream.common[at] or stream.marks[at]:
        return MASKS.get(form, form.replace(APOSTROPHE, "'"))
    if view.runs is views.marks:
        return "[Word]" if stream.capitals[at] else "[word]"
    if stream.tags is None:
        return MASKS.get(form, f"[…{form[-views.ENDING :]}]")
    layer = stream.document.tagged
    own = max(int(np.searchsorted(layer.starts, stream.starts[at], "right")) - 1, 0)
    (kind,), (tag,) = layer["pos"].values(own, own + 1), layer["tag"].values(own, own + 1)
    return f"[{CLASSES.get(kind, 'word')}, {tag}]"
