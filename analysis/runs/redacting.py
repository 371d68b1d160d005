"""Reports with less in them: for readers outside the project, and after a purge."""

from collections.abc import Collection
from typing import Any

from stylolib.reports.schema import Block, Chart, Link, Paragraph, Report, Section, Table

# The job types whose answers name only texts, authors and settings. Others may list words.
WORDLESS_ANSWERS = ("attribute", "verify", "rolling", "evaluate", "sweep")
# The keys of a report's data that hold only verdicts, labels and numbers.
FIGURES = ("method", "validation", "correct", "total", "accuracy", "interval", "protocol")
RESULT_FIGURES = ("file", "author", "scores", "probabilities", "verdict", "candidate", "likelihood_ratio")
VERDICTS = ("attributed", "inconclusive", "none of these")
HEADINGS = (
    *("Text", "Words", "Rank", "Candidate", "Best candidate", "Runner-up", "Verdict", "Lead", "Probability"),
    *("Distance", "Score", "Author", "Attributed to", "Tested", "Right", "Accuracy"),
)
WITHDRAWN = "This result could quote a text that has been purged, so it has been removed."


def for_outsiders(report: Report) -> Report:
    """Paragraphs, tables and charts, with nothing that shows or leads to a text."""
    sections = [
        section.model_copy(update={"blocks": blocks})
        for section in report.sections
        if (blocks := [_unlinked(b) for b in section.blocks if isinstance(b, Paragraph | Table | Chart)])
    ]
    return Report(answer=report.answer, sections=sections)


def without_quotations(report: Report, kind: str, labels: Collection[str]) -> Report:
    """Only what is known to hold no word of any text. `labels` are the names of authors and texts."""
    data: dict[str, Any] = {key: report.data[key] for key in FIGURES if key in report.data}
    if results := report.data.get("results"):
        data["results"] = [{key: one[key] for key in RESULT_FIGURES if key in one} for one in results]
    allowed = {*labels, *VERDICTS}
    tables: list[Block] = [
        Table(title=table.title, columns=table.columns, rows=table.rows, formats=table.formats)
        for section in for_outsiders(report).sections
        for table in section.blocks
        if isinstance(table, Table)
        and set(table.columns) <= set(HEADINGS)
        and all(cell in allowed for row in table.rows for cell in row if isinstance(cell, str))
    ]
    answer = report.answer if kind in WORDLESS_ANSWERS else [WITHDRAWN]
    sections = [Section(title="The figures that remain", blocks=tables)] if tables else []
    return Report(answer=answer, sections=sections, data=data)


def _unlinked(block: Block) -> Block:
    if not isinstance(block, Table):
        return block
    rows = [[cell.text if isinstance(cell, Link) else cell for cell in row] for row in block.rows]
    return block.model_copy(update={"rows": rows})
