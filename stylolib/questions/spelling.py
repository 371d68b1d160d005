"""What a report says of how the texts' spelling was read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from stylolib.editions.respelling import Respelling, Respelt
from stylolib.reports.schema import Block, Cell, Paragraph, Section, Table
from stylolib.text.documents import Document
from stylolib.wording import listed

TITLE = "How the spelling was read"
CHANGES_SHOWN = 30


def regular_forms_note(respelling: Respelling, documents: Sequence[Document]) -> str:
    having = sum(text.is_regularised for text in documents)
    if not having:
        return ""
    which = "every text" if having == len(documents) else f"{having:,} of the {len(documents):,} texts"
    if respelling.uses_regular_forms:
        return (
            f"Words were counted in the regularised forms that the TEI gives for {which}, while lemmas and tags "
            "come from the files or the printed words."
        )
    return f"The TEI gives regularised forms for {which}, and they were not used: see the option “Regularised forms”."


def spelling_sections(respelling: Respelling, documents: Sequence[Document]) -> list[Section]:
    texts = [text for text in documents if isinstance(text, Respelt)]
    regular = regular_forms_note(respelling, documents)
    if not texts:
        return [Section(title=TITLE, blocks=[Paragraph(text=regular)])] if regular else []
    running = [text for text in texts if text.is_running_text]
    changes: Counter[tuple[str, str]] = Counter()
    tokens = 0
    for text in running:
        changes.update(_changes(text))
        tokens += len(text.words)
    extent = f" That changed {changes.total() / tokens:.1%} of the words and marks." if tokens else ""
    steps = " ".join(filter(None, [regular, respelling.description()]))
    done = f"{steps}{extent} Words are named as they were counted, and texts shown as printed."
    blocks: list[Block] = [Paragraph(text=done)]
    table = respelling.table
    if table and (others := sorted({text.language for text in texts} - {table.language})):
        warning = f"The table is for {table.title}, and some texts are in {listed(others)}."
        blocks.append(Paragraph(text=warning, caution=True))
    if changes:
        rows: list[list[Cell]] = [[*pair, times] for pair, times in changes.most_common(CHANGES_SHOWN)]
        columns = ["Printed", "Read as", "Times"]
        blocks.append(Table(title="The commonest changes", columns=columns, rows=rows, holds="words"))
    return [Section(title=TITLE, blocks=blocks)]


def _changes(text: Respelt) -> Counter[tuple[str, str]]:
    old, new = text.printed_forms, text.words["form"]
    pairs, times = np.unique(old.ids.astype(np.int64) * len(new.strings) + new.ids, return_counts=True)
    changes: Counter[tuple[str, str]] = Counter()
    for pair, count in zip(pairs.tolist(), times.tolist(), strict=True):
        before, after = old.strings[pair // len(new.strings)], new.strings[pair % len(new.strings)]
        if before != after:
            changes[before.lower(), after.lower()] += count
    return changes
