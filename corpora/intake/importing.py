"""From files to texts. The site, the admin and the command line all come through `receive`."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from corpora.binary_rows import insert, raw_rows, update
from corpora.curating import history, labelling, removal
from corpora.curating.cuts import seams_of
from corpora.curating.structure import layer_of
from corpora.editions.surveys import request_survey
from corpora.intake import keeping, messages, relabelling, sheets
from corpora.intake.guard import refuse_if_fatal, refusing_surprises, time_limit
from corpora.models import Annotation, Batch, Corpus, Text, Upload, Version
from corpora.models.content import IMPORTED
from corpora.search.indexing import request_index
from corpora.tagging import tag_in_background
from projects.jobs.queue import add_units
from projects.jobs.runner import UnitContext, action
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.batches import Entry, Problem
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.reading.language import detect_language
from stylolib.reading.messages.columns import Choices
from stylolib.reading.messages.message import MESSAGE
from stylolib.reading.metadata.labels import Description, Sheet
from stylolib.reading.reading import Reading
from stylolib.text.overlap import fingerprint
from stylolib.text.tokens import Tokens
from stylolib.text.words import word_mask

BRIEF_MESSAGE = 20_000  # bytes
# Archives are unpacked in stage 0. The stages before the last are for files that are tried again one by one.
SHEETS_STAGE, FILES_STAGE, LAST_STAGE = 1, 2, 32_000


@transaction.atomic
def receive(
    *,
    corpus: Corpus,
    entries: Iterable[Entry | Problem],
    replaces: int | None = None,
    likely_language: str = "",
    tag: bool = True,
    **said: Any,
) -> Batch:
    """Keep the files and queue their import. `said` is as for `new_batch`, and the rest as for `keep`."""
    batch = new_batch(corpus=corpus, **said)
    keep(batch, entries, replaces=replaces, likely_language=likely_language, tag=tag)
    return batch


def new_batch(
    *,
    corpus: Corpus,
    language: str = "",
    questioned: bool = False,
    relabel: bool = False,
    columns: Choices | None = None,
    user: User | None = None,
) -> Batch:
    return Batch.objects.create(
        corpus=corpus,
        job=Job.objects.create(kind="import_files", priority=Job.Priority.IMPORT),
        language=language,
        questioned=questioned,
        relabel=relabel,
        columns=columns or {},
        created_by=user,
    )


def keep(
    batch: Batch,
    entries: Iterable[Entry | Problem],
    *,
    replaces: int | None = None,
    likely_language: str = "",
    tag: bool = True,
) -> None:
    """Call it in a transaction. With `tag`, the texts are tagged and indexed in the background once imported.

    `replaces` is a kept file of messages that is being read again. `likely_language` is for a few short messages.
    """
    job, groups, has_sheets = batch.job, [], False
    for uploads in keeping.groups(keeping.uploads_of(batch, entries)):
        insert(Upload, uploads)
        has_sheets |= any(upload.outcome in Upload.READ_FIRST for upload in uploads)
        groups.append(keeping.waiting(uploads))
    if has_sheets:
        arguments = {"groups": groups, "replaces": replaces, "language": likely_language}
        add_units(job, "read_sheets", [arguments], stage=SHEETS_STAGE)
    else:
        _plan(job, groups)
    add_units(job, "finish_import", [{"tag": tag, "replaces": replaces}], stage=LAST_STAGE)


def _plan(job: Job, groups: Iterable[list[int]]) -> None:
    add_units(job, "import_files", [{"uploads": group} for group in groups if group], stage=FILES_STAGE)


@action
def read_sheets(
    context: UnitContext, groups: Sequence[list[int]] = (), replaces: int | None = None, language: str = ""
) -> None:
    """`groups` are the upload's other files, which wait for what the sheets say of them."""
    batch = Batch.objects.select_related("corpus").filter(job=context.job).first()
    # An earlier attempt may have stored the messages, and stopped only then.
    if batch is None or batch.uploads.exclude(container=None).exists():
        return
    files = sheets.read(context, batch)
    messages.prepare(batch, files, language)
    with transaction.atomic():
        _plan(context.job, [*groups, *messages.keep(batch, files, are_known_files=bool(replaces))])


