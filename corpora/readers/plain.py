"""Running text, from a plain file or from a format that has lost its markup."""

from corpora.readers.cleaning import find_cuts
from corpora.readers.gutenberg import gutenberg_fields
from corpora.readers.reading import Reading
from corpora.readers.stated import stated_fields
from corpora.readers.typography import unify_typography
from corpora.readers.wrapping import unwrap


def read_plain(text: str) -> Reading:
    source = unify_typography(unwrap(text))
    return Reading(source, find_cuts(source), own_header(text))


def own_header(text: str) -> dict[str, str]:
    return {name: value for name, value in (gutenberg_fields(text) or stated_fields(text)).items() if value}
