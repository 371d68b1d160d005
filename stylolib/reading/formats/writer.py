"""Turns the elements of a marked-up document into running text, with cuts where the markup asks for them."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stylolib.reading import limits
from stylolib.reading.aligning import carried
from stylolib.reading.cleaning.characters import SEAM, normalise_characters
from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import BREAK_HYPHEN, ends_in_hyphen, mend_hyphens, unwrap
from stylolib.reading.formats.markup import Attributes, Handler
from stylolib.reading.formats.plain import own_header
from stylolib.reading.metadata.stated import authorship
from stylolib.reading.outline import outline
from stylolib.reading.reading import Cut, Reading, not_read
from stylolib.text.structure import LINED, REGULAR_FORM, REGULARISED, Span

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_BLANK_LINES = re.compile("\n\n\n+")


class Role(NamedTuple):
    """What an element means for the text: the break around it, and whether it is left out."""

    gap: str = ""
    cut: str = ""
    hidden: bool = False
    preformatted: bool = False
    unread: str = ""  # what to call it in a notice, if it is hidden and holds words
    aside: bool = False  # the text flows round it, whatever breaks it has inside
    floating: bool = False  # it is read after the paragraph in which it is anchored


INLINE = Role()
SPACE = Role(" ")
LINE = Role("\n")
BLOCK = Role("\n\n")
HIDDEN = Role(hidden=True)
NOTE = Role(cut="Note", aside=True)
FLOATING = Role(floating=True)


def unread(what: str) -> Role:
    return Role(hidden=True, unread=what)


@dataclass
class _Flow:
    """The body's text, or a floating element's. Each cut lies between two seams."""

    text: io.StringIO = field(default_factory=io.StringIO)
    reasons: list[str] = field(default_factory=list)
    floats: list[_Flow] = field(default_factory=list)
    ending: str = ""  # the last two characters
    gap: str = ""  # what goes before the next text
    reason_due: str = ""  # a cut that has no text yet
    cut_depth: int | None = None
    at_line_end: bool = False
    joining: bool = False
    asides: list[int] = field(default_factory=list)  # where the open ones began

    def place_floats(self) -> None:
        for floating in self.floats:
            self.text.write("\n\n" * bool(self.text.tell()) + floating.text.getvalue())
            self.reasons += floating.reasons
        self.floats = []


class Writer(Handler):
    """A format says in `role` what each of its elements is. A word processor's file `keeps_typing`."""

    def __init__(self, *, keeps_typing: bool = False) -> None:
        super().__init__()
        self._typed: list[str] | None = [] if keeps_typing else None
        self.header: dict[str, str] = {}
        self.authors: list[str] = []
        self.hidden = 0
        # For a format that marks its structure.
        self.spans: list[Span] | None = None
        self._open_spans: list[tuple[int, int]] = []  # the depth of each, and its place in `spans`
        self._hidden_as = ""
        self._roles: list[Role] = []
        self._flow = _Flow()
        self._outer_flows: list[_Flow] = []
        self._after_soft_hyphen = False
        self._preformatted: list[str] | None = None
        self._first_preformatted = ""

    def role(self, name: str, attributes: Attributes) -> Role:
        raise NotImplementedError

    def enter(self, name: str, attributes: Attributes) -> None:
        role = self.role(name, attributes)
        if self.hidden or role is INLINE:
            self._roles.append(INLINE)
            return
        if role.cut and not role.gap and ends_in_hyphen(self._flow.ending):
            role = role._replace(floating=True)  # a footnote or page number between a broken word's halves
        self._roles.append(role)
        if role.hidden:
            self.hidden, self._hidden_as = 1, role.unread
            return
        if role.floating:
            self._outer_flows.append(self._flow)
            self._flow = _Flow()
        if role is SPACE and self._typed is not None:
            self._typed.append(" ")
        self.part(role.gap)
        if role.aside:
            self._flow.asides.append(self._flow.text.tell())
        if role.cut:
            self.begin_cut(role.cut, len(self._roles))
        if role.preformatted and self._preformatted is None:
            self._preformatted = []

    def leave(self, name: str) -> None:
        role, flow = self._roles.pop(), self._flow
        self.hidden -= role.hidden
        while self.spans and self._open_spans and self._open_spans[-1][0] == len(self._roles):
            number = self._open_spans.pop()[1]
            self.spans[number] = self.spans[number]._replace(end=self.position())
        if role.preformatted and self._preformatted is not None:
            lines, self._preformatted = normalise_characters("".join(self._preformatted)), None
            self._first_preformatted = self._first_preformatted or lines
            self.write(unwrap(lines))
        if flow.cut_depth == len(self._roles) + 1:
            self.mark(None)
            flow.cut_depth = None
        if role.hidden:
            return
        if role.aside and flow.asides.pop() < flow.text.tell():
            flow.gap = ""
        self.part(role.gap)
        if role.floating:
            flow.place_floats()
            self._flow = self._outer_flows.pop()
            self._flow.floats += [flow] if flow.text.tell() else []

    def data(self, text: str) -> None:
        if self.hidden:
            self.pass_over(text, self._hidden_as)
            return
        if self._preformatted is not None:
            self._preformatted.append(text)
            return
        if self._typed is not None:
            self._typed.append(text)
        text = _WHITE_SPACE.sub(" ", text)
        has_soft_hyphen = text.endswith(("\xad", "\xad "))
        if not text.isascii() or not text.isprintable():
            text = normalise_characters(text)
        if text[:1].isspace():
            self.part(" ")
        self.write(text.strip())
        self._after_soft_hyphen |= has_soft_hyphen
        if text[-1:].isspace():
            self.part(" ")

    def position(self) -> int:
        return self._flow.text.tell()

    def begin_span(self, kind: str, name: str = "", title: str = "") -> None:
        """For the element whose role is being asked. A note's verse or speech is not the text's."""
        if self.spans is not None and not self._outer_flows and not self._flow.asides:
            self._open_spans.append((len(self._roles), len(self.spans)))
            self.spans.append(Span(self.position(), 0, kind, name, title))
            limits.check_length(0, len(self.spans) // 2)

    def pass_over(self, text: str, what: str) -> None:
        if what and not text.isspace():
            self.unread.add(what)

    def begin_cut(self, reason: str, depth: int) -> None:
        """Leave out what follows, until the open element at this depth ends."""
        if self._flow.cut_depth is None:
            self._flow.cut_depth = depth
            self.mark(reason)

    def mark(self, reason: str | None) -> None:
        """Note where a cut begins, or with None where it ends."""
        if not reason and not self._flow.reason_due:
            self._flow.text.write(SEAM)
            self._flow.ending = ""
        self._flow.reason_due = reason or ""

    def part(self, gap: str) -> None:
        flow = self._flow
        if self._typed is not None and "\n" in gap:
            self._typed.append(gap)
        if flow.asides:
            gap = "" if flow.asides[-1] == flow.text.tell() else gap and " "
        if gap.count("\n") > flow.gap.count("\n") or not flow.gap:
            flow.gap = gap

    def end_printed_line(self, *, inside_word: bool = False) -> None:
        """A line or page of the edition ends here, perhaps after the hyphen of a broken word."""
        if not self.hidden:
            self._flow.at_line_end = True
            self._flow.joining |= inside_word or self._after_soft_hyphen

    def break_line(self) -> None:
        """Two line breaks in a row part paragraphs."""
        if self._preformatted is not None:
            self._preformatted.append("\n")
        elif not self.hidden:
            self.part("\n\n" if self._flow.gap == "\n" else "\n")
            self.end_printed_line()

    def write(self, text: str) -> None:
        if not text:
            return
        flow = self._flow
        if flow.at_line_end:
            self._join_broken_word(text)
        if flow.floats and flow.gap == "\n\n" and (flow.cut_depth is None or flow.reason_due):
            flow.place_floats()
        if flow.text.tell():
            flow.text.write(flow.gap)
        if flow.reason_due:
            flow.text.write(SEAM)
            flow.reasons.append(flow.reason_due)
        flow.text.write(text)
        flow.ending = text[-2:] if len(text) > 1 or flow.gap else flow.ending[-1:] + text
        flow.gap = flow.reason_due = ""
        self._after_soft_hyphen = False
        limits.check_length(flow.text.tell(), len(flow.reasons) + len(flow.floats))

    def _join_broken_word(self, rest: str) -> None:
        flow = self._flow
        may_run_on = flow.gap != "\n\n" and (rest[0].islower() if flow.gap == "\n" else rest[0].isalnum())
        if may_run_on and ends_in_hyphen(flow.ending) and not flow.reason_due:
            flow.text.seek(flow.text.tell() - 1)
            flow.gap = BREAK_HYPHEN
        elif flow.joining and flow.gap != "\n\n":
            flow.gap = ""
        flow.at_line_end = flow.joining = False

    def write_block(self, text: str, cut: str = "") -> None:
        """For a format without elements of its own. The text keeps its lines."""
        if text := normalise_characters(text).strip():
            self.part("\n\n")
            if cut:
                self.mark(cut)
            self.write(text)
            if cut:
                self.mark(None)

    def reading(self, *, is_book: bool = False) -> Reading:
        self._flow.place_floats()
        raw = mend_hyphens(written := self._flow.text.getvalue())
        limits.check_length(len(raw), raw.count("\n") // 2)
        # A letter and its accent may have come in separate elements.
        pieces = [normalise_characters(piece) for piece in unify_typography(raw).split(SEAM)]
        source = "".join(pieces)
        own = own_header(self._first_preformatted) | own_header(raw[:30_000].replace(SEAM, ""))
        cuts = find_cuts(source, list(_cuts(self._flow.reasons, pieces)), is_book=is_book)
        typed = _BLANK_LINES.sub("\n\n", "".join(self._typed or ()))
        marked = None
        if self.spans is not None:
            marked = structure(source, cuts, carried(self.spans, written, source, same_lines=True))
        header, notices = self.stated() | own, not_read(self.unread)
        return Reading(source, cuts, header, notices=notices, as_typed=typed, marked=marked)

    def stated(self) -> dict[str, str]:
        header: Mapping[str, str] = self.header | authorship(self.authors)
        return {name: value for name, value in header.items() if value}


def structure(source: str, cuts: Sequence[Cut], spans: Iterable[Span]) -> tuple[Span, ...]:
    spans = list(spans)
    kinds = [LINED, REGULARISED] if any(span.kind == REGULAR_FORM for span in spans) else [LINED]
    # Some editions give every word a regular form.
    spans = [own for own in spans if own.kind != REGULAR_FORM or own.title != source[own.start : own.end]]
    return *outline(source, cuts, spans), *(Span(0, len(source), kind) for kind in kinds)


def _cuts(reasons: Iterable[str], pieces: list[str]) -> Iterator[Cut]:
    position = 0
    for reason, kept, cut in zip(reasons, pieces[::2], pieces[1::2], strict=False):
        start = position + len(kept)
        position = start + len(cut)
        yield Cut(start, position, reason)
