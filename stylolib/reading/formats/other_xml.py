"""FictionBook, and XML of no known kind."""

from dataclasses import replace

from stylolib.reading.formats.markup import Attributes, one_line
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, LINE, SPACE, Role, Writer
from stylolib.reading.reading import HEADING, Reading

_FB2_ROLES = {
    **dict.fromkeys(("p", "section", "body", "poem", "stanza", "cite", "table", "empty-line"), BLOCK),
    **dict.fromkeys(("v", "tr", "date"), LINE),
    **dict.fromkeys(("td", "th"), SPACE),
    **dict.fromkeys(("description", "binary", "stylesheet"), HIDDEN),
    **dict.fromkeys(("title", "subtitle"), Role("\n\n", HEADING)),
    "epigraph": Role("\n\n", "Epigraph"),
    "annotation": Role("\n\n", "Preface or introduction"),
    "text-author": Role("\n\n", "Citation"),
}
_FB2_FIELDS = {"book-title": "title", "lang": "language"}
_EMPHASIS = "i b u em hi emph emphasis span a strong italic bold sc sup sub pb wbr"


class _FictionBook(Writer):
    def role(self, name: str, attributes: Attributes) -> Role:
        if self.path[2:] == ["title-info", "author"]:
            self.authors.append("")
        elif self.path[2:4] == ["title-info", "author"]:
            self.authors[-1] += " "
        elif name == "body" and attributes.get("name", "").lower() in ("notes", "comments", "footnotes"):
            return Role("\n\n", "Note")
        elif name == "a" and attributes.get("type") == "note":
            return Role(cut="Note marker")
        return _FB2_ROLES.get(name, INLINE)

    def data(self, text: str) -> None:
        if self.path[2:3] == ["title-info"] and len(self.path) > 3:
            is_name = self.path[-1].endswith("-name") or self.path[-1] == "nickname"
            if self.path[3] == "author" and is_name:
                if self.path[-1] != "nickname" or not self.authors[-1].strip():
                    self.authors[-1] += text[:200]
            elif field := _FB2_FIELDS.get(self.path[3]):
                self.header[field] = self.header.get(field, "") + text[:500]
        super().data(text)


def read_fiction_book(markup: str) -> Reading:
    book = _FictionBook()
    book.parse_xml(markup)
    book.authors = list(map(one_line, book.authors))
    book.header = {name: one_line(value) for name, value in book.header.items()}
    return book.reading()


class _AnyXml(Writer):
    """With no schema to go by, every element is a block but those with the usual names for emphasis."""

    def role(self, name: str, attributes: Attributes) -> Role:
        if name.lower() in ("head", "header", "meta", "metadata", "info", "teiheader"):
            return Role(hidden=True, unread=f"<{name}>")
        return INLINE if name in _EMPHASIS.split() else BLOCK


def read_xml(markup: str) -> Reading:
    document = _AnyXml()
    document.parse_xml(markup)
    reading = document.reading()
    notice = "This kind of XML is not known, so the text of every element was read, and no attribute."
    return replace(reading, notices=(notice, *reading.notices))
