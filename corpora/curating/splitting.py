"""Splitting a text into parts. They take its place, and it stays out of sight so that the split can be undone."""

from collections.abc import Iterable

from django.db import transaction

from corpora.binary_rows import insert
from corpora.curating import editing, labelling, removal
from corpora.curating.structure import structure_of
from corpora.intake.importing import version_of
from corpora.models import Annotation, Text, Version
from corpora.models.content import IMPORTED, WHOLE
from corpora.tagging import tag_in_background
from projects.access import require
from projects.activity import record
from projects.models import User
from stylolib.errors import Refusal
from stylolib.reading import splitting
from stylolib.text.documents import title_of
from stylolib.text.works import PART_OF


@transaction.atomic
def split(
    *, text: Text, user: User, seen: int, into: str = "parts", at: Iterable[int] = (), tag: bool = True
) -> list[Text]:
    """`seen` is the version that the user saw. A part that is split gives way to parts of the same whole."""
    corpus, every = text.corpus, Text.including_parts.filter(corpus=text.corpus)
    require(corpus.can_edit(user))
    editing.lock(text, seen)
    if not text.version.is_running_text:
        raise Refusal("This is a column of a frequency table: it has no parts.")
    if every.filter(pool=text).exists():
        raise Refusal("This is a pooled sample: to have its texts again, undo the pooling.")
    structure = structure_of(seen)
    found = splitting.parts(title_of(text.name), structure, into, at)
    if taken := every.filter(name__in=[part.name for part in found]).first():
        raise Refusal(f"The corpus has a text named “{taken.name}” already: delete it first.")
    own = text.version.annotations.filter(tool=IMPORTED).exclude(layer=Annotation.Layer.UNCUT).first()
    made = [
        version_of(reading, text.language)
        for reading in splitting.readings(structure, found, own.tokens() if own else None)
    ]
    # Purging the whole finds by this the parts that runs still hold.
    header = {key: digest for key, digest in text.version.header.items() if key.startswith(WHOLE)}
    for version, _ in made:
        version.corpus, version.header = corpus, header | {WHOLE + text.name: text.version.digest}
    insert(Version, (version for version, _ in made))
    insert(Annotation, (layer for _, layers in made for layer in layers))
    labels = {"work": text.work, "language": text.language, "fields": {PART_OF: text.name} | text.fields}
    parts = Text.objects.bulk_create(
        Text(corpus=corpus, name=part.name, version=version, whole_id=text.whole_id or text.pk, **labels)
        for part, (version, _) in zip(found, made, strict=True)
    )
    if text.whole_id:
        removal.remove_texts(corpus, [text])
    else:
        every.filter(pk=text.pk).update(is_split=True)
    if tag:
        tag_in_background(Text.objects.filter(pk__in=[part.pk for part in parts]))
    record(
        project=corpus.project,
        user=user,
        did=f"split “{text.name}” into {len(parts):,} parts in",
        what=corpus,
    )
    return parts


@transaction.atomic
def undo(*, part: Text, user: User) -> Text:
    """Bring back the text as it was split, with the author, work and language that all its parts now have."""
    corpus, every = part.corpus, Text.including_parts.filter(corpus=part.corpus).with_labels()
    require(corpus.can_edit(user))
    labelling.lock(corpus)
    whole = every.filter(pk__in=every.filter(pk=part.pk).values("whole")).first()
    if whole is None:
        raise Refusal("This text is not a part of another, or no longer is.")
    parts = list(every.filter(whole=whole))
    if any(own.pool_id for own in parts):
        raise Refusal("Some of the parts are pooled into samples: undo that first.")
    if len({(own.work_id, own.language) for own in parts}) == 1:
        whole.work, whole.language = parts[0].work, parts[0].language
    whole.is_split = False
    whole.save(update_fields=["is_split"])
    labelling.save([whole])
    removal.remove_texts(corpus, parts)
    record(project=corpus.project, user=user, did="undid the splitting of", what=whole)
    return whole
