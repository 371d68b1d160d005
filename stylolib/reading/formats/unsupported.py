"""Formats that are not read. Each is refused by name, since its raw characters would pass for a text."""

import re

from stylolib.errors import Refusal

_AS_TEXT = "Save its text as plain text or DOCX."
_AS_FILES = "Import it as a file, and each of its messages becomes a text."
_SIGNATURES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"): (
        "The file is binary: a picture, without text. Run it through text recognition (OCR) first."
    ),
    (
        b"Rar!",
        b"7z\xbc\xaf",
        b"\x1f\x8b",
        b"\xfd7zXZ",
    ): "The file is a binary archive, but no ZIP. Pack it as ZIP.",
    (b"AT&TFORM",): f"The file is DjVu, which cannot be read. {_AS_TEXT}",
    (b"%!PS",): "The file is PostScript, which cannot be read. Save it as PDF.",
    (b"\xffWPC",): f"The file is WordPerfect, which cannot be read. {_AS_TEXT}",
}
_MAIL_HEADERS = r"(?:[\w-]{2,60}:.*\n(?:[ \t].*\n){0,99}){0,200}?"
MAILBOX = r"From [^\n]{0,200}?\d\d:\d\d[^\n]{0,40}\n(?=[!-9;-~]+:)"
MAIL = rf"(?={_MAIL_HEADERS}from:){_MAIL_HEADERS}(?:message-id|mime-version|received|content-type):"
_TIME = r"\d\d:\d\d[:.,]\d\d"
_CHAT_LINE = r"\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d[^\n]{0,12}?(?:\] | - )"
# Each format's name, its suffixes, how its content begins, and the remedy.
_FORMATS = [
    ("a mailbox (mbox)", "mbox mbx", MAILBOX, _AS_FILES),
    ("a web archive (MHTML)", "mht mhtml", "", "Save it as HTML."),
    ("a mail program's own format", "emlx msg pst ost olm", "", "Export the messages as .eml or mbox."),
    ("an e-mail message", "eml", f"(?i){MAIL}", _AS_FILES),
    ("a chat's export", "", rf"(?:{_CHAT_LINE}.*\n(?:.*\n){{0,20}}?){{2}}{_CHAT_LINE}", _AS_FILES),
    ("JSON Lines", "jsonl ndjson", r'\{ ?".*\}\n\{ ?"', _AS_FILES),
    ("JSON", "json ipynb", r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"', _AS_TEXT),
    (
        "LaTeX",
        "tex latex ltx",
        r"(?:\s*+%.*\n)*+\s*\\(?:document(?:class|style)|begin|chapter|section|input)\b",
        _AS_TEXT,
    ),
    ("subtitles", "srt vtt ass ssa", rf"WEBVTT|\d+\n{_TIME}[.,]\d+ --> ", _AS_TEXT),
    ("a bibliography", "bib ris", r"(?i)@(?:article|book|misc|in\w+)\{|TY  - ", _AS_TEXT),
    ("a Kindle book", "mobi azw azw3", "", "Convert it to EPUB."),
    ("reStructuredText", "rst", "", _AS_TEXT),
    ("AsciiDoc", "adoc asciidoc", "", _AS_TEXT),
    ("Org", "org", r"(?i)#\+title:", _AS_TEXT),
    ("wiki markup", "wiki mediawiki textile", "", _AS_TEXT),
    ("YAML or TOML", "yaml yml toml", "", _AS_TEXT),
    ("a program", "py r js css sql sh java cpp", r"#! ?/", _AS_TEXT),
    ("a sheet", "csv tsv xlsx xlsm ods fods", "", "Import it together with the texts that it describes."),
]
_XML_ROOTS = {
    "rss": "a news feed",
    "feed": "a news feed",
    "svg": "a drawing (SVG)",
    "mets": "a METS index",
    "mediawiki": "a wiki's dump",
    "worddocument": "Word 2003 XML",
    "package": "a package in XML",
    "workbook": "a spreadsheet in XML",
    "smses": "a backup of messages",
    "folia": "FoLiA",
    "tmx": "a translation memory",
    "xliff": "a translation memory",
}


def refuse_by_signature(data: bytes) -> None:
    for signatures, cause in _SIGNATURES.items():
        if data.startswith(signatures):
            raise Refusal(cause)
    if data[60:68] == b"BOOKMOBI":
        refuse_by_suffix(".mobi")


def refuse_by_suffix(name: str) -> None:
    _, dot, suffix = name.rpartition(".")
    for kind, suffixes, _, remedy in _FORMATS:
        if dot and suffix in suffixes.split():
            raise _refusal(kind, remedy)


def refuse_by_opening(text: str) -> None:
    opening = text[:10_000].lstrip().replace("\r\n", "\n")
    for kind, _, pattern, remedy in _FORMATS:
        if pattern and re.match(pattern, opening):
            raise _refusal(kind, remedy)


def refuse_by_root(root: str, markup: str) -> None:
    if kind := "FineReader XML" if "abbyy.com/FineReader" in markup[:2000] else _XML_ROOTS.get(root):
        raise _refusal(kind, _AS_TEXT)


def _refusal(kind: str, remedy: str) -> Refusal:
    return Refusal(f"The file is {kind}, which cannot be read as a text. {remedy}")
