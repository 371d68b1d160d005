"""Reads one file. Its content decides the format, since names are often wrong."""

from corpora.readers import limits
from corpora.readers.characters import normalise_characters
from corpora.readers.decoding import decode
from corpora.readers.plain import read_plain
from corpora.readers.reading import Reading
from corpora.readers.vertical import is_conllu, is_vertical, read_conllu, read_vertical
from projects.errors import Refusal


def read(name: str, data: bytes) -> Reading:
    limits.check_size(len(data))
    text = normalise_characters(decode(data))
    if is_conllu(text):
        return read_conllu(text)
    reading = read_vertical(text) if is_vertical(text) else read_plain(text)
    if not reading.text:
        raise Refusal("The file is empty.")
    return reading
