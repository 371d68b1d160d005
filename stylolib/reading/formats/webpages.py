"""HTML, and EPUB, which is HTML in an archive."""

import posixpath
import re
from urllib.parse import unquote

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reading.cleaning.cuts import HEADING
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Attributes, Outline, one_line
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, LINE, SPACE, Role, Writer
from stylolib.reading.reading import Reading

_BLOCKS = (
    "p div body main section article header footer aside nav blockquote center address figure figcaption"
    " table caption ul ol dl hr form fieldset details summary"
)
_HIDDEN = "title script style template noscript svg math select textarea button iframe object rt rp del xml"
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), BLOCK),
    **dict.fromkeys(_HIDDEN.split(), HIDDEN),
    **dict.fromkeys(("li", "tr", "dt", "dd"), LINE),
    **dict.fromkeys(("td", "th"), SPACE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role("\n\n", HEADING)),
    "pre": Role("\n\n", preformatted=True),
    "nav": Role("\n\n", "Navigation"),
    "figcaption": Role("\n\n", "Illustration note"),
}
# By class, EPUB type or ARIA role, in the conventions of Project Gutenberg, EPUB 3 and Wikisource.
_MARKED = {
    "Page number": "pagenum pageno pagenumber pagebreak linenum",
    "Note": "footnote footnotes endnote endnotes rearnote sidenote transnote tnote",
    "Note marker": "noteref fnanchor",
    "Contents": "toc",
    "Illustration note": "caption",
    "Front matter": "frontmatter titlepage halftitlepage imprint copyright-page",
    "Closing matter": "backmatter colophon",
    "Navigation": "navigation ws-noexport mw-editsection",
}
_REASONS = {label: reason for reason, labels in _MARKED.items() for label in labels.split()}
_META = {"author": "author", "creator": "author", "title": "title", "language": "language"}
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none")


class _Page(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""

    def role(self, name: str, attributes: Attributes) -> Role:
        role = _ROLES.get(name, INLINE)
        if name == "br":
            self.break_line()
        if not attributes:
            return role
        if name == "html":
            self.header.setdefault(
                "language", one_line(attributes.get("lang") or attributes.get("xml:lang", ""))
            )
        elif name == "meta" and (field := _META.get(attributes.get("name", "").lower().removeprefix("dc."))):
            self.header[field] = self.header.get(field) or one_line(attributes.get("content", ""))
        if "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", "")):
            return HIDDEN
        # On a page's outer elements, a class describes the layout.
        keys = ("epub:type",) if name in ("html", "body") else ("class", "epub:type", "role")
        labels = " ".join(attributes.get(key, "") for key in keys).lower().replace("doc-", "").split()
        return role._replace(cut=next((_REASONS[label] for label in labels if label in _REASONS), role.cut))

    def data(self, text: str) -> None:
        if self.path[-2:] == ["head", "title"]:
            self.title = (self.title + text)[:300]
        super().data(text)


def read_html(markup: str) -> Reading:
    page = _Page()
    page.parse_html(markup)
    page.header.setdefault("title", one_line(page.title))
    return page.reading()


def read_epub(archive: Archive) -> Reading:
    container = Outline(decode(archive.read("META-INF/container.xml", limits.INDEX_BYTES)))
    package_path = container.elements.get("rootfile", [{}])[0].get("full-path", "content.opf")
    package = Outline(decode(archive.read(package_path, limits.INDEX_BYTES)))
    items = {item.get("id"): item for item in package.elements.get("item", [])}
    spine = [items.get(entry.get("idref"), {}) for entry in package.elements.get("itemref", [])]
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.get("href", ""))))
        for item in spine
        if "html" in item.get("media-type", "")
    )
    if "META-INF/encryption.xml" in archive:
        locks = Outline(decode(archive.read("META-INF/encryption.xml", limits.INDEX_BYTES)))
        if any(unquote(lock.get("URI", "")) in paths for lock in locks.elements.get("CipherReference", [])):
            raise Refusal("The book is protected by DRM. Use a copy without it.")

    book, size = _Page(), 0
    book.header = {"author": package.text("creator")} | {
        key: package.text(key) for key in ("title", "language")
    }
    for path in paths:
        chapter = archive.read(path)
        size += len(chapter)
        limits.check_size(size)
        if chapter.strip():
            book.parse_html(decode(chapter))
    return book.reading(is_book=True)
