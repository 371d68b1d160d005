"""What was left out of a version, kept so that it can be put back without reading the file again.

A later reader may make other characters of the same bytes, so offsets into its output would go stale.
A version therefore holds the cut characters themselves, as seams: at `at` in the content, `gap` characters
of white space stand for `parts`, each a reason and a text. A part without a reason is white space.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from stylolib.reading.reading import Cut, Excerpt, Reading, disjoint, kept_stretches
from stylolib.text.tokens import Tokens
from stylolib.text.words import tokenise, word_mask

Seams = Sequence[Mapping[str, Any]]

BY_HAND = "Cut by hand"


class Omission(NamedTuple):
    """`number` is its place among the version's cuts, and `at` where it stood in the content."""

    number: int
    at: int
    reason: str
    text: str


class Kind(NamedTuple):
    reason: str
    words: int
    omissions: list[Omission]


def seams_of(reading: Reading) -> list[dict[str, Any]]:
    if not reading.cuts:
        return []
    source, cuts = reading.source, list(reversed(disjoint(reading.cuts)))
    seams, at, position = [], 0, 0
    for gap, start, end in [*kept_stretches(source, reading.cuts), Excerpt("", len(source), len(source))]:
        parts = []
        while cuts and cuts[-1].end <= start:
            cut = cuts.pop()
            parts += [["", source[position : cut.start]], [cut.reason, source[cut.start : cut.end]]]
            position = cut.end
        if parts := [part for part in [*parts, ["", source[position:start]]] if part[1]]:
            seams.append({"at": at, "gap": len(gap), "parts": parts})
        at, position = at + len(gap) + end - start, end
    return seams


def reading_of(content: str, seams: Seams, uncut: Tokens | None = None) -> Reading:
    pieces, cuts, position, length = [], [], 0, 0
    for seam in seams:
        for reason, text in [["", content[position : seam["at"]]], *seam["parts"]]:
            if reason:
                cuts.append(Cut(length, length + len(text), reason))
            pieces.append(text)
            length += len(text)
        position = seam["at"] + seam["gap"]
    return Reading("".join(pieces) + content[position:], tuple(cuts), source_tokens=uncut)


def with_cut(reading: Reading, seams: Seams, start: int, end: int) -> Reading:
    """Also without these characters of the content. Cuts inside them stay cuts of their own."""
    first, stop = _in_source(seams, start), _in_source(seams, end - 1) + 1
    added = []
    for cut in [*(cut for cut in reading.cuts if first <= cut.start < stop), Cut(stop, stop, "")]:
        if reading.source[first : cut.start].strip():
            added.append(Cut(first, cut.start, BY_HAND))
        first = cut.end
    return replace(reading, cuts=tuple(sorted([*reading.cuts, *added])))


def _in_source(seams: Seams, position: int) -> int:
    earlier = (seam for seam in seams if seam["at"] + seam["gap"] <= position)
    return position + sum(sum(len(text) for _, text in seam["parts"]) - seam["gap"] for seam in earlier)


def omissions(seams: Seams) -> Iterator[Omission]:
    cuts = ((seam["at"], reason, text) for seam in seams for reason, text in seam["parts"] if reason)
    return (Omission(number, *cut) for number, cut in enumerate(cuts))


def by_reason(seams: Seams) -> list[Kind]:
    groups: dict[str, list[Omission]] = {}
    for omission in omissions(seams):
        groups.setdefault(omission.reason, []).append(omission)
    return [
        Kind(reason, int(word_mask(tokenise("\n".join(cut.text for cut in group))["form"]).sum()), group)
        for reason, group in groups.items()
    ]
