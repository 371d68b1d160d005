"""Turns the elements of a marked-up document into running text, with cuts where the markup asks for them."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from stylolib.reading import limits
from stylolib.reading.cleaning.characters import SEAM, normalise_characters
from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import mend_hyphens, unwrap
from stylolib.reading.formats.markup import Attributes, Handler
from stylolib.reading.formats.plain import own_header
from stylolib.reading.reading import Cut, Reading

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


class Role(NamedTuple):
    """What an element means for the text: the break around it, and whether it is left out."""

    gap: str = ""
    cut: str = ""
    hidden: bool = False
    preformatted: bool = False


INLINE = Role()
SPACE = Role(" ")
LINE = Role("\n")
BLOCK = Role("\n\n")
HIDDEN = Role(hidden=True)


class Writer(Handler):
    """A format says in `role` what each of its elements is."""

    def __init__(self) -> None:
        super().__init__()
        self.header: dict[str, str] = {}
        self.hidden = 0
        self._roles: list[Role] = []
        self._text = io.StringIO()
        self._gap = ""
        self._reasons: list[str] = []
        self._cut_depth: int | None = None
        self._seam_due = False
        self._preformatted: list[str] | None = None
        self._first_preformatted = ""

    def role(self, name: str, attributes: Attributes) -> Role:
        raise NotImplementedError

    def enter(self, name: str, attributes: Attributes) -> None:
        role = self.role(name, attributes)
        self._roles.append(INLINE if self.hidden else role)
        self.hidden += self._roles[-1].hidden
        if not self.hidden:
            self.part(role.gap)
            if role.cut:
                self.begin_cut(role.cut, len(self._roles))
            if role.preformatted and self._preformatted is None:
                self._preformatted = []

    def leave(self, name: str) -> None:
        role = self._roles.pop()
        self.hidden -= role.hidden
        if role.preformatted and self._preformatted is not None:
            lines, self._preformatted = normalise_characters("".join(self._preformatted)), None
            self._first_preformatted = self._first_preformatted or lines
            self.write(unwrap(lines))
        if self._cut_depth == len(self._roles) + 1:
            self.mark(None)
            self._cut_depth = None
        self.part(role.gap)

    def data(self, text: str) -> None:
        if self.hidden:
            return
        if self._preformatted is not None:
            self._preformatted.append(text)
            return
        text = _WHITE_SPACE.sub(" ", text)
        if not text.isascii() or not text.isprintable():
            text = normalise_characters(text)
        if text[:1].isspace():
            self.part(" ")
        self.write(text.strip())
        if text[-1:].isspace():
            self.part(" ")

    def begin_cut(self, reason: str, depth: int) -> None:
        """Leave out what follows, until the open element at this depth ends."""
        if self._cut_depth is None:
            self._cut_depth = depth
            self.mark(reason)

    def mark(self, reason: str | None) -> None:
        """Note where a cut begins, or with None where it ends."""
        if reason:
            self._reasons.append(reason)
            self._seam_due = True
        elif self._seam_due:
            self._reasons.pop()
            self._seam_due = False
        else:
            self._text.write(SEAM)

    def part(self, gap: str) -> None:
        if gap.count("\n") > self._gap.count("\n") or not self._gap:
            self._gap = gap

    def break_line(self) -> None:
        """Two line breaks in a row part paragraphs."""
        if self._preformatted is not None:
            self._preformatted.append("\n")
        elif not self.hidden:
            self.part("\n\n" if self._gap == "\n" else "\n")

    def write(self, text: str) -> None:
        if text:
            self._text.write((self._gap if self._text.tell() else "") + SEAM * self._seam_due + text)
            self._gap, self._seam_due = "", False
            limits.check_length(self._text.tell(), len(self._reasons))

    def reading(self, *, is_book: bool = False) -> Reading:
        raw = mend_hyphens(self._text.getvalue())
        limits.check_length(len(raw), raw.count("\n") // 2)
        # A letter and its accent may have come in separate elements.
        pieces = [normalise_characters(piece) for piece in unify_typography(raw).split(SEAM)]
        source = "".join(pieces)
        header = (
            self.header | own_header(self._first_preformatted) | own_header(raw[:30_000].replace(SEAM, ""))
        )
        marked = list(self._cuts(pieces))
        return Reading(source, find_cuts(source, marked, is_book=is_book), stated(header))

    def _cuts(self, pieces: list[str]) -> Iterator[Cut]:
        position = 0
        for reason, kept, cut in zip(self._reasons, pieces[::2], pieces[1::2], strict=False):
            start = position + len(kept)
            position = start + len(cut)
            yield Cut(start, position, reason)


def stated(header: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in header.items() if value}
