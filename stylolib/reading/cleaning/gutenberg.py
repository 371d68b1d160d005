"""Project Gutenberg's headers and footers, from the 1990s to today."""

import re
from collections.abc import Iterator

from stylolib.reading.reading import Cut

_NAME = r"(?:the |this )?(?:copyrighted )?project gutenberg(?:'s|-tm)?"
_HEADER_END = re.compile(
    rf"\*\*\* ?start of {_NAME}[^*]{{0,300}}?(?:\*\*\*|\n\n)"
    r"|^\W{0,3}end\W{0,3}the small print!.{0,200}",
    re.IGNORECASE | re.MULTILINE,
)
_FOOTER_START = re.compile(
    rf"\*\*\* ?end of {_NAME}"
    rf"|^(?:\*+ ?)?(?:end of {_NAME}(?: e-?(?:book|text)|(?<='s) (?-i:[^a-z])).{{0,300}}$"
    rf"|the end of {_NAME} e-?text of (?-i:[^a-z]).{{0,200}}$"
    r"|ende (?:dieses|diese|des) (?:proje[ck]t gutenberg|etextes)|fin d[eu] (?:ce )?projec?t gutenberg"
    r"|start: full license)",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING = re.compile(rf"\W*{_NAME}(?: e-?(?:book|text)|(?<='s) .{{1,200}}, by )", re.IGNORECASE)
_OLD_TITLE = re.compile(
    r"Gutenberg(?:['’]s)? E-?(?:text|book),? (?:of )?(.+?)(?:,? by (.+?))?[\s*]*$", re.I | re.M
)
_OLD_AUTHOR = re.compile(r"^(?:#\d+ in our series )?by (.{3,80})$", re.MULTILINE)
_FIELD = re.compile(r"^ *(Title|Author|Language|Translator|Editor) ?: *(\S.*)", re.MULTILINE)
_LONGEST_HEADER = 25_000
_LONGEST_FOOTER = 40_000


def gutenberg_cuts(source: str) -> tuple[Cut | None, Cut | None]:
    """The header and the footer. Only their formal marker lines count, never a mention of the name."""
    head = source[:_LONGEST_HEADER]
    header = footer = None
    tail = max(len(source) - _LONGEST_FOOTER, 0)
    tail = max(tail, source.rfind("*** START OF TH", tail))
    opening = _OPENING.match(head)
    if _names_it(source[tail:]):
        found = _FOOTER_START.search(source, max(tail, opening.end() if opening else 0))
        footer = found and Cut(found.start(), len(source), "Project Gutenberg footer")
    if _names_it(head):
        # Some files carry the small print after the text, where it ends no header.
        closing = _FOOTER_START.search(head, opening.end() if opening else 0)
        ends = [end.end() for end in _HEADER_END.finditer(head, 0, closing.start() if closing else len(head))]
        if ends:
            header = Cut(0, len(head[: ends[-1]].rstrip()), "Project Gutenberg header")
    return header, footer


def _names_it(text: str) -> bool:
    return "utenberg" in text or "UTENBERG" in text


def notices_between_books(source: str, start: int, end: int) -> Iterator[Cut]:
    """Where several books were pasted into one file: each footer, with the next header."""
    while (marker := source.find("PROJECT GUTENBERG EBOOK", start, end)) >= 0:
        start = marker + 1
        footer = _FOOTER_START.search(source, max(marker - 400, 0), marker + 100)
        header = footer and _HEADER_END.search(source, marker, marker + _LONGEST_FOOTER)
        if footer and header:
            start = header.end()
            yield Cut(footer.start(), start, "Project Gutenberg footer and header")
        elif footer:
            start += _LONGEST_HEADER


def gutenberg_fields(text: str) -> dict[str, str]:
    """What a header states, read while its lines are still apart."""
    head = text[:_LONGEST_HEADER]
    end = _HEADER_END.search(head) if _names_it(head) else None
    if not end:
        return {}
    head, fields = head[: end.start()], {}
    if title := _OLD_TITLE.search(head[:300]):
        author = _OLD_AUTHOR.search(head)
        fields = {"title": title[1], "author": title[2] or (author[1] if author else "")}
    return fields | {name.lower(): value.strip() for name, value in reversed(_FIELD.findall(head))}
