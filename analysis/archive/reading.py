import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import IO

from django.db import DataError, IntegrityError, transaction
from django.utils import timezone
from pydantic import ValidationError

from analysis.archive import first_format, manifest
from analysis.models import AuthorColour, Comment, PastRun, Run, RunText
from corpora.batching import batches
from corpora.binary_rows import insert
from corpora.browsing.criteria import Criteria
from corpora.curating import labelling
from corpora.models import Annotation, Batch, Corpus, Selection, Text, Upload, Version
from corpora.models.content import IMPORTED
from corpora.tagging import tag_in_background
from projects.models import Job, Project, User
from projects.services import create_project
from stylolib.errors import Refusal
from stylolib.progress import Progress, silently, tracked
from stylolib.reading import limits
from stylolib.reading.archives import Archive
from stylolib.reports.schema import Report
from stylolib.text.overlap import fingerprint
from stylolib.text.structure import from_layer
from stylolib.text.tokens import Tokens

ARCHIVED = " (from an archive)"
LARGEST_MANIFEST = 200 * limits.MB
LARGEST_UNPACKED = 4 * limits.UNPACKED_BYTES
MOST_MEMBERS = 10 * limits.ARCHIVE_MEMBERS


def import_project(*, data: bytes | IO[bytes], user: User, progress: Progress = silently) -> Project:
    """A new project that the user owns. Either all of it is made, or nothing."""
    archive = Archive(data, most_members=MOST_MEMBERS)
    limits.check_size(archive.unpacked_size, LARGEST_UNPACKED)
    # Some systems unpack a download, and people then zip its folder.
    found = [name for name, _ in archive.members if name.rpartition("/")[2] == manifest.MANIFEST]
    if len(found) != 1:
        raise Refusal("This is not a Stylosite archive. A ZIP of texts is uploaded to a corpus instead.")
    try:
        contents = json.loads(archive.read(found[0], LARGEST_MANIFEST))
        if contents["format"] not in range(1, manifest.FORMAT + 1):
            raise Refusal("The archive is from a newer Stylosite than this one: upgrade this server first.")
        with transaction.atomic():
            folder = found[0].removesuffix(manifest.MANIFEST)
            return _Reader(archive, folder, manifest.Manifest.model_validate(contents), user).project(
                progress
            )
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise _damaged(f"{'.'.join(map(str, error['loc']))[:100]}: {error['msg']}") from invalid
    except (
        ValueError,
        LookupError,
        TypeError,
        RecursionError,
        OverflowError,
        DataError,
        IntegrityError,
    ) as error:
        raise _damaged("its parts do not fit together") from error


def _damaged(how: str) -> Refusal:
    return Refusal(f"The archive is damaged ({how}), so nothing was imported. Export it again.")