@dataclass
class _Draft:
    """A file that has been read but not yet stored."""

    upload: Upload
    version: Version
    layers: list[Annotation]
    description: Description
    language: str


@action
def import_files(context: UnitContext, uploads: list[int]) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=context.job).first()
    if batch is None:
        return
    are_many = len(uploads) > keeping.FILES_A_UNIT
    if len(uploads) > 1 and (context.unit.crashes > 1 if are_many else context.unit.attempts):
        # One of these files may be what stopped the last worker.
        stage = min(FILES_STAGE + 1 + context.unit.number, LAST_STAGE - 1)
        add_units(context.job, "import_files", [{"uploads": [pk]} for pk in uploads], stage=stage)
        return
    sheet = Sheet(batch.rows)
    drafts, refused = [], []
    waiting = raw_rows(batch.uploads.filter(pk__in=uploads, outcome=Upload.Outcome.WAITING).defer("columns"))
    chosen = {} if batch.language or batch.relabel else _chosen_languages(batch, waiting)
    for number, upload in enumerate(waiting):
        context.progress(number / len(waiting), "Reading the files")
        try:
            refuse_if_fatal(context)
            # Setting the timer takes longer than reading a message.
            is_brief = upload.container_id and len(upload.data) < BRIEF_MESSAGE
            with refusing_surprises(), nullcontext() if is_brief else time_limit():
                drafts.append(_draft(batch, upload, sheet, chosen.get(upload.name, "")))
        except Refusal as refusal:
            refused.append(keeping.refused(upload, str(refusal)))
    with transaction.atomic():
        insert(Version, (draft.version for draft in drafts))
        insert(Annotation, (layer for draft in drafts for layer in draft.layers))
        keeping.store_refusals(refused)
        _catalogue(batch, drafts)


def _draft(batch: Batch, upload: Upload, sheet: Sheet, chosen: str) -> _Draft:
    text = intake.imported(upload.name, bytes(upload.data), sheet, batch.language or chosen)
    upload.problem = " ".join(text.reading.notices)
    version, layers = version_of(text.reading, text.language)
    version.corpus, version.upload, version.header = batch.corpus, upload, text.header
    if not text.reading.is_running_text:
        version.is_running_text = False
        version.word_count = Frequencies.from_text(text.reading.text).length
    return _Draft(upload, version, layers, text.description, text.language)


def _chosen_languages(batch: Batch, uploads: Iterable[Upload]) -> dict[str, str]:
    """Of the texts that these files replace, by name. One that was only detected is detected again."""
    old = batch.corpus.texts.filter(name__in=[upload.name for upload in uploads if not upload.container_id])
    rows = old.values_list("name", "language", "version__content")
    return {name: language for name, language, content in rows if language != detect_language(content)}


def version_of(reading: Reading, language: str) -> tuple[Version, list[Annotation]]:
    """As `new_version`, with all that it takes to restore the cuts."""
    version, layers = new_version(reading.text, language, reading.tokens, is_message=reading.is_message)
    version.cuts = seams_of(reading)
    if reading.marked:
        layers.append(layer_of(version, reading.marked))
    if reading.cuts and reading.source_tokens:
        uncut = reading.source_tokens.to_bytes()
        layers.append(Annotation(version=version, layer=Annotation.Layer.UNCUT, tool=IMPORTED, data=uncut))
    return version, layers


