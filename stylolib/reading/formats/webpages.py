"""HTML, and EPUB, which is HTML in an archive."""

import posixpath
import re
from urllib.parse import unquote

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Attributes, Outline, one_line
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, LINE, SPACE, Role, Writer, unread
from stylolib.reading.metadata.names import similar_names
from stylolib.reading.reading import HEADING, SPEAKER, STAGE_DIRECTION, Reading

_BLOCKS = (
    "p div body main section article header footer aside nav blockquote center address figure figcaption"
    " table caption ul ol dl hr form fieldset details summary"
)
_HIDDEN = "title script style template noscript svg select textarea button iframe object rp xml"
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), BLOCK),
    **dict.fromkeys(_HIDDEN.split(), HIDDEN),
    **dict.fromkeys(("li", "tr", "dt", "dd"), LINE),
    **dict.fromkeys(("td", "th"), SPACE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role("\n\n", HEADING)),
    "del": unread("deleted words"),
    "rt": unread("ruby readings"),
    "math": unread("formulas"),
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
    SPEAKER: "speaker charname z3998:persona",
    STAGE_DIRECTION: "stagedir stagedirection stage-direction z3998:stage-direction",
    "Illustration note": "caption",
    "Front matter": "frontmatter titlepage halftitlepage imprint copyright-page",
    "Closing matter": "backmatter colophon",
    "Navigation": "navigation ws-noexport mw-editsection",
}
_REASONS = {label: reason for reason, labels in _MARKED.items() for label in labels.split()}
# By EPUB type or ARIA role alone: as a class, such a word may well name a part of the author's text.
_TYPES = {
    "Preface or introduction": "introduction preface foreword preamble",
    "Epigraph": "epigraph",
    "Note": "rearnotes note notes annotation marginalia",
    "Note marker": "backlink annoref referrer",
    "Contents": "landmarks loi lot page-list pagelist index",
    "Front matter": "cover dedication acknowledgments contributors other-credits credits seriespage imprimatur",
    "Closing matter": "afterword appendix bibliography glossary errata",
    "Repeated quotation": "pullquote",
}
_TYPE_REASONS = _REASONS | {label: reason for reason, labels in _TYPES.items() for label in labels.split()}
_MOST_AUTHORS = 10
_META = {"author": "author", "creator": "author", "title": "title", "language": "language"}
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class Page(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.is_chapter = False
        self.cut_whole = ""

    def role(self, name: str, attributes: Attributes) -> Role:
        role = _ROLES.get(name, INLINE)
        if name == "br":
            self.break_line()
        if name == "html" and self.cut_whole:
            return Role("\n\n", self.cut_whole)
        if not attributes:
            return role
        if name == "html":
            self.header.setdefault(
                "language", one_line(attributes.get("lang") or attributes.get("xml:lang", ""))
            )
        elif name == "meta" and (field := _META.get(attributes.get("name", "").lower().removeprefix("dc."))):
            self._note(field, one_line(attributes.get("content", "")))
        elif name in ("iframe", "frame") and "src" in attributes and not self.hidden:
            self.unread.add("other pages that this one shows in frames")
        if "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", "")):
            return unread("hidden text")
        # On a page's outer elements, a class describes the layout.
        classes = [] if name in ("html", "body") else attributes.get("class", "").lower().split()
        if "ocr_line" in classes:
            self.end_printed_line()
            return SPACE
        types = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}".lower().replace("doc-", "")
        reasons = (*map(_REASONS.get, classes), *map(_TYPE_REASONS.get, types.split()))
        return role._replace(cut=next(filter(None, reasons), role.cut))

    def _note(self, field: str, value: str) -> None:
        if field != "author":
            self.header[field] = self.header.get(field) or value
        # One person may be named in several vocabularies, and a book's chapters do not override its package.
        elif not self.is_chapter and len(self.authors) < _MOST_AUTHORS:
            is_named = any(similar_names([value, name]) for name in self.authors)
            self.authors += [] if is_named else [value]

    def data(self, text: str) -> None:
        if self.path[-2:] == ["head", "title"]:
            self.title = (self.title + text)[:300]
        super().data(text)


def read_html(markup: str) -> Reading:
    page = Page()
    page.parse_html(markup)
    page.header.setdefault("title", one_line(page.title))
    return page.reading()


def read_epub(archive: Archive) -> Reading:
    container = Outline(decode(archive.read("META-INF/container.xml", limits.INDEX_BYTES)))
    package_path = container.elements.get("rootfile", [{}])[0].get("full-path", "content.opf")
    package = Outline(decode(archive.read(package_path, limits.INDEX_BYTES)))
    items = {item.get("id"): item for item in package.elements.get("item", [])}
    book, size = Page(), 0
    paths: dict[str, bool] = {}  # whether each is in the reading order
    for entry in package.elements.get("itemref", []):
        item = items.get(entry.get("idref"), {})
        if "html" not in item.get("media-type", ""):
            item = items.get(item.get("fallback"), item)
        if "html" in item.get("media-type", ""):
            path = posixpath.join(posixpath.dirname(package_path), unquote(item.get("href", "")))
            paths.setdefault(posixpath.normpath(path), entry.get("linear") != "no")
        else:
            book.unread.add("pages that are pictures, or missing")
    if "META-INF/encryption.xml" in archive:
        locks = Outline(decode(archive.read("META-INF/encryption.xml", limits.INDEX_BYTES)))
        if any(unquote(lock.get("URI", "")) in paths for lock in locks.elements.get("CipherReference", [])):
            raise Refusal("The book is protected by DRM. Use a copy without it.")

    book.header = {key: package.text(key) for key in ("title", "language")}
    book.authors = _authors(package)
    book.is_chapter = bool(book.authors)
    for path, is_linear in paths.items():
        book.cut_whole = "" if is_linear else "Outside the reading order"
        chapter = archive.read(path)
        size += len(chapter)
        limits.check_size(size)
        if chapter.strip():
            book.parse_html(decode(chapter))
    return book.reading(is_book=True)


def _authors(package: Outline) -> list[str]:
    """The creators but for translators, editors and the like. EPUB 2 and 3 state a role in different places."""
    roles = {
        meta.get("refines", "").lstrip("#"): text
        for meta, text in zip(package.elements.get("meta", []), package.texts("meta"), strict=True)
        if meta.get("property") == "role"
    }
    return [
        name
        for creator, name in zip(package.elements.get("creator", []), package.texts("creator"), strict=True)
        if (creator.get("role") or roles.get(creator.get("id", ""), "aut")) == "aut"
    ]
