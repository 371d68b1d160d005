"""How a user has the spelling read, and what they can add to the levelling."""

import re
from typing import Literal

from pydantic import Field, field_validator

from stylolib.editions.tables import TableName
from stylolib.features.selection import LONGEST_LIST
from stylolib.options import Options
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.formats.frequency_tables import read_word_list
from stylolib.text.words import tokenise

LONGEST_LINE = 200
# A word or mark, a separator, and its replacement. A space alone separates only two single words.
_ROW = re.compile(
    r"""("?)([^\s,;]+?|[,;])\1(?:\s*(?:->|=>|→|[\t=,;>])\s*|\s+(?=\S+$))("?)([^\t,;]+?|[,;])\3"""
)


class SpellingOptions(Options):
    spelling: Literal["as-printed", TableName] = Field(
        "as-printed",
        title="Old spelling",
        description="A ready-made table that gives each word one spelling, in old and modern editions alike.",
    )
    regularised: Literal["if-all-have-them", "wherever-given", "never"] = Field(
        "if-all-have-them",
        title="Regularised forms",
        description="When to count a TEI file's regular spellings. Beside modern editions, choose wherever-given.",
    )
    replacements: str = Field(
        "",
        max_length=LONGEST_LIST,
        title="Replacement table",
        description="On each line a word or mark, then what to read in its place, as in “vertue, virtue”.",
        json_schema_extra={"file": True},
    )

    @field_validator("replacements")
    @classmethod
    def _is_readable(cls, text: str) -> str:
        _table(text)
        return text

    def replacement_table(self) -> dict[str, str]:
        return _table(self.replacements)


class EditionOptions(Options):
    stop_list: str = Field(
        "",
        max_length=LONGEST_LIST,
        title="Stop list",
        description="Words to leave out, on lines of their own or parted by commas.",
        json_schema_extra={"file": True},
    )
    names: str = Field(
        "",
        max_length=LONGEST_LIST,
        title="Names to mask",
        description="Left out like the stop list's words, but only where they have a capital.",
        json_schema_extra={"file": True},
    )
    use_punctuation: bool = Field(
        True, title="Use punctuation", description="Untick it if editors, not the authors, chose the marks."
    )

    def stop_words(self) -> frozenset[str]:
        return frozenset(read_word_list(_folded(self.stop_list)))

    def masked_names(self) -> frozenset[str]:
        return frozenset(read_word_list(_folded(self.names)))


def _table(text: str) -> dict[str, str]:
    table = {}
    for number, line in enumerate(_folded(text).splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            row = _ROW.fullmatch(line.strip()) if len(line) <= LONGEST_LINE else None
            if not row or not _is_one_token(row[2]):
                raise ValueError(
                    f"line {number} of the replacement table should hold a word or mark, then another"
                )
            table[row[2]] = row[4]
    return table


def _is_one_token(typed: str) -> bool:
    """Only the text can tell where a word of Chinese ends."""
    return typed.isalpha() or len(tokenise(typed)) == 1


def _folded(text: str) -> str:
    return normalise_characters(text).lstrip("\ufeff").casefold().replace("’", "'")
