"""The XML of text recognition: ALTO, and PAGE."""

import re
from dataclasses import dataclass, field, replace

from stylolib.reading.cleaning.characters import normalise_characters, normalise_pages
from stylolib.reading.cleaning.pages import RUNNING_HEADS
from stylolib.reading.cleaning.wrapping import HYPHENS, SENTENCE_ENDS, unwrap
from stylolib.reading.formats.markup import Attributes, Handler
from stylolib.reading.formats.plain import read_plain
from stylolib.reading.formats.writer import Writer
from stylolib.reading.reading import HEADING, Reading, not_read

_REGION_REASONS = {
    **dict.fromkeys(("header", "footer", "catch-word", "signature-mark"), "Running head"),
    **dict.fromkeys(("footnote", "footnote-continued", "endnote", "marginalia"), "Note"),
    "page-number": "Page number",
    "heading": HEADING,
    "caption": "Illustration note",
    "TOC-entry": "Contents",
}
# Transkribus and eScriptorium keep a region's type in its `custom` attribute.
_CUSTOM_TYPE = re.compile(r"structure ?\{[^{}]*?type: ?([\w-]+)")


class _Alto(Handler):
    """Writes the pages as plain text, with a form feed after each."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._gave_whole_word = False
        self._last_word = 0

    def enter(self, name: str, attributes: Attributes) -> None:
        if name not in ("String", "HYP"):
            return
        if any(outer.endswith("Margin") for outer in self.path):
            self.unread.add("the pages' margins")
        elif name == "HYP":
            if not self._gave_whole_word and self.pieces:
                self.pieces[-1] = self.pieces[-1].rstrip(HYPHENS) + "-"
        elif not (attributes.get("SUBS_TYPE") == "HypPart2" and self._gave_whole_word):
            is_first_part = attributes.get("SUBS_TYPE") == "HypPart1"
            whole = attributes.get("SUBS_CONTENT") if is_first_part else None
            self._gave_whole_word = bool(whole)
            word = whole or attributes.get("CONTENT", "")
            self.pieces += (" ", word.rstrip(HYPHENS) + "-" if is_first_part and not whole else word)
            self._last_word = len(self.pieces) - 1
        else:
            self._gave_whole_word = False
            # The whole word is often given without the punctuation that follows it.
            marks = re.sub(r".*\w", "", attributes.get("CONTENT", "")[:200])
            if not self.pieces[self._last_word].endswith(marks):
                self.pieces[self._last_word] += marks

    def leave(self, name: str) -> None:
        if name == "Page":
            self.pieces.append("\f")
        elif name == "TextBlock" or (name == "TextLine" and self.pieces[-1:] != ["\n"]):
            self.pieces.append("\n")


def read_alto(markup: str) -> Reading:
    document = _Alto()
    document.parse_xml(markup)
    reading = read_plain(normalise_pages("".join(document.pieces)))
    return replace(
        reading, notices=not_read(document.unread | ({RUNNING_HEADS} if reading.notices else set()))
    )


@dataclass
class _Unit:
    """A region, line or word. It may have several transcriptions, of which the lowest index is the main one."""

    key: str = ""
    kind: str = ""
    transcriptions: list[tuple[int, list[str]]] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    has_regions: bool = False

    @property
    def own_text(self) -> str:
        return "".join(min(self.transcriptions, key=lambda pair: pair[0])[1]) if self.transcriptions else ""


class _Page(Handler):
    def __init__(self) -> None:
        super().__init__()
        self.regions: list[tuple[_Unit, str]] = []
        self.places: dict[str, tuple[int, ...]] = {}
        self._open: list[_Unit] = []
        self._indexes: list[int] = []

    def enter(self, name: str, attributes: Attributes) -> None:
        index = attributes.get("index", "")
        number = int(index[:9]) if index.isdecimal() else 0
        if "ReadingOrder" in self.path:
            self._indexes.append(number)
            self.places.setdefault(attributes.get("regionRef", ""), tuple(self._indexes))
        elif name in ("TextRegion", "TableCell", "TextLine", "Word"):
            custom = _CUSTOM_TYPE.search(attributes.get("custom", "")[:1000])
            self._open.append(
                _Unit(attributes.get("id", ""), attributes.get("type") or (custom[1] if custom else ""))
            )
        elif name == "TextEquiv" and self._open and "Glyph" not in self.path:
            self._open[-1].transcriptions.append((number, []))

    def data(self, text: str) -> None:
        if self.path[-2:] == ["TextEquiv", "Unicode"] and self._open and "Glyph" not in self.path:
            self._open[-1].transcriptions[-1][1].append(text)

    def leave(self, name: str) -> None:
        if name == "ReadingOrder" or "ReadingOrder" in self.path:
            self._indexes.pop()
        elif name in ("TextLine", "Word"):
            unit = self._open.pop()
            if self._open:
                self._open[-1].parts.append(unit.own_text.strip() or " ".join(unit.parts))
        elif name in ("TextRegion", "TableCell"):
            unit = self._open.pop()
            text = "\n".join(filter(None, unit.parts)) or ("" if unit.has_regions else unit.own_text)
            self.regions.append((unit, text.strip()))
            if self._open:
                self._open[-1].has_regions = True


def read_page_xml(markup: str) -> Reading:
    page = _Page()
    page.parse_xml(markup)
    page.places.pop("", None)
    regions = sorted(page.regions, key=lambda r: (r[0].key not in page.places, page.places.get(r[0].key, ())))
    blocks: list[list[str]] = []  # the reason for a cut, and the lines
    body, initial = ["", ""], ""
    for region, text in regions:
        reason = _REGION_REASONS.get(region.kind, "")
        if region.kind == "drop-capital":
            initial = text
        elif reason:
            blocks.append([reason, text])
        elif body[1] and not body[1].endswith(SENTENCE_ENDS) and text[:1].islower() and not initial:
            body[1] += f"\n{text}"  # the paragraph goes on in the next column
        elif text:
            body, initial = ["", initial + text], ""
            blocks.append(body)
    document = Writer()
    for reason, text in blocks:
        document.write_block(unwrap(normalise_characters(text)), reason)
    return document.reading()
