"""What a file becomes, whether the site imports it or the library reads it."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from stylolib.errors import Refusal
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.files import read
from stylolib.reading.language import detect_language
from stylolib.reading.metadata.labels import Description, Sheet, describe, is_questioned, read_sheet
from stylolib.reading.reading import Reading
from stylolib.text.tokens import Column, Tokens
from stylolib.text.words import tokenise, word_mask

Label = tuple[str | None, str]

LONGEST_NAME, LONGEST_AUTHOR, LONGEST_TITLE = 500, 200, 500
SAME_NAME = "Another file in this upload has the same name: rename one of them."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    reading: Reading
    header: dict[str, str]
    description: Description
    language: str


def imported(name: str, data: bytes, sheet: Sheet | None = None, language: str = "") -> Imported:
    """A `language` that is given overrides what is stated, and that overrides what is detected."""
    reading = read(name, data)
    if "\0" in reading.source:
        raise Refusal("The file is binary, or damaged: it holds null characters. Save it as plain text.")
    header = _storable(reading.header)
    description = describe(name, header, sheet)
    return Imported(
        reading, header, description, language or description.language or detect_language(reading.text)
    )


def first_layers(
    text: str, own_tokens: Tokens | None, *, is_message: bool = False
) -> tuple[Tokens, Tokens | None]:
    """The words, and the tagged tokens if the file brought them. A file's own tokens stand in for ours.

    A message may have no words: it is only an emoji, say, or only a forward.
    """
    tagged = own_tokens if own_tokens and "lemma" in own_tokens.columns else None
    if tagged and "tag" not in tagged.columns:
        unknown = Column(["X"], np.zeros(len(tagged), np.int32))
        tagged = replace(tagged, columns={**tagged.columns, "tag": unknown, "pos": unknown})
    words = own_tokens if own_tokens and not tagged else tokenise(text)
    if not is_message and not word_mask(words["form"]).any():
        raise Refusal("The text has no words.")
    return words, tagged


def label(author: str | None, title: str) -> Label:
    """Labels such as "Unknown" mean questioned."""
    return (None if not author or is_questioned(author) else author[:LONGEST_AUTHOR]), title[:LONGEST_TITLE]


def text_name(path: str) -> str:
    name = normalise_characters(path).replace("\n", " ")[-LONGEST_NAME:]
    return name if name.strip() else "(no name)"


def is_main_sheet(name: str) -> bool:
    """Where sheets differ, it has the last word."""
    return "metadata" in name.lower()


def imported_sheet(name: str, data: bytes) -> Sheet:
    sheet = read_sheet(name, data)
    return replace(sheet, rows=list(map(_storable, sheet.rows)))


@contextmanager
def refusing_surprises(*passed_on: type[Exception]) -> Iterator[None]:
    """Whatever a reader does with a bad file, only that file is refused."""
    try:
        yield
    except Refusal:
        raise
    except passed_on:
        raise
    except MemoryError as error:
        raise Refusal(
            "The file needs too much memory to read. Split it, or save it as plain text."
        ) from error
    except Exception as error:
        logger.exception("A reader failed")
        raise Refusal(
            f"The file could not be read ({type(error).__name__}). Save it as plain text."
        ) from error


def _storable(values: Mapping[str, str]) -> dict[str, str]:
    return {_without_controls(name): _without_controls(value) for name, value in values.items()}


def _without_controls(value: str) -> str:
    return value if value.isprintable() else normalise_characters(value)
