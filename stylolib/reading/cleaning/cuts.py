"""Proposes the cuts in a text: everything that is the edition's rather than the author's."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress

from stylolib.reading.cleaning.drama import play_cuts, poem_titles
from stylolib.reading.cleaning.gutenberg import gutenberg_cuts, notices_between_books
from stylolib.reading.cleaning.headings import (
    LONGEST_HEADING,
    heading_title,
    is_prose,
    is_title,
    may_number_verse,
)
from stylolib.reading.cleaning.matter import Paragraph, back_matter, contents_lists, cut_of, front_matter
from stylolib.reading.metadata.stated import stated_lines
from stylolib.reading.reading import HEADING, SPEAKER, Cut, disjoint

_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]{0,200}+\]){0,5000}+\]"
_INSERTIONS = {
    "Illustration note": rf"\[(?i:illustration|picture|image|abbildung|bild|frontispiece)(?=[:.\] ]){_BRACKETED}",
    "Note": rf"\[ ?(?i:footnote|sidenote|fu(?:ß|ss)note|transcriber'?s'? note|anmerkungen zur){_BRACKETED}",
    "Page number": r"\[(?i:pg\.?|page|p\.|s\.|seite) ?[\divxl]{1,5}\]",
    "Note marker": r"\[\d{1,3}\]",
}
_PATTERNS = [
    *[(reason, re.compile(pattern)) for reason, pattern in _INSERTIONS.items()],
    ("Note marker", re.compile(r"\{\d{1,3}\}")),
]
_ORNAMENT = re.compile(r"[*—=_~#•·⁂][\s*—=_~#•·⁂]*")


def find_cuts(source: str, marked: Sequence[Cut] = (), *, is_book: bool = False) -> tuple[Cut, ...]:
    """`marked` are the cuts that the file's own markup calls for."""
    header, footer = gutenberg_cuts(source)
    start, end = header.end if header else 0, footer.start if footer else len(source)
    paragraphs = _paragraphs(source, start, end)
    cuts = [*filter(None, (header, footer, stated_lines(source))), *notices_between_books(source, start, end)]
    if "[" in source or "{" in source:
        cuts += [
            Cut(*found.span(), reason) for reason, pattern in _PATTERNS for found in pattern.finditer(source)
        ]
    cuts += [cut_of([p], "Section break") for p in paragraphs if _ORNAMENT.fullmatch(p.text)]
    paragraphs = _outside(paragraphs, cuts)

    contents = list(contents_lists(paragraphs))
    paragraphs = _outside(paragraphs, contents)
    is_book = is_book or bool(header or footer or (contents and contents[0].start < len(source) // 10))
    cuts += [*contents, *front_matter(paragraphs, is_book=is_book), *_chapter_headings(paragraphs)]
    if is_book:
        cuts += back_matter(paragraphs)
    if not any(cut.reason == SPEAKER for cut in marked) and (play := play_cuts(source, start, end)):
        return disjoint([*cuts, *play, *marked])
    titles = [] if marked else poem_titles(paragraphs)
    return disjoint([*cuts, *titles, *_titles_in_capitals(paragraphs), *marked])


def _paragraphs(source: str, start: int, end: int) -> list[Paragraph]:
    texts = source[start:end].split("\n\n")
    starts = accumulate([len(text) + 2 for text in texts], initial=start)
    return list(compress(map(Paragraph, starts, texts, strict=False), texts))


def _outside(paragraphs: list[Paragraph], cuts: list[Cut]) -> list[Paragraph]:
    if not cuts:
        return paragraphs
    starts = [paragraph.start for paragraph in paragraphs]
    inside = {
        at
        for cut in disjoint(cuts)
        for at in range(bisect_right(starts, cut.start - 1), bisect_right(starts, cut.end))
        if paragraphs[at].end <= cut.end
    }
    return [paragraph for at, paragraph in enumerate(paragraphs) if at not in inside]


def _chapter_headings(paragraphs: list[Paragraph]) -> Iterator[Cut]:
    untitled = []
    counts_in_roman = False
    for at, paragraph in enumerate(paragraphs):
        if len(paragraph.text) > LONGEST_HEADING and "\n" not in paragraph.text:
            continue
        line, _, rest = paragraph.text.partition("\n")
        if (title := heading_title(line)) is None or (rest[:1].islower() and len(line) < 4):
            continue
        if not line.strip("X") and not counts_in_roman:
            continue  # kisses under a message
        counts_in_roman |= line.strip("X.").isupper()
        following = paragraphs[at + 1].text if at + 1 < len(paragraphs) else ""
        if title and line.partition(" ")[0].strip("IVXL.") == "" and _opens_verse(title, rest or following):
            yield Cut(paragraph.start, paragraph.start + len(line) - len(title), HEADING)
        elif rest and not rest.isupper() and (title or not is_title(rest) or _opens_verse(rest, following)):
            second = rest.partition("\n")[0]
            lines = f"{line}\n{second}" if second.isupper() else line
            yield Cut(paragraph.start, paragraph.start + len(lines), HEADING)
        elif title or rest or at + 2 >= len(paragraphs):
            yield cut_of([paragraph], HEADING)
        else:
            untitled.append(paragraphs[at : at + 3])

    # A short sentence under a chapter's number is its title only if the book's chapters all have one.
    brief = [len(below.text) <= 80 and below.text[0] not in '"—' for _, below, _ in untitled]
    titled_throughout = len(brief) >= 4 and sum(brief) >= 0.9 * len(brief)
    for (number, below, third), is_brief in zip(untitled, brief, strict=True):
        has_title = is_title(below.text) or (titled_throughout and is_brief and not number.text[0].isdigit())
        # Verse under a chapter's heading is its motto.
        has_title &= not (may_number_verse(number.text) and _opens_verse(below.text, third.text))
        yield cut_of([number, below] if has_title else [number], HEADING)


def _opens_verse(line: str, following: str) -> bool:
    """Whether a line under a number is a stanza's first, and no title: in ordinary case, and like the next."""
    words, second = line.split(), following.partition("\n")[0]
    return (
        len(words) >= 4
        and sum(word[0].islower() for word in words) > len(words) / 2
        and 0 < len(second) <= min(80, 2 * len(line))
        and second[0] not in '"—'
    )


def _titles_in_capitals(paragraphs: list[Paragraph]) -> Iterator[Cut]:
    """Unnumbered titles. Where capitals are frequent they are the writer's habit, and stay."""
    capitals = [at for at, paragraph in enumerate(paragraphs[:-1]) if paragraph.text[:100].isupper()]
    if len(capitals) * 20 > len(paragraphs):
        return
    for at in capitals:
        text, below = paragraphs[at].text, paragraphs[at + 1].text
        announced = at > 0 and paragraphs[at - 1].text[-1] in ",:—"
        if (
            3 < len(text) < 80
            and text[0].isalpha()
            and text[-1].isalpha()
            and not announced
            and is_prose(below)
        ):
            yield cut_of([paragraphs[at]], HEADING)
