"""What an upload says about texts that the corpus had already."""

from corpora.curating import labelling
from corpora.models import Batch, Text
from stylolib.reading.metadata.labels import Description, Sheet, describe


def label(batch: Batch, description: Description) -> labelling.Label:
    return labelling.label(None if batch.questioned else description.author, description.work)


def apply(batch: Batch) -> list[int]:
    """Relabel those texts, note on the batch what changed, and give their ids."""
    sheet = Sheet(batch.rows)
    if not (sheet.rows or batch.relabel or batch.questioned):
        return []
    handed_in = set(batch.texts().values_list("pk", flat=True))
    texts = list(batch.corpus.texts.with_labels())
    wanted = {}
    for text in texts:
        if text.pk in handed_in:
            afresh = batch.relabel
            description = describe(text.name, text.version.header, sheet) if afresh else _amended(text, sheet)
            wanted[text] = (
                label(batch, description),
                batch.language or description.language,
                description.fields,
            )
        elif sheet.row_for(text.name):
            description = _amended(text, sheet)
            wanted[text] = (
                labelling.label(description.author, description.work),
                description.language,
                description.fields,
            )
    works = labelling.works_for(batch.corpus, (own for own, _, _ in wanted.values()))
    changed = []
    for text, (own, language, fields) in wanted.items():
        before = _facts(text)
        text.work, text.language, text.fields = works[own], language or text.language, fields
        if (after := _facts(text)) != before:
            changed.append(text)
            batch.changes += [
                [text.name, name, before.get(name, ""), after.get(name, "")]
                for name in before | after
                if before.get(name) != after.get(name)
            ]
    labelling.save(changed)
    batch.unmatched = sheet.unmatched(text.name for text in texts)
    batch.save(update_fields=["changes", "unmatched"])
    return [text.pk for text in changed]


def _amended(text: Text, sheet: Sheet) -> Description:
    """The sheet changes only what it has a column for, so labels that people gave by hand survive it."""
    row = (sheet.row_for(text.name) or {}) | {"file": "text"}
    present = {**text.fields, "author": text.author_name or "", "title": text.work.title}
    return describe("text", present, Sheet([row]))


def _facts(text: Text) -> dict[str, str]:
    author = text.author_name or "(questioned)"
    return {**text.fields, "author": author, "work": text.work.title, "language": text.language}
