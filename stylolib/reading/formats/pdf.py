"""PDF: the pages' text as one flow, without running heads, page numbers or line-end hyphens."""

import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import PROTECTED
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.pages import RUNNING_HEADS, Page, strip_margins
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import unwrap
from stylolib.reading.formats.markup import one_line
from stylolib.reading.formats.plain import own_header
from stylolib.reading.metadata.stated import confirmed
from stylolib.reading.reading import Reading, not_read

_DAMAGED = "The PDF is damaged, or needs too much memory to read. Save it again, or as plain text."
_DROP_CAPITAL = re.compile(r"^(\W?[A-Z])\n(?=([A-Z]+),? [a-z]|[a-z])", re.MULTILINE)
_PAGES_OF_A_BOOK = 40
_NEUTRAL = re.compile(r"[\s\d.,_—–-]+")
_ACCENTED = re.compile("[À-ÿ]")


def read_pdf(data: bytes) -> Reading:
    found = _extract(data)
    if "pages" not in found:
        raise Refusal(PROTECTED if found["locked"] else _DAMAGED)
    limits.check_length(sum(map(len, found["pages"])), sum(page.count("\n") for page in found["pages"]))
    pages = [_lines(page) for page in found["pages"]]
    if found["pictures"] > len(pages) / 2 or not any(pages):
        raise Refusal("The PDF is a scan without text. Run it through text recognition (OCR) first.")
    garbled = list(map(_is_garbled, found["pages"]))
    if sum(garbled) >= sum(map(bool, pages)) / 2:
        raise Refusal("The PDF's text layer is garbled. Run it through text recognition (OCR) first.")
    pages = [[] if is_garbled else page for page, is_garbled in zip(pages, garbled, strict=True)]
    unread = {
        f"{found['pictures']:,} of the pages, which are pictures": found["pictures"],
        f"{sum(garbled):,} of the pages, whose text layer is garbled": any(garbled),
        RUNNING_HEADS: strip_margins(pages),
    }
    text = _DROP_CAPITAL.sub(_joined_capital, "\n".join(line for page in pages for line in page))
    source = unify_typography(unwrap(text, dense=True))
    claims = {name: one_line(value) for name, value in found["properties"].items()}
    cuts = find_cuts(source, is_book=len(pages) >= _PAGES_OF_A_BOOK)
    notices = not_read(part for part, is_present in unread.items() if is_present)
    return Reading(source, cuts, confirmed(claims, source) | own_header(text), notices=notices)


def _is_garbled(page: str) -> bool:
    """A font without a map to Unicode yields symbols, or accented Latin letters for another alphabet."""
    characters = _NEUTRAL.sub("", page)
    letters = sum(unicodedata.category(character)[0] in "LM" for character in characters[:2000])
    letters -= len(_ACCENTED.findall(characters[:2000]))
    return len(characters) >= 20 and letters < len(characters[:2000]) / 2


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
