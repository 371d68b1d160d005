"""From files to texts. The site, the admin and the command line all come through `receive`."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

from django.db import transaction

from corpora import labelling
from corpora.models import Annotation, Batch, Corpus, Text, Upload, Version
from corpora.nlp.tokens import Tokens
from corpora.nlp.words import tokenise, word_mask
from corpora.readers.batches import Entry, Problem, is_sheet
from corpora.readers.files import read
from corpora.readers.language import detect_language
from corpora.readers.metadata import Description, Sheet, describe, read_sheet
from corpora.tagging import request_tags
from projects.errors import Refusal
from projects.jobs.queue import add_units
from projects.jobs.runner import Turn, action
from projects.models import Job, User

BYTES_A_UNIT = 1_500_000
FILES_A_UNIT = 100
LONGEST_NAME = 500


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
    """Keep the files and queue their import. With `tag`, they are then tagged in the background."""
    job = Job.objects.create(kind="import_files", priority=Job.Priority.IMPORT)
    batch = Batch.objects.create(
        corpus=corpus, job=job, language=language, questioned=questioned, relabel=relabel, created_by=user
    )
    units = []
    for uploads in _groups(_uploads(batch, entries)):
        Upload.objects.bulk_create(uploads)
        units.append({"uploads": [upload.pk for upload in uploads]})
    add_units(job, "import_files", units)
    add_units(job, "finish_import", [{"tag": tag}], stage=1)
    return batch


def _uploads(batch: Batch, entries: Iterable[Entry | Problem]) -> Iterator[Upload]:
    present = dict(batch.corpus.texts.values_list("name", "version__upload__digest"))
    seen: dict[str, str] = {}
    for entry in entries:
        upload = Upload(batch=batch, name=entry.name[-LONGEST_NAME:], data=b"")
        if isinstance(entry, Problem):
            yield _refused(upload, entry.cause)
            continue
        upload.digest = hashlib.sha256(entry.data).hexdigest()
        if upload.name in seen:
            if seen[upload.name] != upload.digest:
                yield _refused(upload, "Another file in this upload has the same name: rename one of them.")
            continue
        seen[upload.name] = upload.digest
        if is_sheet(entry.name):
            upload.data, upload.outcome = entry.data, Upload.Outcome.SHEET
            try:
                read_sheet(entry.name, entry.data)
            except Refusal as refusal:
                _refused(upload, str(refusal))
        elif present.get(upload.name) == upload.digest:
            upload.outcome = Upload.Outcome.UNCHANGED
        else:
            upload.data = entry.data
        yield upload


def _refused(upload: Upload, problem: str) -> Upload:
    upload.outcome, upload.problem = Upload.Outcome.REFUSED, problem
    return upload


def _groups(uploads: Iterable[Upload]) -> Iterator[list[Upload]]:
    group: list[Upload] = []
    for upload in uploads:
        group.append(upload)
        if len(group) == FILES_A_UNIT or sum(len(member.data) for member in group) >= BYTES_A_UNIT:
            yield group
            group = []
    if group:
        yield group


@dataclass
class _Draft:
    """A file that has been read but not yet stored."""

    upload: Upload
    version: Version
    layers: list[Annotation]
    description: Description
    language: str


@action
def import_files(turn: Turn, uploads: list[int]) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=turn.job).first()
    if batch is None:
        return
    sheet = _sheet(batch)
    drafts, refused = [], []
    waiting = list(batch.uploads.filter(pk__in=uploads, outcome=Upload.Outcome.WAITING))
    for number, upload in enumerate(waiting):
        turn.progress(number / len(waiting), "Reading the files")
        try:
            drafts.append(_draft(batch, upload, sheet))
        except Refusal as refusal:
            refused.append(_refused(upload, str(refusal)))
    with transaction.atomic():
        Version.objects.bulk_create(draft.version for draft in drafts)
        Annotation.objects.bulk_create(layer for draft in drafts for layer in draft.layers)
        _catalogue(batch, drafts)
        Upload.objects.bulk_update([*refused, *(draft.upload for draft in drafts)], ["outcome", "problem"])


def _draft(batch: Batch, upload: Upload, sheet: Sheet | None) -> _Draft:
    reading = read(upload.name, bytes(upload.data))
    description = describe(upload.name, reading.header, sheet)
    language = batch.language or description.language or detect_language(reading.text)
    version, layers = new_version(reading.text, language, reading.tokens)
    version.corpus, version.upload, version.header = batch.corpus, upload, dict(reading.header)
    version.cuts = [asdict(cut) for cut in reading.cuts]
    return _Draft(upload, version, layers, description, language)


def new_version(
    text: str, language: str, own_tokens: Tokens | None = None
) -> tuple[Version, list[Annotation]]:
    """An unsaved version and its first layers. A file's own tokens stand in for ours."""
    tagged = own_tokens if own_tokens and "lemma" in own_tokens.columns else None
    words = own_tokens if own_tokens and not tagged else tokenise(text)
    version = Version(
        content=text,
        digest=hashlib.sha256(text.encode()).hexdigest(),
        characters=len(text),
        word_count=int(word_mask(words["form"]).sum()),
    )
    if not version.word_count:
        raise Refusal("The text has no words.")
    layers = [Annotation(version=version, layer=Annotation.Layer.WORDS, data=words.to_bytes())]
    if tagged:
        layer = Annotation.Layer.TAGGED
        layers.append(
            Annotation(
                version=version, layer=layer, language=language, tool="imported", data=tagged.to_bytes()
            )
        )
    return version, layers


