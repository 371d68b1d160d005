"""Running text, from a plain file or from a format that has lost its markup."""

import html
import re
from html.entities import html5

from stylolib.reading.cleaning.characters import normalise_pages
from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.gutenberg import gutenberg_fields
from stylolib.reading.cleaning.pages import RUNNING_HEADS, join_pages, strip_margins, without_running_heads
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import unwrap
from stylolib.reading.metadata.stated import stated_fields
from stylolib.reading.reading import Reading, not_read

_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,31};)")


def read_plain(text: str) -> Reading:
    """The characters are normalised already, and form feeds may part the pages."""
    text = unescaped(text)
    body = without_running_heads(_without_form_feeds(text) if "\f" in text else text)
    lost_words = body is not text and len(body.split()) < len(text.split())
    source = unify_typography(unwrap(body))
    notices = not_read([RUNNING_HEADS] if lost_words else [])
    return Reading(source, find_cuts(source), own_header(text), notices=notices)


def unescaped(text: str) -> str:
    if "&" in text and (replaced := _ENTITY.sub(_character, text)) != text:
        return normalise_pages(replaced)
    return text


def _character(entity: re.Match[str]) -> str:
    """Text that was copied from a page's source keeps its entities, sometimes escaped twice."""
    is_known = entity[1][0] == "#" or entity[1] in html5
    return html.unescape(f"&{entity[1]}") if is_known else entity[0].replace("&amp;", "&")


def _without_form_feeds(text: str) -> str:
    pages = [[line.strip() for line in page.split("\n")] for page in text.split("\f")]
    if sum(map(any, pages)) < 2:
        return text.replace("\f", "\n")
    strip_margins(pages)
    return join_pages(pages)


def own_header(text: str) -> dict[str, str]:
    return {name: value for name, value in (gutenberg_fields(text) or stated_fields(text)).items() if value}
