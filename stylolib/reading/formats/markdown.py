"""Markdown (CommonMark, with tables, footnotes, front matter and Pandoc's attributes), read as its page."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from stylolib.reading.formats.markup import Attributes, one_line
from stylolib.reading.formats.webpages import Page
from stylolib.reading.formats.writer import HIDDEN, Role, unread
from stylolib.reading.metadata.stated import authorship, field_named
from stylolib.reading.reading import Reading

_ROLES = {"pre": Role("\n\n", "Code"), "s": unread("struck-out words")}
_FENCED_DIV = re.compile(r"^:::.*", re.MULTILINE)
_CLASSES = {"footnote-ref": Role(cut="Note marker"), "footnote-backref": HIDDEN}


class _Page(Page):
    def role(self, name: str, attributes: Attributes) -> Role:
        return _ROLES.get(name) or _CLASSES.get(attributes.get("class", "")) or super().role(name, attributes)


def read_markdown(text: str) -> Reading:
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(attrs_plugin, spans=True, allowed=["class"])
    header: dict[str, str] = {}
    # Between two rules at the top there may as well be prose.
    if text.startswith("---") and (fields := _front_matter(text[3:50_000].partition("\n---")[0])):
        parser.use(front_matter_plugin)
        header = {name: value for name, value in _stated(fields) if value}
    page = _Page()
    page.parse_html(f"<html><body>{parser.render(_FENCED_DIV.sub('', text))}</body></html>")
    reading = page.reading()
    return replace(reading, header=dict(reading.header) | header)


def _front_matter(block: str) -> dict[str, object]:
    try:
        fields = yaml.load(block, yaml.BaseLoader)  # builds only strings, lists and mappings
    except yaml.YAMLError, RecursionError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _stated(fields: dict[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        name = field_named(key)
        if name == "author":
            people = value if isinstance(value, list) else [value]
            names = [person.get("name") if isinstance(person, dict) else person for person in people]
            yield from authorship(one_line(name) for name in names if isinstance(name, str)).items()
        elif name and isinstance(value, str):
            yield name, one_line(value)
