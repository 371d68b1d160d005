"""DOCX and ODT: the body as it reads with every tracked change accepted, without comments or running heads."""

import re
from dataclasses import replace

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import PROTECTED, Archive
from stylolib.reading.cleaning.cuts import HEADING
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Attributes, Outline
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, SPACE, Role, Writer
from stylolib.reading.metadata.stated import confirmed
from stylolib.reading.reading import Reading

_STYLE_REASONS = {
    HEADING: re.compile(r"heading( ?\d)?|(sub)?title", re.IGNORECASE),
    "Contents": re.compile(r"(toc|contents) ?(\d|heading)", re.IGNORECASE),
    "Illustration note": re.compile("caption", re.IGNORECASE),
}
_DOCX_ROLES = {
    "p": BLOCK,
    "tab": SPACE,
    **dict.fromkeys(("del", "moveFrom", "Fallback", "pPrChange", "rt"), HIDDEN),
}
_ODT_ROLES = {
    "p": BLOCK,
    "h": Role("\n\n", HEADING),
    "s": SPACE,
    "tab": SPACE,
    "note": Role(cut="Note"),
    "table-of-content": Role("\n\n", "Contents"),
    **dict.fromkeys(("annotation", "tracked-changes", "note-citation", "binary-data", "desc"), HIDDEN),
    **dict.fromkeys(("meta", "settings", "styles", "master-styles", "table-of-content-source"), HIDDEN),
}


def _reason_for(style: str) -> str:
    return next((reason for reason, pattern in _STYLE_REASONS.items() if pattern.fullmatch(style)), "")


class _Docx(Writer):
    def __init__(self, style_names: dict[str, str]) -> None:
        super().__init__()
        self._style_names = style_names

    def role(self, name: str, attributes: Attributes) -> Role:
        if name in ("br", "cr"):
            self.break_line()
        elif name == "noBreakHyphen":
            super().data("-")
        elif name == "pStyle" and not self.hidden:
            style = attributes.get("val", "")
            if reason := _reason_for(self._style_names.get(style, style)):
                self.begin_cut(reason, len(self.path) - 2)
        return _DOCX_ROLES.get(name, INLINE)

    def data(self, text: str) -> None:
        if self.path[-1:] == ["t"]:
            super().data(text)


class _StyleNames(Writer):
    """Word translates a style's id ("berschrift1") but not its name ("heading 1")."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, str] = {}
        self._style = ""

    def role(self, name: str, attributes: Attributes) -> Role:
        if name == "style":
            self._style = attributes.get("styleId", "")
        elif name == "name":
            self.names[self._style] = attributes.get("val", "")
        return HIDDEN


class _Odt(Writer):
    def __init__(self) -> None:
        super().__init__()
        self._parents: dict[str, str] = {}

    def role(self, name: str, attributes: Attributes) -> Role:
        if name == "line-break":
            self.break_line()
        elif name == "style":
            self._parents[attributes.get("name", "")] = attributes.get("parent-style-name", "")
        elif name == "p":
            if self.path[-2:-1] == ["note-body"]:
                return SPACE
            style = attributes.get("style-name", "")
            return Role("\n\n", _reason_for(self._parents.get(style, style).replace("_20_", " ")))
        return _ODT_ROLES.get(name, INLINE)


def read_docx(archive: Archive, part: str) -> Reading:
    styles = _StyleNames()
    if "word/styles.xml" in archive:
        styles.parse_xml(decode(archive.read("word/styles.xml", limits.INDEX_BYTES)))
    document = _Docx(styles.names)
    document.parse_xml(decode(archive.read(part)))
    return _with_properties(document.reading(), archive, "docProps/core.xml")


def read_odt(archive: Archive) -> Reading:
    manifest = "META-INF/manifest.xml"
    if manifest in archive and b"encryption-data" in archive.read(manifest, limits.INDEX_BYTES):
        raise Refusal(PROTECTED)
    return _with_properties(read_flat_odt(decode(archive.read("content.xml"))), archive, "meta.xml")


def read_flat_odt(markup: str) -> Reading:
    document = _Odt()
    document.parse_xml(markup)
    return document.reading()


def _with_properties(reading: Reading, archive: Archive, part: str) -> Reading:
    if part not in archive:
        return reading
    properties = Outline(decode(archive.read(part, limits.INDEX_BYTES)))
    claims = {"author": properties.text("initial-creator") or properties.text("creator")}
    claims["title"] = properties.text("title")
    return replace(reading, header=confirmed(claims, reading.source) | dict(reading.header))
