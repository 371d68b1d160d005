"""Lines such as "Author: ..." with which a file describes itself before its text begins."""

import re
from collections.abc import Iterable

from stylolib.reading.cleaning.characters import fold
from stylolib.reading.cleaning.headings import is_prose
from stylolib.reading.metadata.joint import JOINT
from stylolib.reading.reading import Cut

_NAMES = {
    "author": "author authors auteur autor autore verfasser creator createur",
    "title": "title titre titel titulo titolo",
    "language": "language lang langue sprache",
    "date": "date datum year annee jahr",
    "genre": "genre gattung",
    "publisher": "publisher publicateur editeur verlag",
    "translator": "translator traducteur ubersetzer",
}
_FIELDS = {spelling: name for name, spellings in _NAMES.items() for spelling in spellings.split()}
_LINE = re.compile(r"\s*+([^\W\d][\w -]{1,24}?) ?: *+([^\n]{0,300}+)(?:\n|$)")
_FENCE = re.compile(r"\s*+(?:---|—)\n")


def field_named(name: str) -> str | None:
    return _FIELDS.get(fold(name))


def authorship(names: Iterable[str]) -> dict[str, str]:
    """A joint work is a known text of none of its authors, so no one is its author."""
    distinct = list(dict.fromkeys(filter(None, names)))
    return {JOINT if len(distinct) > 1 else "author": "; ".join(distinct[:50])} if distinct else {}


def stated_fields(text: str) -> dict[str, str]:
    return _leading_lines(text)[0]


def stated_lines(source: str) -> Cut | None:
    fields, end = _leading_lines(source)
    return Cut(0, len(source[:end].rstrip()), "Metadata lines") if fields else None


def _leading_lines(text: str) -> tuple[dict[str, str], int]:
    """Two known names are asked for, since the speeches of a play or an interview have the same shape."""
    fence = _FENCE.match(text)
    fields: dict[str, str] = {}
    end = fence.end() if fence else 0
    while line := _LINE.match(text, end, 50_000):
        if name := field_named(line[1]):
            fields.setdefault(name, line[2].strip(' "'))
        elif line[2].endswith((".", "?", "!")) and is_prose(line[2]):
            break
        end = line.end()
    return (fields, end) if len(fields) >= 2 else ({}, 0)


def confirmed(properties: dict[str, str], source: str) -> dict[str, str]:
    """The document properties that the text's opening bears out. Otherwise they tend to name the typist."""
    opening = fold(source[:500])
    return {
        name: value for name, value in properties.items() if len(fold(value)) > 3 and fold(value) in opening
    }
