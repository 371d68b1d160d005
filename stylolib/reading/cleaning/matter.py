"""Finds what surrounds a book's text: title pages, contents, prefaces and closing matter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stylolib.reading.cleaning.headings import heading_title, is_first_heading, is_preface, is_prose, is_title
from stylolib.reading.reading import Cut

_CONTENTS = re.compile(
    r"(?:(?:table of )?contents(?: of .{1,30})?|(?:list of )?illustrations|table des matières|sommaire"
    r"|inhalt(?:sverzeichnis|sübersicht)?|[ií]ndice|spis treści|содержание|оглавление)[.:]?(?:\n|$)",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"(?:[IVXLC]+|\d+)(?:\.| —) |.{0,200}[ …]\d{1,4}$", re.MULTILINE)
_CREDIT = re.compile(
    r"\W?(?:(?:this )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned|digitized) (?:by|from)"
    r"|.*(?:\be-?text\b|proofread|gutenberg (?:edition|also)|pgdp\.net|all rights reserved|copyright\W+(?:\d|by)|©)",
    re.IGNORECASE | re.DOTALL,
)
_THE_END = re.compile(r"(?:the end|finis|fin|ende)\.?", re.IGNORECASE)
_END_NOTES = re.compile(
    r"\W?(?:(?:(?:foot|end)?notes|fu(?:ß|ss)noten|anmerkungen)[.:]?(?:\n|$)|transcriber'?s'? notes?"
    r"|anmerkungen zur transkription|notes? d[eu] transcript)",
    re.IGNORECASE,
)
_COLOPHON = re.compile(r"\b(?:printed by|printers|imprimerie|achevé d'imprimer|gedruckt|druck von)\b", re.I)
_LONGEST_TITLE_PAGE = 3000
_LONGEST_EPIGRAPH = 300
_LONGEST_CONTENTS = 30_000
_SHORTEST_BOOK = 100_000


@dataclass(slots=True)
class Paragraph:
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


def cut_of(paragraphs: Sequence[Paragraph], reason: str) -> Cut:
    return Cut(paragraphs[0].start, paragraphs[-1].end, reason)


def contents_lists(paragraphs: list[Paragraph]) -> Iterator[Cut]:
    stop = 0
    for first, heading in enumerate(paragraphs):
        if first < stop or not _CONTENTS.match(heading.text):
            continue
        stop = first + 1
        while stop < len(paragraphs) and _is_entry(paragraphs[stop].text):
            stop += 1
        # The last headings before the prose belong to it.
        last_few = range(max(stop - 3, first + 1), stop) if stop < len(paragraphs) else ()
        end = next((at for at in last_few if _opens_section(paragraphs[at].text)), stop)
        lines = sum(paragraph.text.count("\n") + 1 for paragraph in paragraphs[first:end])
        if lines >= 3 and paragraphs[end - 1].end - heading.start < _LONGEST_CONTENTS:
            yield cut_of(paragraphs[first:end], "Contents")


def _is_entry(text: str) -> bool:
    return (
        not is_prose(text) or bool(_ENTRY.match(text)) or heading_title(text.partition("\n")[0]) is not None
    )


def _opens_section(text: str) -> bool:
    return text.count("\n") < 2 and (
        is_preface(text) or is_first_heading(text.partition("\n")[0], named=True)
    )


def front_matter(paragraphs: list[Paragraph], *, is_book: bool) -> Iterator[Cut]:
    """Title pages and prefaces. Prose under no such heading stays: it may be a frame story."""
    if not paragraphs:
        return
    horizon = paragraphs[0].start + max((paragraphs[-1].end - paragraphs[0].start) // 4, _LONGEST_TITLE_PAGE)
    front = [paragraph for paragraph in paragraphs[:1000] if paragraph.start < horizon]
    opening = _first_heading(front, named=True)
    if opening is None and is_book:
        opening = _first_heading(front, named=False)
    if opening is None and not is_book:
        return
    front = front[:opening]

    at = 0
    while at < len(front):
        if is_preface(front[at].text):
            if not is_book and paragraphs[-1].end < _SHORTEST_BOOK:
                return  # the introduction of an essay or a report is part of it
            stop = _preface_end(front, at, before_chapter=opening is not None)
            if stop == len(front) and opening is None:
                return
            yield cut_of(front[at:stop], "Preface or introduction")
        else:
            stop = next((n for n in range(at, len(front)) if is_preface(front[n].text)), len(front))
            page = _title_page(front[at:stop], closed=is_book and (opening is not None or stop < len(front)))
            if page and (is_book or len(page) == stop - at):
                yield cut_of(page, "Title page")
            if len(page) < stop - at:
                return
        at = stop


def _first_heading(front: list[Paragraph], *, named: bool) -> int | None:
    return next((n for n, line in enumerate(front) if is_first_heading(line.first_line, named=named)), None)


def _preface_end(front: list[Paragraph], heading: int, *, before_chapter: bool) -> int:
    """At the next preface, or at a title. Just before the first chapter, that would be a mere signature."""
    for at in range(heading + 2, len(front)):
        text = front[at].text
        leads_prose = at + 1 < len(front) and len(front[at + 1].text) > _LONGEST_EPIGRAPH
        if before_chapter and front[-1].end - front[at].start < _LONGEST_TITLE_PAGE:
            leads_prose = False
        if is_preface(text) or (leads_prose and is_title(text) and not is_prose(text)):
            return at
    return len(front)


def _title_page(paragraphs: list[Paragraph], *, closed: bool) -> list[Paragraph]:
    """The leading display lines and credits; and, if a heading soon closes the page, its epigraphs too."""
    prose = [p for p in paragraphs if is_prose(p.text) and not (len(p.text) < 1000 and _CREDIT.match(p.text))]
    if not prose or (closed and sum(len(paragraph.text) for paragraph in prose) <= _LONGEST_EPIGRAPH):
        page = paragraphs
    else:
        page = paragraphs[: paragraphs.index(prose[0])]
    return page if sum(len(paragraph.text) for paragraph in page) <= _LONGEST_TITLE_PAGE else []


def back_matter(paragraphs: list[Paragraph]) -> Iterator[Cut]:
    """What follows the end of a book: notes, the printer's name and advertisements."""
    if not paragraphs:
        return
    end, length = paragraphs[-1].end, paragraphs[-1].end - paragraphs[0].start
    back = [paragraph for paragraph in paragraphs[1:][-500:] if paragraph.start > end - length // 10]
    for at, paragraph in enumerate(back):
        if _END_NOTES.match(paragraph.text):
            yield cut_of(back[at:], "Notes")
            return
        if _THE_END.fullmatch(paragraph.text):
            more_story = any(len(later.text) > 2 * _LONGEST_EPIGRAPH for later in back[at:])
            yield cut_of([paragraph] if more_story else back[at:], "Closing matter")
    if back and len(back[-1].text) < _LONGEST_EPIGRAPH and _COLOPHON.search(back[-1].text):
        yield cut_of(back[-1:], "Printer's note")
