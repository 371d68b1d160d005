"""Reports with less in them: for readers outside the project, after a purge, and on texts for analysis only.

What goes is decided by what each part says it holds, so a part that does not say goes too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from stylolib.reports.schema import (
    FILE_SOURCES,
    Block,
    Cell,
    Chart,
    Files,
    Holds,
    Link,
    Paragraph,
    Report,
    Section,
    Shading,
    Table,
    without_links,
)

LEFT_OUT = "What is missing from this result"


def for_outsiders(report: Report) -> Report:
    """Paragraphs, tables and charts, with nothing that shows or leads to a text."""
    sections = [
        section.model_copy(update={"blocks": blocks})
        for section in report.sections
        if (blocks := [_unlinked(b) for b in section.blocks if isinstance(b, Paragraph | Table | Chart)])
    ]
    return Report(answer=report.answer, sections=sections)


def _unlinked(block: Block) -> Block:
    if isinstance(block, Paragraph):
        return block
    block = block.model_copy(update={"note": without_links(block.note)})
    if not isinstance(block, Table):
        return block
    rows = [[cell.text if isinstance(cell, Link) else cell for cell in row] for row in block.rows]
    return block.model_copy(update={"rows": rows})


@dataclass(frozen=True)
class Redaction:
    """Takes from a report what it must not tell of the `texts`, which are given by position."""

    texts: Collection[int]
    keeps: Collection[Holds]
    # Whether figures about single passages of those texts stay.
    keeps_passages: bool
    reason: str

    def apply(self, report: Report) -> Report:
        data = self._data(report)
        sections = [
            section.model_copy(update={"blocks": blocks})
            for section in report.sections
            if (blocks := [left for block in section.blocks if (left := self._block(block, data))])
        ]
        if report.holds in self.keeps and len(data) == len(report.data) and sections == report.sections:
            return report
        return self._rebuilt(report, sections, data)

    def answer_only(self, report: Report) -> Report:
        return self._rebuilt(report, [], {})

    def losses(self, report: Report) -> list[str]:
        """What `apply` would take, for users."""
        data, lost = self._data(report), [] if report.holds in self.keeps else ["its answer"]
        for block in (block for section in report.sections for block in section.blocks):
            if (left := self._block(block, data)) == block:
                continue
            if isinstance(block, Files):
                lost += [name for name in block.files if FILE_SOURCES[name] not in data]
            elif isinstance(block, Paragraph):
                lost.append("a paragraph")
            else:
                lost.append(f"{'part of ' if left else ''}“{block.title}”")
        return list(dict.fromkeys(lost + ["the terms in its data"] * (len(data) < len(report.data))))

    def _rebuilt(self, report: Report, sections: list[Section], data: dict[str, Any]) -> Report:
        note = Section(title=LEFT_OUT, blocks=[Paragraph(text=self.reason, caution=True)])
        keeps_answer = report.holds in self.keeps
        return Report(
            answer=report.answer
            if keeps_answer
            else ["The answer is left out, since it could quote a text."],
            sections=sections if note in sections else [*sections, note],
            data=data,
            holds=report.holds if keeps_answer else "figures",
            data_holds={key: holds for key, holds in report.data_holds.items() if key in data},
        )

    def _data(self, report: Report) -> dict[str, Any]:
        return {
            key: value
            for key, value in report.data.items()
            if report.data_holds.get(key, report.holds) in self.keeps
        }

    def _block(self, block: Block, data: dict[str, Any]) -> Block | None:
        if isinstance(block, Files):
            files = {name: text for name, text in block.files.items() if FILE_SOURCES[name] in data}
            return block.model_copy(update={"files": files}) if files else None
        if isinstance(block, Shading):
            return None if block.document in self.texts else block
        if isinstance(block, Table) and block.holds in (*self.keeps, "quotations"):
            rows = [row for row in block.rows if self._keeps_row(row, quotes=block.holds == "quotations")]
            return block.model_copy(update={"rows": rows}) if rows or not block.rows else None
        if isinstance(block, Chart) and not self.keeps_passages and self._draws_passages(block.spec):
            return None
        return block if block.holds in self.keeps else None

    def _keeps_row(self, row: list[Cell], *, quotes: bool) -> bool:
        links = [cell for cell in row if isinstance(cell, Link)]
        theirs = [link for link in links if link.document in self.texts]
        if quotes:
            return bool(links) and not theirs
        return self.keeps_passages or not any(link.end for link in theirs)

    def _draws_passages(self, part: Any) -> bool:
        if isinstance(part, dict):
            is_passage = "start" in part and part.get("document") in self.texts
            return is_passage or any(map(self._draws_passages, part.values()))
        return isinstance(part, list) and any(map(self._draws_passages, part))


def purge_of(texts: Collection[int]) -> Redaction:
    reason = (
        "A text that this run read was purged, and with it the word lists and whatever could quote that text."
    )
    return Redaction(texts, keeps=["figures"], keeps_passages=True, reason=reason)
