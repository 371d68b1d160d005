"""A run as one self-contained document. HTML and PDF are both set from the same plain data."""

import base64
import json
from collections.abc import Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.formats import date_format

from analysis.exports import methods
from analysis.exports.layout import laid_out
from analysis.exports.typesetting import typeset
from analysis.models import Run, RunText
from projects.models import User
from stylolib.progress import Progress, between, silently
from stylolib.reports.charts import palette
from stylolib.reports.exports.shading import shaded
from stylolib.reports.schema import Paragraph, Section, Shading, Table
from stylolib.wording import counted, listed

LONGEST_SHADED = 60_000
DIGEST_LENGTH = 16


def as_html(run: Run, user: User, progress: Progress = silently) -> bytes:
    content = _content(run, user, progress)
    sections = [*content["sections"], *content["appendix"]]
    for block in (block for section in sections for block in section["blocks"] if "svg" in block):
        # As an image, a drawing can neither run anything nor clash with another's ids.
        block["base64"] = base64.b64encode(block["svg"].encode()).decode()
    return render_to_string("analysis/full_report.html", content | {"sections": sections}).encode()


def as_pdf(run: Run, user: User, progress: Progress = silently) -> bytes:
    return typeset(json.dumps(_content(run, user, progress), ensure_ascii=False))


def _content(run: Run, user: User, progress: Progress) -> dict[str, Any]:
    texts = list(run.texts.select_related("version").defer("version__content", "version__cuts"))
    main = [*(section for section in run.report.sections if not section.folded), *methods.sections(run)]
    appendix = [*(section for section in run.report.sections if section.folded), _corpus(run, texts)]

    def shade(shading: Shading) -> dict[str, Any]:
        return _shading(shading, texts[shading.document], user)

    by = f" · asked by {run.asked_by}" if run.asked_by else ""
    return {
        "title": run.name,
        "byline": f"{run.project.name} · run {run.pk} · {date_format(run.created, 'j F Y')}{by}",
        "question": run.project.question,
        "answer": run.report.answer,
        "sections": laid_out(main, shade, between(progress, 0, 0.7)),
        "appendix": laid_out(appendix, shade, between(progress, 0.7, 0.9)),
        "colours": palette.COLOURS,
    }


def _corpus(run: Run, texts: Sequence[RunText]) -> Section:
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
                # With its words known, a short text's digest would confirm a guess at their order.
                None if t.position in run.closed_texts else t.version.digest[:DIGEST_LENGTH],
            ]
            for t in texts
        ],
        note="The last column begins the digest of the cleaned text.",
    )
    return Section(title="The corpus", blocks=[Paragraph(text=summary), table])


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
