"""What DOCX and ODT share: named styles and document properties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reading.decoding import decode
from stylolib.reading.formats.markup import Outline
from stylolib.reading.metadata.stated import confirmed
from stylolib.reading.reading import HEADING, Reading

HIDDEN_TEXT, DELETIONS, RUNNING_HEADS = "hidden text", "tracked deletions", "headers and footers"

_STYLE_REASONS = {
    HEADING: re.compile(r"heading( ?\d)?|(sub)?title", re.IGNORECASE),
    "Contents": re.compile(r"(toc|contents) ?(\d|heading)", re.IGNORECASE),
    "Illustration note": re.compile("caption", re.IGNORECASE),
}
_LONGEST_ANCESTRY = 20


@dataclass
class Style:
    name: str
    parent: str = ""
    hidden: bool | None = None


class Styles(dict[str, Style]):
    """By their ids."""

    def ancestry(self, key: str) -> Iterator[Style]:
        for _ in range(_LONGEST_ANCESTRY):
            if not key:
                return
            style = self.get(key) or Style(key)
            yield style
            key = style.parent

    def hides(self, key: str) -> bool | None:
        return next((style.hidden for style in self.ancestry(key) if style.hidden is not None), None)


def reason_for(style: Style) -> str:
    name = style.name.replace("_20_", " ")
    return next((reason for reason, pattern in _STYLE_REASONS.items() if pattern.fullmatch(name)), "")


def with_properties(reading: Reading, archive: Archive, part: str) -> Reading:
    if part not in archive:
        return reading
    properties = Outline(decode(archive.read(part, limits.INDEX_BYTES)))
    claims = {"author": properties.text("initial-creator") or properties.text("creator")}
    claims["title"] = properties.text("title")
    return replace(reading, header=confirmed(claims, reading.source) | dict(reading.header))
