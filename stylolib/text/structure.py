"""A text's divisions, speeches and lines of verse."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylolib.text.tokens import Column, Tokens
from stylolib.text.verse import verse_lines

# In the order in which they are preferred as the parts of a text.
DIVISIONS = ("scene", "act", "chapter", "poem", "section", "book")
SPEECH, LINE = "speech", "line"
# Says that a text's lines of verse are all marked, so that none is guessed.
LINED = "lined"
# The name of a piece of a line that another speaker completes.
BROKEN_OFF = "broken off"
# A stretch whose title is its regular spelling; and a text whose editor gives those wherever they differ.
REGULAR_FORM, REGULARISED = "regular form", "regularised"

Mask = NDArray[np.bool_]

LETTER = re.compile(r"[^\W\d_]")
# A quotation ends with its paragraph at the latest. A dash that opens a paragraph makes it a speech.
_QUOTED = re.compile(r'^—.+|"(?:[^"\n]|\n(?![\n"]))++"?|[「『][^」』\n]++[」』]?', re.MULTILINE)


class Span(NamedTuple):
    """A division's `name`, such as "Act 2", quotes nothing, and its `title` does. A speech's name is its speaker."""

    start: int
    end: int
    kind: str
    name: str = ""
    title: str = ""


class Structure:
    """What `spans` do not say of verse and of quoted speech is found in the text, on first use."""

    def __init__(self, text: str, spans: Iterable[Span] = ()) -> None:
        self.text = text
        self.spans = sorted(spans, key=lambda span: (span.start, -span.end))

    def _of(self, *kinds: str) -> list[Span]:
        return [span for span in self.spans if span.kind in kinds]

    @cached_property
    def lines(self) -> list[Span]:
        return self._of(LINE) if self._of(LINED) else [Span(*line, LINE) for line in verse_lines(self.text)]

    @cached_property
    def speeches(self) -> list[Span]:
        """Those of a play or an interview, and those that a narrator quotes."""
        return [*self._of(SPEECH), *(Span(*found.span(), SPEECH) for found in _QUOTED.finditer(self.text))]

    @cached_property
    def speakers(self) -> dict[str, list[Span]]:
        """In order of appearance. Several who speak together count as a speaker of their own."""
        found: dict[str, list[Span]] = {}
        for speech in self._of(SPEECH):
            if speech.name:
                found.setdefault(speech.name, []).append(speech)
        return found

    @cached_property
    def regular_forms(self) -> list[Span]:
        """Of two that overlap, the outer one."""
        found: list[Span] = []
        for span in self._of(REGULAR_FORM):
            if not found or found[-1].end <= span.start:
                found.append(span)
        return found

    def settled(self) -> list[Span]:
        """With the verse that was guessed, for an excerpt that might be too short to guess from."""
        others = [span for span in self.spans if span.kind not in (LINE, LINED)]
        return [*others, *self.lines, Span(0, len(self.text), LINED)]

    def mask(self, spans: Iterable[Span]) -> Mask:
        """Whether each character is in one of the spans."""
        inside = np.zeros(len(self.text), bool)
        for span in spans:
            inside[span.start : span.end] = True
        return inside

    @cached_property
    def kinds(self) -> list[str]:
        """Those that hold a good share of the text and part it in two or more, the best first."""
        common = (kind for kind in DIVISIONS if 4 * self.mask(self._of(kind)).sum() > len(self.text))
        return [kind for kind in common if len(self.parts(kind)) > 1]

    def parts(self, kind: str = "") -> list[Span]:
        """The whole text, cut at divisions of this kind, or of the best. Each is named as in "Act 2, scene 1"."""
        kind = kind or next(iter(self.kinds), "")
        if not (own := self._of(kind)):
            return []
        # A song does not part its scene, but a section may hold sections.
        within = np.zeros(len(self.text) + 1, bool)
        for span in own if kind != "section" else ():
            within[span.start + 1 : span.end] = True
        divisions = [
            span
            for span in self._of(*DIVISIONS)
            if not (within[span.start] or within[span.end]) and span.end - span.start < len(self.text)
        ]
        if kind != "section":
            divisions = _outside(divisions, own)
        edges = sorted({0, *(span.start for span in divisions), *(span.end for span in divisions)})
        firsts, around, upcoming = [], list[Span](), divisions[::-1]
        for start, end in pairwise([*edges, len(self.text)]):
            around = [span for span in around if span.end > start]
            while upcoming and upcoming[-1].start <= start:
                around.append(upcoming.pop())
            if LETTER.search(self.text, start, end):
                start += len(self.text[start:end]) - len(self.text[start:end].lstrip())
                firsts.append(Span(start, end, kind, _path(around), around[-1].title if around else ""))
        return _adjoining(firsts, len(self.text))


def is_regularised(spans: Iterable[Span]) -> bool:
    return any(span.kind == REGULARISED for span in spans)


def _outside(divisions: list[Span], own: list[Span]) -> list[Span]:
    """Without the lesser divisions that fill one of `own`, as a song may fill a scene."""
    filled = {(span.start, span.end): span for span in own}
    passed: set[tuple[int, int]] = set()
    kept = []
    for span in divisions:
        if span[:2] not in passed:
            kept.append(span)
        if filled.get(span[:2]) is span:
            passed.add(span[:2])
    return kept


def _path(divisions: Sequence[Span]) -> str:
    names = [span.name for span in divisions]
    return ", ".join([*names[:1], *map(str.lower, names[1:])])


def _adjoining(parts: list[Span], length: int) -> list[Span]:
    """Each reaching to the next, and with a name of its own."""
    result: list[Span] = []
    seen: Counter[str] = Counter()
    starts = [0, *(part.start for part in parts[1:]), length]
    for part, (start, end) in zip(parts, pairwise(starts), strict=False):
        name = part.name or (f"After {result[-1].name.lower()}" if result else "Opening")
        seen[name] += 1
        result.append(Span(start, end, part.kind, name + f" ({seen[name]})" * (seen[name] > 1), part.title))
    return result


def moved(spans: Iterable[Span], excerpts: Iterable[tuple[str, int, int]]) -> list[Span]:
    """The spans in the text that the excerpts make, each of which is a gap to put first, a start and an end."""
    starts, ends, shifts, length = [], [], [], 0
    for gap, start, end in excerpts:
        starts.append(start)
        ends.append(end)
        shifts.append(length + len(gap) - start)
        length += len(gap) + end - start
    result = []
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_right(starts, span.end - 1) - 1
        if first <= last and span.start < span.end:
            start, end = max(span.start, starts[first]), min(span.end, ends[last])
            result.append(Span(start + shifts[first], end + shifts[last], *span[2:]))
    return result


def as_layer(spans: Sequence[Span]) -> Tokens:
    """Spans are stored as a layer is."""
    starts, ends, kinds, names, titles = list(zip(*spans, strict=True)) or [()] * 5
    columns = {"form": Column.of(names), "kind": Column.of(kinds), "title": Column.of(titles)}
    return Tokens(np.array(starts, np.int32), np.array(ends, np.int32), columns)


def from_layer(layer: Tokens) -> list[Span]:
    columns = (layer[name].values() for name in ("kind", "form", "title"))
    return list(map(Span, layer.starts.tolist(), layer.ends.tolist(), *columns, strict=True))
