"""From files to texts. The site, the admin and the command line all come through `receive`."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from corpora.binary_rows import insert, raw_rows
from corpora.curating import history, labelling
from corpora.curating.cuts import seams_of
from corpora.editions.surveys import request_survey
from corpora.intake import relabelling
from corpora.intake.guard import refusing_surprises, time_limit
from corpora.models import Annotation, Batch, Corpus, Text, Upload, Version
from corpora.models.content import IMPORTED
from corpora.search.indexing import request_index
from corpora.tagging import tag_in_background
from projects.jobs.queue import add_units
from projects.jobs.runner import MOST_CRASHES, UnitContext, action
from projects.models import Job, Unit, User
from stylolib.errors import Refusal
from stylolib.reading import intake, limits
from stylolib.reading.batches import Entry, Problem, is_sheet
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.reading.language import detect_language
from stylolib.reading.metadata.labels import Description, Sheet
from stylolib.reading.reading import Reading
from stylolib.text.overlap import fingerprint
from stylolib.text.tokens import Tokens
from stylolib.text.words import word_mask

BYTES_A_UNIT = 1_500_000
FILES_A_UNIT = 100
# Sheets are read in stage 0. The stages in between are for files that are tried again one by one.
FILES_STAGE, LAST_STAGE = 1, 32_000


@transaction.atomic
def receive(
    *,
    corpus: Corpus,
    entries: Iterable[Entry | Problem],
    language: str = "",
    questioned: bool = False,
    relabel: bool = False,
    tag: bool = True,
    user: User | None = None,
) -> Batch:
    """Keep the files and queue their import. With `tag`, they are then tagged and indexed in the background."""
    job = Job.objects.create(kind="import_files", priority=Job.Priority.IMPORT)
    batch = Batch.objects.create(
        corpus=corpus, job=job, language=language, questioned=questioned, relabel=relabel, created_by=user
    )
    units, has_sheets = [], False
    for uploads in _groups(_uploads(batch, entries)):
        insert(Upload, uploads)
        has_sheets |= any(upload.outcome == Upload.Outcome.SHEET for upload in uploads)
        if waiting := [upload.pk for upload in uploads if upload.outcome == Upload.Outcome.WAITING]:
            units.append({"uploads": waiting})
    if has_sheets:
        add_units(job, "read_sheets", [{}])
    add_units(job, "import_files", units, stage=FILES_STAGE)
    add_units(job, "finish_import", [{"tag": tag}], stage=LAST_STAGE)
    return batch


def _uploads(batch: Batch, entries: Iterable[Entry | Problem]) -> Iterator[Upload]:
    texts = list(
        Text.including_parts.filter(corpus=batch.corpus).values_list("name", "version__upload__digest")
    )
    present = dict(texts)
    # A file that comes again by itself, or in another folder, is still the same file. Commands report paths.
    moved = {} if batch.relabel else {(name.rpartition("/")[2], digest): name for name, digest in texts}
    # A corrected file that comes without its folder is the text of that name, if there is only one.
    alone = {name.rpartition("/")[2]: name for name in present}
    namesakes = Counter(name.rpartition("/")[2] for name in present)
    corrects = not (batch.relabel or batch.questioned)
    seen: dict[str, str] = {}
    for entry in entries:
        upload = Upload(batch=batch, name=intake.text_name(entry.name), data=b"")
        if isinstance(entry, Problem):
            yield _refused(upload, entry.cause)
            continue
        upload.digest = hashlib.sha256(entry.data).hexdigest()
        if corrects and namesakes[upload.name] == 1:
            upload.name = alone[upload.name]
        elif upload.name not in present:
            upload.name = moved.get((upload.name.rpartition("/")[2], upload.digest), upload.name)
        if upload.name in seen:
            if seen[upload.name] != upload.digest:
                yield _refused(upload, intake.SAME_NAME)
            continue
        seen[upload.name] = upload.digest
        try:
            limits.check_size(len(entry.data))
        except Refusal as refusal:
            yield _refused(upload, str(refusal))
            continue
        if present.get(upload.name) == upload.digest:
            upload.outcome = Upload.Outcome.UNCHANGED
        else:
            upload.data = entry.data
            upload.outcome = Upload.Outcome.SHEET if is_sheet(upload.name) else Upload.Outcome.WAITING
        yield upload


def _refused(upload: Upload, problem: str) -> Upload:
    upload.outcome, upload.problem, upload.data = Upload.Outcome.REFUSED, normalise_characters(problem), b""
    return upload


def _store_refusals(uploads: Iterable[Upload]) -> None:
    Upload.objects.bulk_update(uploads, ["outcome", "problem", "data"])


def _groups(uploads: Iterable[Upload]) -> Iterator[list[Upload]]:
    group: list[Upload] = []
    for upload in uploads:
        group.append(upload)
        if len(group) == FILES_A_UNIT or sum(len(member.data) for member in group) >= BYTES_A_UNIT:
            yield group
            group = []
    if group:
        yield group


def _refuse_if_fatal(context: UnitContext) -> None:
    """On its last attempt a unit spares the worker, or it would fail the whole upload."""
    if context.unit.attempts and Unit.objects.filter(pk=context.unit.pk, crashes=MOST_CRASHES - 1).exists():
        raise Refusal("Reading the file stopped the worker every time. Split it, or save it as plain text.")


@action
def read_sheets(context: UnitContext) -> None:
    """The batch's sheets as one. Where they differ, one named metadata has the last word."""
    sheets = Upload.objects.filter(batch__job=context.job, outcome=Upload.Outcome.SHEET)
    rows: list[dict[str, str]] = []
    for upload in sorted(sheets.defer("data"), key=lambda upload: intake.is_main_sheet(upload.name)):
        data = bytes(sheets.values_list("data", flat=True).get(pk=upload.pk))
        try:
            _refuse_if_fatal(context)
            with refusing_surprises(), time_limit():
                sheet = intake.imported_sheet(upload.name, data)
            rows += sheet.rows
            sheets.filter(pk=upload.pk).update(problem=" ".join(sheet.notices))
        except Refusal as refusal:
            _store_refusals([_refused(upload, str(refusal))])
    Batch.objects.filter(job=context.job).update(rows=rows)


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
    if context.unit.attempts and len(uploads) > 1:
        # One of these files may be what stopped the last worker.
        stage = min(FILES_STAGE + 1 + context.unit.number, LAST_STAGE - 1)
        add_units(context.job, "import_files", [{"uploads": [pk]} for pk in uploads], stage=stage)
        return
    sheet = Sheet(batch.rows)
    drafts, refused = [], []
    waiting = raw_rows(batch.uploads.filter(pk__in=uploads, outcome=Upload.Outcome.WAITING))
    chosen = {} if batch.language or batch.relabel else _chosen_languages(batch, waiting)
    for number, upload in enumerate(waiting):
        context.progress(number / len(waiting), "Reading the files")
        try:
            _refuse_if_fatal(context)
            with refusing_surprises(), time_limit():
                drafts.append(_draft(batch, upload, sheet, chosen.get(upload.name, "")))
        except Refusal as refusal:
            refused.append(_refused(upload, str(refusal)))
    with transaction.atomic():
        insert(Version, (draft.version for draft in drafts))
        insert(Annotation, (layer for draft in drafts for layer in draft.layers))
        _store_refusals(refused)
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
    old = batch.corpus.texts.filter(name__in=[upload.name for upload in uploads])
    rows = old.values_list("name", "language", "version__content")
    return {name: language for name, language, content in rows if language != detect_language(content)}


