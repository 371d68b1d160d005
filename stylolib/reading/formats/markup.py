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
_NAMED_CHARACTER = re.compile(r"&(\w{2,32};)")
_CHUNK = 1 << 18
_DEEPEST = 2000


class Handler:
    """Receives a document's elements under their local names. `path` holds the open ones."""

    def __init__(self) -> None:
        self.path: list[str] = []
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
        self.path.append(tag.rpartition("}")[2])
        self.enter(self.path[-1], {key.rpartition("}")[2]: value for key, value in attributes.items()})

    def end(self, tag: str) -> None:
        self.leave(self.path.pop())

    def close(self) -> None:
        pass

    def parse_html(self, markup: str) -> None:
        self._feed(etree.HTMLParser(target=self, no_network=True, huge_tree=True), markup)  # type: ignore[arg-type]

    def parse_xml(self, markup: str) -> None:
        # Editions rely on a DTD for names like &mdash;, and we load none.
        markup = _NAMED_CHARACTER.sub(
            lambda name: escape(html5[name[1]]) if name[1] in html5 else name[0], markup
        )
        parser = etree.XMLParser(target=self, resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        self._feed(parser, markup)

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
    """The attributes and first text of a small XML file's elements, such as a list of properties."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.elements: dict[str, list[Attributes]] = {}
        self._texts: dict[str, list[str]] = {}
        self.parse_xml(markup)

    def enter(self, name: str, attributes: Attributes) -> None:
        self.elements.setdefault(name, []).append(attributes)

    def data(self, text: str) -> None:
        if self.path and len(self.elements[self.path[-1]]) == 1:
            self._texts.setdefault(self.path[-1], []).append(text)

    def text(self, name: str) -> str:
        return one_line("".join(self._texts.get(name, [])))


def one_line(text: str) -> str:
    return " ".join(normalise_characters(text).split())
