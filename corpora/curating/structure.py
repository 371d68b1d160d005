"""A version's structure. Markup's is a stored layer; the rest follows from the headings and speakers among its cuts."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from django.db import transaction
from django.db.models import Q

from corpora.binary_rows import raw_rows
from corpora.curating.cuts import reading_of
from corpora.models import Annotation, Upload, Version
from stylolib.errors import Refusal
from stylolib.reading.aligning import carried
from stylolib.reading.files import read
from stylolib.reading.intake import refusing_surprises
from stylolib.reading.reading import Reading
from stylolib.text.structure import (
    REGULAR_FORM,
    REGULARISED,
    Span,
    Structure,
    as_layer,
    from_layer,
    is_regularised,
)


def structures(versions: Collection[int]) -> dict[int, Structure]:
    return {pk: Structure(reading.text, reading.spans) for pk, reading in readings(versions).items()}


def structure_of(version: int) -> Structure:
    return structures([version])[version]


def readings(versions: Collection[int]) -> dict[int, Reading]:
    """Each version before its cuts, with its structure."""
    rows = Version.objects.filter(pk__in=versions)
    found = {pk: reading_of(content, cuts) for pk, content, cuts in rows.values_list("pk", "content", "cuts")}
    layers = Annotation.objects.filter(version__in=versions, layer=Annotation.Layer.STRUCTURE)
    marked = {layer.version_id: tuple(from_layer(layer.tokens())) for layer in raw_rows(layers)}
    is_tei = Q(upload__name__iendswith=".xml") | Q(upload__name__iendswith=".tei")
    for pk, upload in rows.filter(is_tei).exclude(pk__in=marked).values_list("pk", "upload"):
        marked[pk] = _recovered(pk, upload, found[pk])
    return {pk: replace(reading, marked=marked.get(pk)) for pk, reading in found.items()}


def layer_of(version: Version, spans: Collection[Span]) -> Annotation:
    """Its places are those of the text before its cuts, so a cut that is restored has its structure too."""
    tool, data = REGULARISED * is_regularised(spans), as_layer(list(spans)).to_bytes()
    return Annotation(version=version, layer=Annotation.Layer.STRUCTURE, tool=tool, data=data)


def regularised(versions: Collection[int]) -> set[int]:
    """Those whose files gave regular forms. The layer's tool says so, to spare each run reading it."""
    layers = Annotation.objects.filter(version__in=versions, layer=Annotation.Layer.STRUCTURE)
    return set(layers.filter(tool__startswith=REGULARISED).values_list("version", flat=True))


def _recovered(pk: int, upload: int, old: Reading) -> tuple[Span, ...]:
    """Earlier releases kept no markup, so the file is read again. The version's text stays as it is."""
    spans, file = old.outline, Upload.objects.filter(pk=upload).first()
    with suppress(Refusal), refusing_surprises():
        if file and (new := read(file.name, bytes(file.data))).marked is not None:
            # Those releases put regular forms into the text itself, or ignored them.
            marked = (span for span in new.marked if span.kind not in (REGULAR_FORM, REGULARISED))
            spans = tuple(carried(marked, new.source, old.source))
    with transaction.atomic():
        # A purge locks the version too, so it either removes this layer or has emptied the version.
        whole = Version.objects.filter(pk=pk).exclude(digest="").select_for_update(no_key=True).only("pk")
        Annotation.objects.bulk_create([layer_of(version, spans) for version in whole], ignore_conflicts=True)
    return spans
