"""Judging the questioned texts together, as one writer's."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from stylolib.questions.base import Experiment, Study
from stylolib.questions.groups import value_of
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Report, Section, Shading, Table
from stylolib.text.documents import Document
from stylolib.text.joining import Joined, JoiningStore
from stylolib.text.samples import Sample

MOST_PARTS_SHADED = 20
ASSUMPTION = "The texts were judged together, which takes it as given that one person wrote them all."


class Together(Experiment):
    answers_each_text: ClassVar[bool] = True

    together: bool = Field(
        False,
        title="The questioned texts are all by one writer",
        description="Judge them as one text, which short messages need for a firm answer. Texts that differ in "
        "their field “claimed” stay apart.",
        json_schema_extra={"main": True},
    )

    def joined(self, documents: Sequence[Document], *, repeats: bool = True) -> Sequence[Document]:
        """It reads only labels, unless it is to leave out `repeats`, which are no further evidence."""
        groups = defaultdict(list)
        for text in documents if self.together else ():
            if self.is_questioned(text) and text.is_running_text and text.characters:
                groups[" ".join((value_of(text, "claimed") or "").casefold().split())].append(text)
        if not (several := [parts for parts in groups.values() if parts[1:]]):
            return documents
        store, taken = JoiningStore(), {part for parts in several for part in parts}
        # What has no characters would otherwise stand alone.
        kept = [
            own for own in documents if own not in taken and (own.characters or not self.is_questioned(own))
        ]
        result = list(map(store.single, kept))
        for parts in several:
            claimed = value_of(parts[0], "claimed")
            name = f"{len(parts):,} texts {f'claimed for {claimed}' if claimed else 'in question'}, together"
            distinct = parts if repeats else list({part.text: part for part in parts}.values())
            result.append(store.joined(distinct, name))
        return result

    def is_questioned(self, text: Document) -> bool:
        return value_of(text, getattr(self, "classify_by", "")) is None

    def run(self, study: Study) -> Report:
        documents = self.joined(study.documents, repeats=False)
        report = super().run(replace(study, documents=documents))
        if not (joined := {text.id: text for text in documents if isinstance(text, Joined)}):
            return report
        for section in report.sections:
            section.blocks = [own for block in section.blocks for own in _of_parts(block, joined)]
        report.answer.append(f"{ASSUMPTION} {report.answer.pop()}" if report.answer[1:] else ASSUMPTION)
        report.sections.append(_parts_section(list(joined.values())))
        report.data["together"] = {text.name: [part.name for part in text.parts] for text in joined.values()}
        return report


def _parts_section(texts: Sequence[Joined]) -> Section:
    rows: list[list[Cell]] = [
        [Link.to(Sample.whole(part)), part.word_count, text.name] for text in texts for part in text.parts
    ]
    table = Table(
        title="The texts that were joined", columns=["Text", "Words", "Part of"], rows=rows, holds="figures"
    )
    return Section(
        title="Judged together",
        blocks=[Paragraph(text="A text that is repeated counts once."), table],
        folded=True,
    )


def _of_parts(block: Block, joined: Mapping[int, Joined]) -> Iterator[Block]:
    """A joined text is stored nowhere, so whatever points into it must point into its parts."""
    if isinstance(block, Shading) and block.document in joined:
        yield from _shadings(block, joined[block.document])
        return
    if isinstance(block, Table):
        block.rows = [[_relinked(cell, joined) for cell in row] for row in block.rows]
        if block.holds == "quotations":
            block.holds = "anything"  # a quotation may run on into the next part
    yield block


def _relinked(cell: Cell, joined: Mapping[int, Joined]) -> Cell:
    if not isinstance(cell, Link) or cell.document not in joined:
        return cell
    if not cell.end:
        return cell.text
    text = joined[cell.document]
    at = bisect_right(text.starts, cell.start) - 1
    part, start = text.parts[at], text.starts[at]
    return Link(
        text=cell.text, document=part.id, start=cell.start - start, end=min(cell.end - start, part.characters)
    )


def _shadings(shading: Shading, text: Joined) -> Iterator[Shading]:
    for part, start in list(zip(text.parts, text.starts, strict=True))[:MOST_PARTS_SHADED]:
        stretches = [
            own.model_copy(
                update={"start": max(own.start - start, 0), "end": min(own.end - start, part.characters)}
            )
            for own in shading.stretches
            if own.start < start + part.characters and own.end > start
        ]
        if stretches:
            note = shading.note if part is text.parts[0] else ""
            yield shading.model_copy(
                update={"title": part.title, "document": part.id, "stretches": stretches, "note": note}
            )