def _catalogue(batch: Batch, drafts: list[_Draft]) -> None:
    labelling.lock(batch.corpus)
    names = set(
        batch.corpus.texts.filter(name__in=[draft.upload.name for draft in drafts]).values_list(
            "name", flat=True
        )
    )
    works = labelling.works_for(batch.corpus, (_label(batch, draft.description) for draft in drafts))
    texts = []
    for draft in drafts:
        draft.upload.outcome = Upload.Outcome.REPLACED if draft.upload.name in names else Upload.Outcome.ADDED
        texts.append(
            Text(
                corpus=batch.corpus,
                name=draft.upload.name,
                work=works[_label(batch, draft.description)],
                language=draft.language,
                fields=draft.description.fields,
                version=draft.version,
            )
        )
    # A corrected file keeps the labels that people gave the text.
    changed = ["version", "language", "work", "fields"] if batch.relabel else ["version", "language"]
    Text.objects.bulk_create(
        texts, update_conflicts=True, unique_fields=["corpus", "name"], update_fields=changed
    )


@action
@transaction.atomic
def finish_import(turn: Turn, tag: bool) -> None:
    batch = Batch.objects.select_related("corpus").filter(job=turn.job).first()
    if batch is None:
        return
    labelling.lock(batch.corpus)
    _relabel(batch)
    labelling.drop_unused(batch.corpus)
    if tag:
        request_tags(batch.texts().values_list("version", "language"), priority=Job.Priority.BACKGROUND)


def _relabel(batch: Batch) -> None:
    """Apply the batch's sheet, and what was said of its files, to texts that the corpus had already."""
    sheet = _sheet(batch)
    handed_in = set(batch.texts().values_list("pk", flat=True))
    described = {}
    for text in batch.corpus.texts.with_labels():
        if (sheet and sheet.row_for(text.name)) or (
            text.pk in handed_in and (batch.relabel or batch.questioned)
        ):
            described[text] = describe(text.name, text.version.header, sheet)
    works = labelling.works_for(
        batch.corpus, (_label(batch, description) for description in described.values())
    )
    changed = []
    for text, description in described.items():
        before = text.work_id, text.language, text.fields
        text.work = works[_label(batch, description)]
        text.language = batch.language or description.language or text.language
        text.fields = description.fields if batch.relabel else text.fields | description.fields
        if before != (text.work_id, text.language, text.fields):
            changed.append(text)
    Text.objects.bulk_update(changed, ["work", "language", "fields"], batch_size=500)


def _label(batch: Batch, description: Description) -> labelling.Label:
    author = None if batch.questioned else description.author
    return author and author[:200], description.work[:LONGEST_NAME]


def _sheet(batch: Batch) -> Sheet | None:
    """The batch's sheets as one. Where they differ, one named metadata has the last word."""
    uploads = sorted(
        batch.uploads.filter(outcome=Upload.Outcome.SHEET), key=lambda u: "metadata" in u.name.lower()
    )
    return (
        Sheet([row for u in uploads for row in read_sheet(u.name, bytes(u.data)).rows]) if uploads else None
    )