def new_version(
    text: str, language: str, own_tokens: Tokens | None = None, *, is_message: bool = False
) -> tuple[Version, list[Annotation]]:
    """An unsaved version and its first layers."""
    words, tagged = intake.first_layers(text, own_tokens, is_message=is_message)
    version = Version(
        content=text,
        digest=hashlib.sha256(text.encode()).hexdigest(),
        characters=len(text),
        word_count=int(word_mask(words["form"]).sum()),
    )
    tool = IMPORTED if words is own_tokens else ""
    packed = {"data": words.to_bytes(), "fingerprint": fingerprint(words)}
    layers = [Annotation(version=version, layer=Annotation.Layer.WORDS, tool=tool, **packed)]
    if tagged:
        layer = Annotation.Layer.TAGGED
        layers.append(
            Annotation(version=version, layer=layer, language=language, tool=IMPORTED, data=tagged.to_bytes())
        )
    return version, layers


def _catalogue(batch: Batch, drafts: list[_Draft]) -> None:
    labelling.lock(batch.corpus)
    # Deleting a text takes the files of its name, even while they are being read.
    still_here = set(batch.uploads.filter(pk__in=[d.upload.pk for d in drafts]).values_list("pk", flat=True))
    spare = [draft for draft in drafts if draft.upload.pk not in still_here]
    drafts = [draft for draft in drafts if draft.upload.pk in still_here]
    namesakes = Text.including_parts.filter(corpus=batch.corpus, name__in=[d.upload.name for d in drafts])
    rows = namesakes.values_list(
        "name", "pk", "version", "version__upload__digest", "pool", "is_split", "version__header"
    )
    present: dict[str, list[Any]] = {name: rest for name, *rest in rows}
    taken, replaced, described_anew = [], {}, set()
    for draft in drafts:
        text, version, digest, pool, is_split, header = present.get(draft.upload.name, [None] * 6)
        if digest == draft.upload.digest or pool or is_split:
            draft.upload.outcome, draft.upload.data = Upload.Outcome.UNCHANGED, b""
            if digest != draft.upload.digest:
                state = "pooled into a sample" if pool else "split into parts"
                keeping.refused(draft.upload, f"The text of this name is {state}: undo that first.")
            spare.append(draft)
            continue
        draft.upload.outcome = Upload.Outcome.REPLACED if text else Upload.Outcome.ADDED
        taken.append(draft)
        if text and version:
            replaced[version] = text
            if MESSAGE in draft.version.header and header != draft.version.header:
                described_anew.add(draft.upload.name)
    works = labelling.works_for(
        batch.corpus, (relabelling.label(batch, draft.description) for draft in taken)
    )
    texts = [
        Text(
            corpus=batch.corpus,
            name=draft.upload.name,
            work=works[relabelling.label(batch, draft.description)],
            language=draft.language,
            fields=draft.description.fields,
            version=draft.version,
        )
        for draft in taken
    ]
    # A corrected file keeps the labels that people gave the text, unless a message now states others.
    changed = ["version", "language", "work", "fields"] if batch.relabel else ["version", "language"]
    insert(Text, (text for text in texts if text.name not in present))
    again = [text for text in texts if text.name in present]
    Text.objects.bulk_create(
        again, update_conflicts=True, unique_fields=["corpus", "name"], update_fields=changed
    )
    update(Text, [text for text in texts if text.name in described_anew], ["work", "fields"])
    history.retire(replaced)
    update(Upload, [draft.upload for draft in taken], ["outcome", "problem"])
    if spare:
        keeping.store_refusals(draft.upload for draft in spare)
        Version.objects.filter(pk__in=[draft.version.pk for draft in spare]).only("pk").delete()


@action
@transaction.atomic
def finish_import(context: UnitContext, tag: bool, replaces: int | None = None) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=context.job).first()
    if batch is None:
        return
    labelling.lock(batch.corpus)
    if replaces and batch.texts().exists():
        removal.drop_earlier_reading(batch, replaces)
    relabelled = relabelling.apply(batch)
    labelling.drop_unused(batch.corpus)
    history.forget_old_batches(batch.corpus)
    if tag:
        tag_in_background(batch.texts() | batch.corpus.texts.filter(pk__in=relabelled))
        request_index(batch.corpus_id, Job.Priority.BACKGROUND)
        request_survey(batch.corpus_id)
