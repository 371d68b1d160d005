"""PDF: the pages' text as one flow, without running heads, page numbers or line-end hyphens."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import PROTECTED
from stylolib.reading.cleaning.characters import fold, normalise_characters
from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.headings import heading_title
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import unwrap
from stylolib.reading.formats.markup import one_line
from stylolib.reading.formats.plain import own_header
from stylolib.reading.metadata.stated import confirmed
from stylolib.reading.reading import Reading

Page = list[str]

_DAMAGED = "The PDF is damaged, or needs too much memory to read. Save it again, or as plain text."
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|seite|p\.) ?)?(?:\d{1,4}(?: ?(?:/|of|sur|von) ?\d+)?|[ivx]{1,6})\W*"
)
_DROP_CAPITAL = re.compile(r"^(\W?[A-Z])\n(?=([A-Z]+),? [a-z]|[a-z])", re.MULTILINE)
_PAGES_OF_A_BOOK = 40
_NEARBY_PAGES = 4


def read_pdf(data: bytes) -> Reading:
    found = _extract(data)
    if "pages" not in found:
        raise Refusal(PROTECTED if found["locked"] else _DAMAGED)
    limits.check_length(sum(map(len, found["pages"])), sum(page.count("\n") for page in found["pages"]))
    pages = [_lines(page) for page in found["pages"]]
    if found["pictures"] > len(pages) / 2 or not any(pages):
        raise Refusal("The PDF is a scan without text. Run it through text recognition (OCR) first.")
    for edge in (0, -1, 0, -1):
        _strip_margin(pages, edge)
    text = _DROP_CAPITAL.sub(_joined_capital, "\n".join(line for page in pages for line in page))
    source = unify_typography(unwrap(text, dense=True))
    claims = {name: one_line(value) for name, value in found["properties"].items()}
    cuts = find_cuts(source, is_book=len(pages) >= _PAGES_OF_A_BOOK)
    return Reading(source, cuts, confirmed(claims, source) | own_header(text))


def _joined_capital(match: re.Match[str]) -> str:
    is_word = match[1][-1] in "AIO" and not match[2]
    return match[1] + " " * is_word


def _extract(data: bytes) -> dict:
    command = [sys.executable, "-m", "stylolib.reading.formats.pdf_pages"]
    try:
        result = subprocess.run(
            command,
            input=data,
            capture_output=True,
            timeout=limits.READING_SECONDS,
            cwd=Path(__file__).parents[3],
        )
    except subprocess.TimeoutExpired as error:
        raise limits.too_slow() from error
    if result.returncode:
        raise Refusal(_DAMAGED)
    return json.loads(result.stdout)


def _lines(page: str) -> Page:
    # PDFium joins the lines around a hyphen, and marks the place.
    text = normalise_characters(page.replace("\ufffe", "-\n").replace("\x02", "-\n"))
    return [line for line in map(str.strip, text.split("\n")) if line]


def _strip_margin(pages: list[Page], edge: int) -> None:
    """Remove each page's first or last line if it is a number, or recurs there on the pages around."""
    places = defaultdict(list)
    for number, page in enumerate(pages):
        if page and _PAGE_NUMBER.fullmatch(page[edge]):
            del page[edge]
        elif page and len(page[edge]) < 150:
            places[re.sub(r"\d+", "", fold(page[edge]))].append(number)
    for numbers in places.values():
        for at, number in enumerate(numbers):
            around = numbers[max(at - 2, 0) : at + 3]
            nearby = sum(abs(other - number) <= _NEARBY_PAGES for other in around)
            line = pages[number][edge]
            is_speech = line.endswith(('"', "”", "’", "»", "«", "?", "!"))
            # Numbered headings look alike without their digits; they are cut later, where users see it.
            if nearby >= (3 if is_speech else 2) and heading_title(line) != "":
                pages[number][edge] = ""
    for page in pages:
        if page and not page[edge]:
            del page[edge]
