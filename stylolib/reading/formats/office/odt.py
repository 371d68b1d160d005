"""ODT (OpenDocument text), packed or flat."""

from itertools import islice

from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Attributes
from stylolib.reading.formats.office.common import (
    DELETIONS,
    HIDDEN_TEXT,
    RUNNING_HEADS,
    Style,
    Styles,
    reason_for,
    with_properties,
)
from stylolib.reading.formats.writer import FLOATING, HIDDEN, INLINE, NOTE, SPACE, Role, Writer, unread
from stylolib.reading.reading import HEADING, Reading

_INDEXES = (
    "table-of-content alphabetical-index illustration-index table-index object-index user-index bibliography"
)
_SHAPES = "frame custom-shape rect ellipse circle polygon polyline path line connector caption g"
_ROLES = {
    **dict.fromkeys(("s", "tab"), SPACE),
    **dict.fromkeys(_SHAPES.split(), FLOATING),
    **dict.fromkeys(_INDEXES.split(), Role("\n\n", "Contents")),
    **dict.fromkeys((f"{index}-source" for index in _INDEXES.split()), HIDDEN),
    **dict.fromkeys(("note-citation", "binary-data", "desc", "number", "forms", "script", "scripts"), HIDDEN),
    **dict.fromkeys(("settings", "styles", "automatic-styles", "tracked-changes", "placeholder"), HIDDEN),
    "covered-table-cell": HIDDEN,
    "note": NOTE,
    "annotation": unread("comments"),
    "master-styles": unread(RUNNING_HEADS),
    "ruby-text": unread("ruby readings"),
    "object": unread("embedded objects"),
}
_RUNNING_TEXT = ("p", "h", "span", "a", "meta")


class _Document(Writer):
    def __init__(self) -> None:
        super().__init__(keeps_typing=True)
        self._styles = Styles()
        self._style = Style("")
        self._hiding = [False]  # for each open element, whether its text is hidden

    def role(self, name: str, attributes: Attributes) -> Role:
        key = attributes.get("style-name", "")
        by_style = self._styles.hides(key) if name in ("p", "h", "span") else None
        self._hiding.append(self._hiding[-1] if by_style is None else by_style)
        parent = self.path[-2] if len(self.path) > 1 else ""
        if name == "style":
            key = attributes.get("name", "")
            self._style = self._styles[key] = Style(key, attributes.get("parent-style-name", ""))
        elif name == "text-properties" and parent == "style" and "display" in attributes:
            self._style.hidden = attributes["display"] == "none"
        elif name == "deletion":
            self.unread.add(DELETIONS)
        elif name == "line-break" and not self._hiding[-1]:
            self.break_line()
        elif name in ("p", "h"):
            # An automatic style has a named one as its parent.
            reasons = map(reason_for, islice(self._styles.ancestry(key), 2))
            return Role("\n\n", HEADING if name == "h" else next(filter(None, reasons), ""))
        elif name in ("meta", "title"):
            # In running text they are a span and a field; elsewhere, a document's or a picture's properties.
            return INLINE if parent in _RUNNING_TEXT else HIDDEN
        elif name == "hidden-paragraph" and attributes.get("is-hidden") == "true":
            self._hiding[-2] = True
        elif (
            (name == "hidden-text" and attributes.get("is-hidden") != "false")
            or (name == "section" and attributes.get("display") == "none")
            or attributes.get("is-hidden") == "true"
        ):
            return unread(HIDDEN_TEXT)
        return INLINE if self._hiding[-1] and name in ("s", "tab") else _ROLES.get(name, INLINE)

    def leave(self, name: str) -> None:
        self._hiding.pop()
        super().leave(name)

    def data(self, text: str) -> None:
        if self._hiding[-1] and not self.hidden:
            self.pass_over(text, HIDDEN_TEXT)
        elif self.path[-1:] != ["ruby"]:
            super().data(text)


def read_odt(archive: Archive) -> Reading:
    archive.check_unlocked()
    document = _Document()
    if "styles.xml" in archive:
        document.parse_xml(decode(archive.read("styles.xml", limits.INDEX_BYTES)))
    document.parse_xml(decode(archive.read("content.xml")))
    return with_properties(document.reading(), archive, "meta.xml")


def read_flat_odt(markup: str) -> Reading:
    document = _Document()
    document.parse_xml(markup)
    return document.reading()