class _Reader:
    def __init__(self, archive: Archive, folder: str, contents: manifest.Manifest, user: User) -> None:
        self.archive, self.folder, self.contents, self.user = archive, folder, contents, user

    def project(self, progress: Progress) -> Project:
        contents = self.contents
        if contents.format == 1:
            first_format.mark_frequency_tables(contents)
        self.home = create_project(owner=self.user, name=contents.name, question=contents.question)
        self.corpora = [
            self.home.corpora.create(name=own.name, description=own.description) for own in contents.corpora
        ]
        self.batches = [
            Batch.objects.create(corpus=corpus, job=_ended("import_files")) for corpus in self.corpora
        ]
        self.uploads: dict[tuple[int, str, str], int] = {}
        entries = tracked(contents.versions, len(contents.versions), "Reading the texts", progress)
        self.versions = [
            pk for batch in batches(entries, lambda entry: entry.characters) for pk in self._versions(batch)
        ]
        progress(1, "Reading the labels and runs")
        for corpus, own in zip(self.corpora, contents.corpora, strict=True):
            self._texts(corpus, own.texts)
        for selection in contents.selections:
            criteria = Criteria.model_validate(selection.criteria).model_dump()
            made = Selection.objects.create(project=self.home, name=selection.name, criteria=criteria)
            made.corpora.set(self.corpora[place] for place in selection.corpora)
        for run in contents.runs:
            self._run(run)
        PastRun.objects.bulk_create(
            PastRun(project=self.home, record=past.model_dump(mode="json")) for past in contents.past_runs
        )
        for corpus in self.corpora:
            # The export may have come before the tagging ended.
            tag_in_background(corpus.texts.all())
        return self.home

    def _versions(self, entries: Sequence[manifest.Version]) -> list[int]:
        self._keep([(own.corpus, own.file) for own in entries if own.corpus is not None and own.file])
        insert(Version, versions := list(map(self._version, entries)))
        insert(Annotation, chain.from_iterable(map(self._layers, entries, versions, strict=True)))
        return [version.pk for version in versions]

    def _version(self, entry: manifest.Version) -> Version:
        version = Version(characters=entry.characters, word_count=entry.word_count, header=entry.header)
        version.is_running_text = entry.is_running_text
        version.cuts = [seam.model_dump() for seam in entry.cuts]
        if entry.content:
            version.content, version.digest = self._blob(entry.content).decode(), entry.content
            if len(version.content) != entry.characters or "words" not in {own.layer for own in entry.layers}:
                raise _damaged("a text does not match its description")
        if entry.corpus is not None:
            version.corpus = self.corpora[entry.corpus]
            if entry.file:
                version.upload_id = self.uploads[entry.corpus, entry.file.name, entry.file.data]
        return version

    def _layers(self, entry: manifest.Version, version: Version) -> Iterator[Annotation]:
        uncut = entry.characters + sum(len(text) for seam in entry.cuts for _, text in seam.parts)
        for layer in entry.layers:
            data = self._blob(layer.data)
            length = uncut if layer.layer in ("uncut", "structure") else entry.characters
            if not Tokens.is_sound(data, length):
                raise _damaged("a text's tokens do not match it")
            # Renamed, or this server would take these tags for its own and copy them to other projects.
            tool = (
                layer.tool
                if layer.tool in ("", IMPORTED)
                else f"{layer.tool.removesuffix(ARCHIVED)}{ARCHIVED}"
            )
            made = Annotation(
                version=version, layer=layer.layer, language=layer.language, tool=tool, data=data
            )
            if layer.layer == Annotation.Layer.WORDS:
                made.fingerprint = fingerprint(made.tokens())
            elif layer.layer == Annotation.Layer.STRUCTURE:
                from_layer(made.tokens())  # raises if a column is missing
            yield made

    def _keep(self, files: Sequence[tuple[int, manifest.File]], outcome: str = Upload.Outcome.ADDED) -> None:
        """Each comes with its corpus's place. A file may be large though its text is short."""
        if containers := [(corpus, file.container) for corpus, file in files if file.container]:
            self._keep(containers, Upload.Outcome.MESSAGES)
        new = {
            key: file for corpus, file in files if (key := (corpus, file.name, file.data)) not in self.uploads
        }
        made = ((key, self._upload(key[0], file, outcome)) for key, file in new.items())
        for batch in batches(made, lambda pair: len(pair[1].data)):
            insert(Upload, (upload for _, upload in batch))
            self.uploads.update((key, upload.pk) for key, upload in batch)

    def _upload(self, corpus: int, file: manifest.File, outcome: str) -> Upload:
        return Upload(
            batch=self.batches[corpus],
            name=file.name,
            digest=file.data,
            received_name=file.received_name or file.name,
            received_digest=file.received_digest or file.data,
            data=self._blob(file.data),
            container_id=self.uploads[corpus, holder.name, holder.data]
            if (holder := file.container)
            else None,
            outcome=outcome,
        )

    def _texts(self, corpus: Corpus, entries: Sequence[manifest.Text]) -> None:
        if not all(self.contents.versions[entry.version].content for entry in entries):
            raise _damaged("a text has no content")
        works = labelling.works_for(corpus, ((entry.author, entry.work) for entry in entries))
        wholes = {entry.split_from for entry in entries}
        texts = Text.objects.bulk_create(
            Text(
                corpus=corpus,
                name=entry.name,
                work=works[entry.author, entry.work],
                language=entry.language,
                fields=entry.fields,
                is_split=entry.name in wholes,
                version_id=self.versions[entry.version],
            )
            for entry in entries
        )
        by_name = {text.name: text for text in texts}
        for text, entry in zip(texts, entries, strict=True):
            if entry.pooled_into:
                Text.objects.filter(pk=text.pk).update(pool=by_name[entry.pooled_into])
            if entry.split_from:
                Text.objects.filter(pk=text.pk).update(whole=by_name[entry.split_from])
            if earlier := [self.versions[place] for place in entry.earlier_versions]:
                Version.objects.filter(pk__in=earlier).update(former_text=text)
            self._comments(entry.comments, text=text)

    def _run(self, entry: manifest.Run) -> None:
        result = self._blob(entry.result).decode() if entry.result else ""
        withheld = [self.contents.versions[text.version].content is None for text in entry.texts]
        if self.contents.format == 1:
            purged = first_format.was_purged(result, entry.error)
            for text in compress(entry.texts, withheld):
                text.purged, text.analyse_only = purged, not purged
            result = result and first_format.marked(result, entry.kind)
        run = Run.objects.create(
            project=self.home,
            **entry.model_dump(include={"name", "kind", "spec", "tags", "pinned", "signed"}),
            case=entry.case.model_dump(exclude_defaults=True) if entry.case else {},
            # Anyone can edit an archive, so its results are not this server's word.
            libraries=entry.libraries | {"computed": "on another server, and imported"},
            job=_ended("carry_out", entry.state, entry.error),
            purged=timezone.now() if any(text.purged for text in entry.texts) else None,
        )
        Run.objects.filter(pk=run.pk).update(created=entry.created)
        if entry.state == "done":
            Run.objects.filter(pk=run.pk).store(Report.model_validate_json(result))
        RunText.objects.bulk_create(
            RunText(
                run=run,
                position=position,
                **text.model_dump(exclude={"version", "author"}),
                version_id=self.versions[text.version],
                author=text.author or "",
                own=not withheld[position],
            )
            for position, text in enumerate(entry.texts)
        )
        AuthorColour.assign(self.home, (text.author for text in entry.texts))
        self._comments(entry.comments, run=run)

    def _comments(self, entries: Sequence[manifest.Comment], **subject: Run | Text) -> None:
        Comment.objects.bulk_create(
            Comment(project=self.home, **subject, **entry.model_dump()) for entry in entries
        )

    def _blob(self, digest: str) -> bytes:
        data = self.archive.read(f"{self.folder}files/{digest}")
        if hashlib.sha256(data).hexdigest() != digest:
            raise _damaged("a file in it has been altered")
        return data


def _ended(kind: str, state: str = Job.State.DONE, error: str = "") -> Job:
    return Job.objects.create(
        kind=kind, priority=Job.Priority.IMPORT, state=state, error=error, finished=timezone.now()
    )
