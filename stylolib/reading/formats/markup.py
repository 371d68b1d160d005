"""The one parser for XML and HTML. It streams, so no tree is held, and it never opens another file."""

import re
import time
from collections.abc import Mapping
from html import escape
from html.entities import html5

from lxml import etree

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import normalise_characters

Attributes = Mapping[str, str]

_DECLARATION = re.compile(r"\s*<\?xml [^>]*>")
_ENTITY = re.compile(r"&([^\W\d][\w.-]{0,63});")
_OWN_ENTITY = re.compile(r"<!ENTITY\s+([\w.-]+)")
_OUTSIDE_DTD = re.compile(r"<!DOCTYPE\s+\S+\s+(?:SYSTEM|PUBLIC)|<!ENTITY\s+%")
# Editions rely on a DTD for names like &mdash;, and we load none. HTML lacks these medieval letters.
_CHARACTERS = html5 | {"yogh;": "ȝ", "YOGH;": "Ȝ", "wynn;": "ƿ", "WYNN;": "Ƿ", "slong;": "s"}
_XINCLUDE = "{http://www.w3.org/2001/XInclude}include"
_CHUNK = 1 << 18
_DEEPEST = 2000


class Handler:
    """Receives a document's elements under their local names. `path` holds the open ones.

    `unread` collects the kinds of part that were passed over, for the user to be told.
    """

    def __init__(self) -> None:
        self.path: list[str] = []
        self.unread: set[str] = set()
        self._deadline = time.monotonic() + limits.READING_SECONDS

    def enter(self, name: str, attributes: Attributes) -> None:
        pass

    def leave(self, name: str) -> None:
        pass

    def data(self, text: str) -> None:
        pass

    def start(self, tag: str, attributes: Attributes) -> None:
        if len(self.path) == _DEEPEST:
            raise Refusal(f"The file nests its elements more than {_DEEPEST:,} deep. Save it as plain text.")
        if tag == _XINCLUDE:
            self.unread.add("other files that this one includes")
        self.path.append(tag.rpartition("}")[2])
        self.enter(self.path[-1], {key.rpartition("}")[2]: value for key, value in attributes.items()})

    def end(self, tag: str) -> None:
        self.leave(self.path.pop())

    def close(self) -> None:
        pass

    def parse_html(self, markup: str) -> None:
        self._feed(etree.HTMLParser(target=self, no_network=True, huge_tree=True), markup)  # type: ignore[arg-type]

    def parse_xml(self, markup: str) -> None:
        markup = self._with_characters(markup) if "&" in markup else markup
        parser = etree.XMLParser(target=self, resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        self._feed(parser, markup)

    def _with_characters(self, markup: str) -> str:
        own, has_dtd = set(_OWN_ENTITY.findall(markup)), _OUTSIDE_DTD.search(markup, 0, 100_000)
        unknown: dict[str, None] = {}

        def character(entity: re.Match[str]) -> str:
            if entity[1] in own:
                return entity[0]
            if known := _CHARACTERS.get(f"{entity[1]};"):
                return escape(known)
            if has_dtd:
                unknown[entity[0]] = None
            return "" if has_dtd else entity[0]

        markup = _ENTITY.sub(character, markup)
        if unknown:
            self.unread.add(f"entities that another file defines ({' '.join(list(unknown)[:5])})")
        return markup

    def _feed(self, parser: etree.XMLParser | etree.HTMLParser, markup: str) -> None:
        declaration = _DECLARATION.match(markup)
        try:
            for at in range(declaration.end() if declaration else 0, len(markup), _CHUNK):
                parser.feed(markup[at : at + _CHUNK])
                if time.monotonic() > self._deadline:
                    raise limits.too_slow()
            parser.close()
        except etree.XMLSyntaxError as error:
            raise Refusal(f"The file's markup is damaged or relies on other files: {error.msg}.") from error


class Outline(Handler):
    """The attributes and texts of a small XML file's elements, such as a list of properties."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.elements: dict[str, list[Attributes]] = {}
        self._texts: dict[str, list[list[str]]] = {}
        self.parse_xml(markup)

    def enter(self, name: str, attributes: Attributes) -> None:
        self.elements.setdefault(name, []).append(attributes)
        self._texts.setdefault(name, []).append([])

    def data(self, text: str) -> None:
        if self.path:
            self._texts[self.path[-1]][-1].append(text)

    def texts(self, name: str) -> list[str]:
        return [one_line("".join(pieces)) for pieces in self._texts.get(name, [])]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")


def one_line(text: str) -> str:
    return " ".join(normalise_characters(text).split())