def version_of(reading: Reading, language: str) -> tuple[Version, list[Annotation]]:
    """As `new_version`, with all that it takes to restore the cuts."""
    version, layers = new_version(reading.text, language, reading.tokens)
    version.cuts = seams_of(reading)
    if reading.cuts and reading.source_tokens:
        uncut = reading.source_tokens.to_bytes()
        layers.append(Annotation(version=version, layer=Annotation.Layer.UNCUT, tool=IMPORTED, data=uncut))
    return version, layers


def new_version(
    text: str, language: str, own_tokens: Tokens | None = None
) -> tuple[Version, list[Annotation]]:
    """An unsaved version and its first layers."""
    words, tagged = intake.first_layers(text, own_tokens)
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
    rows = namesakes.values_list("name", "pk", "version", "version__upload__digest", "pool")
    present: dict[str, list[Any]] = {name: rest for name, *rest in rows}
    taken, replaced = [], {}
    for draft in drafts:
        text, version, digest, pool = present.get(draft.upload.name, [None] * 4)
        if digest == draft.upload.digest or pool:
            draft.upload.outcome, draft.upload.data = Upload.Outcome.UNCHANGED, b""
            if digest != draft.upload.digest:
                _refused(draft.upload, "The text of this name is pooled into a sample: undo that first.")
            spare.append(draft)
            continue
        draft.upload.outcome = Upload.Outcome.REPLACED if text else Upload.Outcome.ADDED
        taken.append(draft)
        if text and version:
            replaced[version] = text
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
    # A corrected file keeps the labels that people gave the text.
    changed = ["version", "language", "work", "fields"] if batch.relabel else ["version", "language"]
    Text.objects.bulk_create(
        texts, update_conflicts=True, unique_fields=["corpus", "name"], update_fields=changed
    )
    history.retire(replaced)
    Upload.objects.bulk_update([draft.upload for draft in taken], ["outcome", "problem"])
    if spare:
        _store_refusals(draft.upload for draft in spare)
        Version.objects.filter(pk__in=[draft.version.pk for draft in spare]).only("pk").delete()


@action
@transaction.atomic
def finish_import(context: UnitContext, tag: bool) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=context.job).first()
    if batch is None:
        return
    labelling.lock(batch.corpus)
    relabelled = relabelling.apply(batch)
    labelling.drop_unused(batch.corpus)
    history.forget_old_batches(batch.corpus)
    if tag:
        tag_in_background(batch.texts() | batch.corpus.texts.filter(pk__in=relabelled))
        request_index(batch.corpus_id, Job.Priority.BACKGROUND)
        request_survey(batch.corpus_id)
