"""Results call a text by the title that a sheet, its header or a curator gave it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from stylolib.reading.metadata.labels import describe
from stylolib.text.documents import Document

LONGEST = 80


def titled(documents: Sequence[Document]) -> list[Document]:
    """A title that several texts share would not tell them apart, so those keep their files' names."""
    titles = list(map(_title, documents))
    texts_with = Counter(titles)
    return [
        replace(text, given_title=title) if title and texts_with[title] == 1 else text
        for text, title in zip(documents, titles, strict=True)
    ]


def _title(text: Document) -> str:
    """A message's work is its thread, and a work that is also a tie is a caller's group."""
    title = text.fields.get("title") or text.work
    is_message = "#" in text.name or text.name.lower().endswith(".eml")
    if is_message or title in (text.name, *text.ties) or len(title) > LONGEST:
        return ""
    if title == describe(text.name, {}).work:
        return ""
    return title if text.author is None or text.author in title else f"{text.author}: {title}"
