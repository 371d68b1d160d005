"""Running text, from a plain file or from a format that has lost its markup."""

from stylolib.reading.cleaning.cuts import find_cuts
from stylolib.reading.cleaning.gutenberg import gutenberg_fields
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import unwrap
from stylolib.reading.metadata.stated import stated_fields
from stylolib.reading.reading import Reading


def read_plain(text: str) -> Reading:
    source = unify_typography(unwrap(text))
    return Reading(source, find_cuts(source), own_header(text))


def own_header(text: str) -> dict[str, str]:
    return {name: value for name, value in (gutenberg_fields(text) or stated_fields(text)).items() if value}
