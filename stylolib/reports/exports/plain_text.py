"""A report as plain text."""

import re
from textwrap import fill

from tabulate import tabulate

from stylolib.reports.schema import Paragraph, Report, Table, without_links

WIDTH = 100
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def as_text(report: Report) -> str:
    parts = [fill(sentence, WIDTH) for sentence in report.answer]
    for section in report.sections:
        blocks = [_text(block) for block in section.blocks if isinstance(block, Paragraph | Table)]
        if blocks and not section.folded:
            parts += [f"== {section.title} ==", *blocks]
    # A name in a user's file must not steer the terminal.
    return CONTROLS.sub("\ufffd", "\n\n".join(parts))


def _text(block: Paragraph | Table) -> str:
    if isinstance(block, Paragraph):
        return fill(block.text, WIDTH)
    rows = [
        [block.shown(cell, column) for cell, column in zip(row, block.columns, strict=True)]
        for row in block.rows
    ]
    alignments = ["right" if numeric else "left" for numeric in block.numeric_columns()] if rows else None
    table = tabulate(rows, block.columns, disable_numparse=True, colalign=alignments)
    return "\n".join(filter(None, [block.title, table, fill(without_links(block.note), WIDTH)]))
