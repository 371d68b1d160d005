"""DOCX (ECMA-376, WordprocessingML)."""

import re
from dataclasses import dataclass

from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Attributes, Handler
from stylolib.reading.formats.office.common import (
    DELETIONS,
    HIDDEN_TEXT,
    RUNNING_HEADS,
    Style,
    Styles,
    reason_for,
    with_properties,
)
from stylolib.reading.formats.writer import FLOATING, HIDDEN, INLINE, Role, Writer, unread
from stylolib.reading.reading import Reading

_ROLES = {
    **dict.fromkeys(("moveFrom", "Fallback", "pPrChange", "rPrChange"), HIDDEN),
    "del": unread(DELETIONS),
    "rt": unread("ruby readings"),
    "oMath": unread("formulas"),
    "txbxContent": FLOATING,
}
# Elements that stand for text kept in another part of the file.
_ELSEWHERE = {
    "footnoteReference": "footnotes",
    "endnoteReference": "endnotes",
    "commentReference": "comments",
    **dict.fromkeys(("altChunk", "subDoc"), "an embedded document (save the file again in Word to merge it)"),
    "OLEObject": "embedded objects",
    "relIds": "diagrams",
}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "softHyphen": "\xad"}


def _is_on(attributes: Attributes) -> bool:
    return attributes.get("val") not in ("0", "false", "off")


class _StyleSheet(Handler):
    """Word translates a style's id ("berschrift1") but not its name ("heading 1")."""

    def __init__(self) -> None:
        super().__init__()
        self.styles = Styles()
        self._style = Style("")

    def enter(self, name: str, attributes: Attributes) -> None:
        if name == "style":
            key = attributes.get("styleId", "")
            self._style = self.styles[key] = Style(key)
        elif name == "name":
            self._style.name = attributes.get("val", "")
        elif name == "basedOn":
            self._style.parent = attributes.get("val", "")
        elif self.path[-3:] == ["style", "rPr", "vanish"]:
            self._style.hidden = _is_on(attributes)


@dataclass
class _Paragraph:
    hidden: bool = False  # by its style
    runs_on: bool = False  # into the next, since its mark is deleted or hidden, or it is a drop capital
    run_hidden: bool = False


class _Document(Writer):
    def __init__(self, styles: Styles) -> None:
        super().__init__(keeps_typing=True)
        self._styles = styles
        self._paragraphs = [_Paragraph()]
        self._fields: list[bool] = []  # for each open field, whether its instruction has not ended yet
        self._placeholder_depth = 0

    def role(self, name: str, attributes: Attributes) -> Role:
        paragraph = self._paragraphs[-1]
        if name == "p":
            self._paragraphs.append(_Paragraph())
        elif self.hidden:
            pass
        elif name == "r":
            paragraph.run_hidden = paragraph.hidden
        elif self.path[-2:-1] == ["r"]:
            self._in_run(name, attributes)
        elif self.path[-3:-1] == ["r", "rPr"]:
            if name == "vanish":
                paragraph.run_hidden = _is_on(attributes)
            elif name == "rStyle" and self._styles.hides(attributes.get("val", "")):
                paragraph.run_hidden = True
        elif self.path[-4:-1] == ["p", "pPr", "rPr"]:
            paragraph.runs_on |= name in ("del", "moveFrom", "vanish") and _is_on(attributes)
        elif name == "framePr":
            paragraph.runs_on |= attributes.get("dropCap") in ("drop", "margin")
        elif name == "pStyle":
            key = attributes.get("val", "")
            paragraph.hidden = bool(self._styles.hides(key))
            if reason := reason_for(self._styles.get(key) or Style(key)):
                self.begin_cut(reason, len(self.path) - 2)
        elif name == "showingPlcHdr" and _is_on(attributes):
            self._placeholder_depth = self._placeholder_depth or len(self.path) - 2
        if name in _ELSEWHERE and not self.hidden:
            self.unread.add(_ELSEWHERE[name])
        return _ROLES.get(name, INLINE)

    def _in_run(self, name: str, attributes: Attributes) -> None:
        if name == "fldChar":
            kind = attributes.get("fldCharType")
            if kind != "begin":
                del self._fields[-1:]
            if kind != "end":
                self._fields.append(kind == "begin")
        elif self._is_shown:
            if name in ("br", "cr"):
                self.break_line()
            elif name in _CHARACTERS:
                super().data(_CHARACTERS[name])

    @property
    def _is_shown(self) -> bool:
        return not (self._paragraphs[-1].run_hidden or self._placeholder_depth or any(self._fields))

    def data(self, text: str) -> None:
        if self.hidden:
            super().data(text)
        elif self.path[-1:] == ["t"]:
            if self._is_shown:
                super().data(text)
            elif self._paragraphs[-1].run_hidden:
                self.pass_over(text, HIDDEN_TEXT)

    def leave(self, name: str) -> None:
        super().leave(name)
        if len(self.path) < self._placeholder_depth:
            self._placeholder_depth = 0
        ends_paragraph = name == "tc" or (name == "p" and not self._paragraphs.pop().runs_on)
        if ends_paragraph and not self.hidden:
            self.part("\n\n")
            if len(self._paragraphs) == 1:
                # A field that was never closed must not swallow the rest of the document.
                self._fields = [False] * len(self._fields)


def read_docx(archive: Archive, part: str) -> Reading:
    sheet = _StyleSheet()
    if "word/styles.xml" in archive:
        sheet.parse_xml(decode(archive.read("word/styles.xml", limits.INDEX_BYTES)))
    document = _Document(sheet.styles)
    document.parse_xml(decode(archive.read(part)))
    margins = [name for name, _ in archive.members if re.fullmatch(r"word/(head|foot)er\d*\.xml", name)]
    if any(b"</w:t>" in archive.read(name) for name in margins[:20]):
        document.unread.add(RUNNING_HEADS)
    return with_properties(document.reading(), archive, "docProps/core.xml")
