"""What was read from a file, and which parts of it are left out of the analysis."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from stylolib.text.structure import Span
    from stylolib.text.tokens import Tokens

HEADING, SPEAKER, STAGE_DIRECTION = "Heading", "Speaker", "Stage direction"
CLOSING_MARKS = frozenset(",.;:!?…)]")


@dataclass(frozen=True, order=True)
class Cut:
    """The characters of a source from `start` up to `end`."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Reading:
    """`dataclasses.replace(reading, cuts=...)` gives the text and tokens under other cuts.

    `notices` are sentences for the user, chiefly on what the file holds and `source` does not.
    `as_typed` is the uncut text with its own spacing and marks. It is empty for the formats of publishers and scanners.
    `marked` is the source's structure, where its markup or an earlier version gives it.
    """

    source: str
    cuts: tuple[Cut, ...] = ()
    header: Mapping[str, str] = field(default_factory=dict)
    source_tokens: Tokens | None = None
    notices: tuple[str, ...] = ()
    is_running_text: bool = True
    as_typed: str = field(default="", compare=False, repr=False)
    is_message: bool = False
    marked: tuple[Span, ...] | None = field(default=None, repr=False)

    @cached_property
    def outline(self) -> tuple[Span, ...]:
        """The structure of the source. Without markup, the headings and speakers among the cuts give it."""
        from stylolib.reading.outline import outline

        return tuple(outline(self.source, disjoint(self.cuts))) if self.marked is None else self.marked

    @cached_property
    def spans(self) -> list[Span]:
        """The structure of `text`."""
        from stylolib.text.structure import moved

        return moved(self.outline, kept_stretches(self.source, self.cuts)) if self.outline else []

    @cached_property
    def text(self) -> str:
        return apply_cuts(self.source, self.cuts)

    @cached_property
    def tokens(self) -> Tokens | None:
        """The file's own tokens, if it has any, with offsets into `text`."""
        if self.source_tokens is None or not self.cuts:
            return self.source_tokens
        from stylolib.reading.layers import tokens_within

        return tokens_within(self.source_tokens, list(kept_stretches(self.source, self.cuts)))


def not_read(parts: Iterable[str]) -> tuple[str, ...]:
    """The notice for these kinds of part, if there are any."""
    listed = "; ".join(sorted(set(parts)))
    return (f"Not read: {listed}.",) if listed else ()


class Excerpt(NamedTuple):
    """A range of the source that is kept, and the white space that goes before it."""

    gap: str
    start: int
    end: int


def apply_cuts(source: str, cuts: Iterable[Cut]) -> str:
    """The source without the cuts, which may overlap and come in any order."""
    return "".join(gap + source[start:end] for gap, start, end in kept_stretches(source, cuts))


def kept_stretches(source: str, cuts: Iterable[Cut]) -> Iterator[Excerpt]:
    position, last_end = 0, 0
    for cut in [*sorted(cuts), Cut(len(source), len(source), "")]:
        piece = source[position : cut.start]
        if visible := len(piece.strip()):
            end = position + len(piece.rstrip())
            start = end - visible
            yield Excerpt(_gap(source[last_end:start], source[start]) if last_end else "", start, end)
            last_end = end
        position = max(position, cut.end)


def _gap(removed: str, following: str) -> str:
    """The strongest break that stood in the removed characters, so that no two words run together."""
    for gap in ("\n\n", "\n"):
        if gap in removed:
            return gap
    if following in CLOSING_MARKS:
        return ""
    return " " if removed[:1].isspace() or removed[-1:].isspace() else ""


def disjoint(cuts: Iterable[Cut]) -> tuple[Cut, ...]:
    """The same characters, each in one cut only, so that restoring a cut brings its text back."""
    result: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
        start = max(cut.start, result[-1].end if result else 0)
        if start < cut.end:
            result.append(Cut(start, cut.end, cut.reason))
    return tuple(result)
