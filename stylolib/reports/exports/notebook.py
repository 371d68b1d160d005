"""A report as HTML for Jupyter: no script, and nothing to fetch. It is built as a tree, so text stays text."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from lxml import html
from lxml.html import builder

from stylolib.reports.charts import palette
from stylolib.reports.exports import pictures
from stylolib.reports.exports.shading import shaded
from stylolib.reports.schema import (
    Block,
    Chart,
    Files,
    Paragraph,
    Report,
    Section,
    Shading,
    Table,
    without_links,
)

# A notebook keeps all that it shows. The result's `tables` have every row.
MOST_ROWS, MOST_CHARACTERS = 200, 100_000
# A browser may set the labels in a wider font than the one that they were measured in.
PADDING = {"left": 15, "top": 5, "right": 25, "bottom": 5}
SCROLL = "max-height:26em;overflow:auto"
CAUTION = f"border-left:4px solid {palette.COLOURS[4]};padding-left:.7em"
NOTE = "opacity:.75;font-size:.92em"


def as_html(report: Report, texts: Mapping[int, str]) -> str:
    """`texts` are those that the report shades."""
    answer = [_element("p", sentence, style="font-size:1.15em") for sentence in report.answer]
    if len(answer) > 1:
        answer[-1].set("style", NOTE)
    return _written(*answer, *(_section(section, texts) for section in report.sections))


def chart_html(chart: Chart) -> str:
    return _written(_block(chart, {}))


def _written(*children: Any) -> str:
    # Without these classes, MathJax would set whatever stands between two dollar signs.
    whole = _element("div", *children, **{"class": "tex2jax_ignore mathjax_ignore"}, style="max-width:60em")
    return str(html.tostring(whole, encoding="unicode"))


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    content = (pictures.xml_text(child) if isinstance(child, str) else child for child in children)
    return builder.E(tag, *content, **{name: pictures.xml_text(value) for name, value in attributes.items()})


def _section(section: Section, texts: Mapping[int, str]) -> Any:
    title = _element("summary", section.title, style="font-size:1.15em;font-weight:600;cursor:pointer")
    blocks = (_block(block, texts) for block in section.blocks)
    return _element(
        "details", title, *blocks, style="margin:1em 0", **({} if section.folded else {"open": ""})
    )


def _block(block: Block, texts: Mapping[int, str]) -> Any:
    match block:
        case Paragraph():
            return _element("p", block.text, style=f"margin:.6em 0;{CAUTION if block.caution else ''}")
        case Table():
            body = _table(block)
        case Chart():
            # Inside an image, a drawing can neither run a script nor disturb another's ids.
            drawing = b64encode(pictures.svg({"padding": PADDING} | block.spec).encode()).decode()
            body = _element("img", src=f"data:image/svg+xml;base64,{drawing}", alt=block.title)
        case Shading():
            body = _shading(block, texts.get(block.document, ""))
        case Files():
            items = (
                _element("li", _element("code", f".files[{n!r}]"), f" {use}")
                for n, use in block.files.items()
            )
            body = _element("ul", *items)
    note = [_element("p", without_links(block.note), style=NOTE)] if block.note else []
    return _element("div", _element("div", _element("b", block.title)), body, *note, style="margin:.8em 0")


def _table(table: Table) -> Any:
    sides = [f"text-align:{'right' if numeric else 'left'}" for numeric in table.numeric_columns()]

    def row(tag: str, cells: Any) -> Any:
        return _element(
            "tr", *(_element(tag, cell, style=side) for cell, side in zip(cells, sides, strict=True))
        )

    rows = (
        row("td", map(table.shown, cells, table.columns, strict=True)) for cells in table.rows[:MOST_ROWS]
    )
    parts = _element("thead", row("th", table.columns)), _element("tbody", *rows)
    rest = f"The first {MOST_ROWS} of {len(table.rows):,} rows: .tables has them all."
    more = [_element("p", rest, style=NOTE)] if len(table.rows) > MOST_ROWS else []
    return _element("div", _element("div", _element("table", *parts, style="margin:0"), style=SCROLL), *more)


def _shading(shading: Shading, text: str) -> Any:
    if not text:
        return _element("p", "This text is shared for analysis only, so it cannot be shown.", style=NOTE)

    def shade(words: str, label: str, hue: int, depth: int) -> Any:
        return _element(
            "span", words, title=label, style=f"background:{palette.colour(hue)}{24 + 26 * depth:02x}"
        )

    pieces = shaded(text[:MOST_CHARACTERS], shading)
    legend = [item for label, hue in pieces["hues"] for item in (shade(label, label, hue, 3), " ")]
    prose = []
    for part in pieces["parts"]:
        prose.append(part["plain"])
        if part.get("text"):
            prose.append(shade(part["text"], part["label"], part["hue"], part["depth"]))
    body = _element("div", *prose, dir="auto", style=f"{SCROLL};white-space:pre-wrap")
    rest = f"The first {MOST_CHARACTERS:,} of {len(text):,} characters."
    more = [_element("p", rest, style=NOTE)] if len(text) > MOST_CHARACTERS else []
    return _element("div", _element("p", *legend), body, *more)
