"""Texts grouped by author, or by any other field of their metadata."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from stylolib.errors import Refusal
from stylolib.options import Options
from stylolib.questions.base import Study
from stylolib.text.documents import Document, authors_of
from stylolib.wording import listed


def value_of(document: Document, field: str) -> str | None:
    """No field means the author. A field of the user's own comes before one of ours of the same name."""
    own = {name.casefold(): str(value) for name, value in document.fields.items()}
    ours = {
        "author": document.author,
        "work": document.work,
        "language": document.language,
        "corpus": document.corpus,
    }
    return (ours | own).get(field.strip().casefold() or "author") or None


def require_field(documents: Sequence[Document], field: str) -> None:
    if field and not any(value_of(document, field) for document in documents):
        fields = sorted({"author", "work", *(name for document in documents for name in document.fields)})
        raise Refusal(f"No text has the field “{field}”: choose from {listed(fields, 20)}.")


def members(documents: Sequence[Document], group: str) -> list[Document]:
    field, value = _parted(documents, group)
    require_field(documents, field)
    values = {document: value_of(document, field) for document in documents}
    found = [
        document for document, own in values.items() if own and own.casefold() == value.strip().casefold()
    ]
    if not found:
        choices = sorted({own for own in values.values() if own}) or ["field=value"]
        raise Refusal(f"No text belongs to “{group}”: choose from {listed(choices, 20)}.")
    return found


def others(documents: Sequence[Document], group: str) -> tuple[list[Document], str]:
    """The texts with another value in the group's field, and a name for them."""
    field, inside = _parted(documents, group)[0], set(members(documents, group))
    rest = [document for document in documents if document not in inside and value_of(document, field)]
    values = {value_of(document, field) for document in rest}
    return rest, f"{field}{field and '='}{values.pop()}" if len(values) == 1 else "the others"


def _parted(documents: Sequence[Document], group: str) -> tuple[str, str]:
    """A group is an author's name or `field=value`."""
    if "=" not in group or group in authors_of(documents):
        return "", group
    field, _, value = group.partition("=")
    return field, value


class ByField(Options):
    classify_by: str = Field(
        "",
        max_length=200,
        title="Classify by",
        description="A field such as genre, in place of the author. Texts that lack it are the questioned ones.",
        json_schema_extra={"choices": "fields"},
    )

    def classified(self, study: Study) -> Study:
        """The study with the field's values standing in for authors."""
        if self.classify_by.casefold() in ("", "author"):
            return study
        require_field(study.documents, self.classify_by)
        values = {document: value_of(document, self.classify_by) for document in study.documents}
        writers = defaultdict(set)
        for document, value in values.items():
            writers[value].add(document.author)
        # Validation holds out works. Where it can, it must hold out whole authors instead, or it would
        # credit the field with what only tells one writer from another. The parts of one book stay
        # together whatever their values.
        documents = [
            replace(
                document,
                author=value,
                work=document.author if document.author and len(writers[value]) > 1 else document.work,
                ties=(*document.ties, (document.author, document.work)),
            )
            for document, value in values.items()
        ]
        return replace(study, documents=documents)
