"""Reads one file. Its content decides the format, since names are often wrong."""

import re
from dataclasses import replace

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import PROTECTED, Archive, is_zip
from stylolib.reading.cleaning.characters import normalise_characters, normalise_pages
from stylolib.reading.decoding import decode
from stylolib.reading.formats import unsupported
from stylolib.reading.formats.aozora import is_aozora, read_aozora
from stylolib.reading.formats.frequency_tables import Frequencies, is_frequencies
from stylolib.reading.formats.plain import read_plain
from stylolib.reading.formats.vertical import is_conllu, is_vertical, read_conllu, read_vertical
from stylolib.reading.messages.message import is_record, read_record
from stylolib.reading.metadata.joint import JOINT
from stylolib.reading.reading import Reading

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_ROOT = re.compile(
    r"(?:\s++|<\?[^>]*+>|<!--.*?-->|<!doctype(?:[^>\[]++|\[[^\]]*+\])*+>)*+<([\w:.-]+)[\s/>]", re.I | re.S
)
_HTML_ROOTS = ("html", "head", "body", "meta", "title", "p", "div", "h1", "h2", "pre", "article", "section")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".hocr")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".rmd", ".qmd")


def read(name: str, data: bytes) -> Reading:
    limits.check_size(len(data))
    if is_record(data):
        return read_record(data)
    if is_frequencies(name):
        return Reading(Frequencies.from_text(decode(data)).to_text(), is_running_text=False)
    reading = _read_by_content(name.lower(), data) if data else Reading("")
    if not reading.source.strip():
        raise Refusal(" ".join(["The file is empty: it holds no text.", *reading.notices]))
    if not re.search(r"[^\W\d_]", reading.source):
        raise Refusal("The file holds no words.")
    if not reading.text:
        # Rather than lose a text that is all heading, leave the cutting to the user.
        if any("Gutenberg" in cut.reason for cut in reading.cuts):
            raise Refusal("The file is empty but for Project Gutenberg's notices.")
        reading = replace(reading, cuts=())
    if JOINT in reading.header:
        notice = "The file names several authors, so it is a known text only if its name or a sheet says so."
        reading = replace(reading, notices=(*reading.notices, notice))
    return reading


def _read_by_content(name: str, data: bytes) -> Reading:
    if data.startswith(b"%PDF-") or (name.endswith(".pdf") and b"%PDF-" in data[:1024]):
        from stylolib.reading.formats.pdf import read_pdf

        return read_pdf(data)
    if is_zip(data):
        return _read_package(Archive(data))
    if data.startswith(_OFFICE_CONTAINER):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal(PROTECTED)
        unsupported.refuse_by_suffix(name)
        raise Refusal("The file is in an old Office format, such as .doc. Save it as DOCX or plain text.")
    if data[:20].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        from stylolib.reading.formats.office.rtf import read_rtf

        return read_rtf(data[data.index(b"{") :])
    unsupported.refuse_by_signature(data)
    unsupported.refuse_by_suffix(name)
    if name.endswith((".pdf", ".docx", ".odt", ".epub", ".zip")):
        raise Refusal(f"The file is damaged, or no {name.rpartition('.')[2].upper()} file. Save it again.")
    return _read_characters(name, decode(data))


def _read_package(archive: Archive) -> Reading:
    from stylolib.reading.formats.office.docx import read_docx
    from stylolib.reading.formats.office.odt import read_odt
    from stylolib.reading.formats.webpages import read_epub

    if part := next(
        (name for name, _ in archive.members if re.fullmatch(r"word/document\d*\.xml", name)), None
    ):
        return read_docx(archive, part)
    if "META-INF/container.xml" in archive:
        return read_epub(archive)
    if "mimetype" in archive and b"opendocument.text" in archive.read("mimetype", limits.INDEX_BYTES):
        return read_odt(archive)
    if archive.is_document:
        raise Refusal("The file is a spreadsheet or a presentation, not a text. Save its text as DOCX.")
    raise Refusal("The file is an archive, not one text. Import it as a batch, or unpack it.")


def _read_characters(name: str, text: str) -> Reading:
    head = text[:100_000].lstrip("\ufeff")
    root = _ROOT.match(head)
    is_markdown = name.endswith(_MARKDOWN_SUFFIXES)
    if (name.endswith(_HTML_SUFFIXES) or root) and not is_markdown:
        reading = _read_markup(
            name, text.strip("\ufeff\0\x1a \t\r\n"), root[1].rpartition(":")[2] if root else ""
        )
        if reading:
            return reading
    limits.check_length(len(text), max(text.count("\n"), text.count("\r")))
    unsupported.refuse_by_opening(head)
    typed = text
    pages = normalise_pages(text) if "\f" in text or "\xad" in text else ""
    text = normalise_characters(text)
    if is_markdown:
        from stylolib.reading.formats.markdown import read_markdown

        return replace(read_markdown(text), as_typed=typed)
    if is_conllu(text) or name.endswith((".conllu", ".conllup")):
        return read_conllu(text)
    if is_aozora(text):
        return read_aozora(text)
    return read_vertical(text) if is_vertical(text) else replace(read_plain(pages or text), as_typed=typed)


def _read_markup(name: str, markup: str, root: str) -> Reading | None:
    """None for plain text that merely begins with something in angle brackets."""
    from stylolib.reading.formats.ocr import read_alto, read_page_xml
    from stylolib.reading.formats.office.odt import read_flat_odt
    from stylolib.reading.formats.other_xml import read_fiction_book, read_xml
    from stylolib.reading.formats.tei.documents import read_tei
    from stylolib.reading.formats.webpages import read_html

    root = root.lower()
    readers = {"alto": read_alto, "pcgts": read_page_xml, "fictionbook": read_fiction_book}
    if reader := (readers | dict.fromkeys(("tei", "tei.2", "teicorpus"), read_tei)).get(root):
        return reader(markup)
    if root == "document" and "opendocument" in markup[:5000]:
        return read_flat_odt(markup)
    if root == "html" or (name.endswith(_HTML_SUFFIXES) and "<" in markup):
        return read_html(markup)
    if is_vertical(markup):
        return None
    if f"</{root}>" in markup[-200:].lower() or markup.startswith("<?xml"):
        unsupported.refuse_by_root(root, markup)
    if name.endswith((".xml", ".tei")) or markup.startswith("<?xml"):
        return read_tei(markup) if root in ("text", "body", "div") else read_xml(markup)
    return read_html(markup) if root in _HTML_ROOTS else None
