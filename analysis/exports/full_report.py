"""A run as one self-contained document. HTML and PDF are both set from the same plain data."""

import base64
import json
from collections.abc import Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.formats import date_format

from analysis.exports import methods
from analysis.exports.typesetting import typeset
from analysis.models import Run, RunText
from projects.models import User
from stylolib.reports.charts import palette
from stylolib.reports.exports import pictures
from stylolib.reports.exports.shading import shaded
from stylolib.reports.schema import Block, Chart, Files, Paragraph, Section, Shading, Table
from stylolib.wording import counted, listed

LONGEST_SHADED = 60_000
MOST_ROWS = 2000
COLUMNS_A_TABLE = 10
DIGEST_LENGTH = 16
TEXT_WIDTH = 170  # millimetres


def as_html(run: Run, user: User) -> bytes:
    content = _content(run, user)
    for block in (block for section in content["sections"] for block in section["blocks"] if "svg" in block):
        # As an image, a drawing can neither run anything nor clash with another's ids.
        block["base64"] = base64.b64encode(block["svg"].encode()).decode()
    return render_to_string("analysis/full_report.html", content).encode()


def as_pdf(run: Run, user: User) -> bytes:
    return typeset(json.dumps(_content(run, user), ensure_ascii=False))


def _content(run: Run, user: User) -> dict[str, Any]:
    texts = list(run.texts.select_related("version").defer("version__content", "version__cuts"))
    sections = [*run.report.sections, _corpus(texts), *methods.sections(run)]
    laid_out = [
        {
            "title": section.title,
            "blocks": [part for block in section.blocks for part in _parts(block, texts, user)],
        }
        for section in sections
    ]
    by = f" · asked by {run.asked_by}" if run.asked_by else ""
    return {
        "title": run.name,
        "byline": f"{run.project.name} · run {run.pk} · {date_format(run.created, 'j F Y')}{by}",
        "question": run.project.question,
        "answer": run.report.answer,
        "sections": [section for section in laid_out if section["blocks"]],
        "colours": palette.COLOURS,
    }


def _corpus(texts: Sequence[RunText]) -> Section:
    known = [text for text in texts if text.author]
    summary = (
        f"{counted(len(texts), 'text')} of {sum(text.version.word_count for text in texts):,} words in all, from "
        f"{listed(sorted({text.corpus for text in texts}))}: {len(known):,} by "
        f"{counted(len({text.author for text in known}), 'known author')}, and {len(texts) - len(known):,} questioned."
    )
    table = Table(
        title="The texts as this run read them",
        columns=["File", "Author", "Work", "Language", "Words", "SHA-256"],
        rows=[
            [
                t.name,
                t.author or "(questioned)",
                t.work,
                t.language,
                t.version.word_count,
                t.version.digest[:DIGEST_LENGTH],
            ]
            for t in texts
        ],
        note="The last column begins the digest of the cleaned text.",
    )
    return Section(title="The corpus", blocks=[Paragraph(text=summary), table])


def _parts(block: Block, texts: Sequence[RunText], user: User) -> list[dict[str, Any]]:
    if isinstance(block, Files):
        return []
    if isinstance(block, Paragraph):
        return [block.model_dump()]
    heading = {"kind": block.kind, "title": block.title, "note": block.note}
    if isinstance(block, Chart):
        drawing = pictures.svg(block.spec, width=TEXT_WIDTH, stretch=False)
        return [{**heading, "svg": drawing, "size": pictures.size(drawing)}]
    if isinstance(block, Shading):
        return [heading | _shading(block, texts[block.document], user)]
    return [heading | part for part in _table(block)]


def _shading(shading: Shading, text: RunText, user: User) -> dict[str, Any]:
    if not text.can_read(user):
        return {
            "hues": [],
            "parts": [],
            "note": "This text is shared for analysis only, so it cannot be shown.",
        }
    if text.version.characters > LONGEST_SHADED:
        return {"hues": [], "parts": [], "note": "This text is too long to print; the site shows it shaded."}
    return shaded(text.version.content, shading)


def _table(table: Table) -> list[dict[str, Any]]:
    """A wide table is set in parts, each with the first column."""
    numeric, width = table.numeric_columns(), len(table.columns)
    rows = table.rows[: max(MOST_ROWS * COLUMNS_A_TABLE // max(width, COLUMNS_A_TABLE), 1)]
    cut = {"note": f"{table.note} The first {len(rows):,} of {len(table.rows):,} rows.".strip()}
    parts = []
    for first in range(1, max(width, 2), COLUMNS_A_TABLE - 1):
        shown = [0, *range(first, min(first + COLUMNS_A_TABLE - 1, width))]
        cells = [[(table.shown(row[n], table.columns[n]), numeric[n]) for n in shown] for row in rows]
        columns = [(table.columns[n], numeric[n]) for n in shown]
        parts.append({"columns": columns, "rows": cells} | (cut if len(rows) < len(table.rows) else {}))
    return parts
