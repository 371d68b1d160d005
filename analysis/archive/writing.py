import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import F, Q, QuerySet

from analysis.archive import manifest
from analysis.models import Comment, PastRun, Run, RunText
from corpora.batching import batches
from corpora.binary_rows import raw_rows
from corpora.models import Annotation, Corpus, Text, Upload, Version
from projects.access import require
from projects.activity import record
from projects.models import Job, Project, User
from stylolib.progress import Progress, silently, tracked
from stylolib.reports.matrices import json_in_pieces


def export_project(*, project: Project, user: User, to: IO[bytes], progress: Progress = silently) -> None:
    """Shared corpora that the project has used go too, unless they are shared for analysis only."""
    require(project.is_owner(user))
    write(to, lambda archive: Writer(project, archive, progress))
    record(project=project, user=user, did="exported the project")


def write(to: IO[bytes], writer: Callable[[ZipFile], Writer]) -> None:
    with ZipFile(to, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(manifest.MANIFEST, json.dumps(writer(archive).contents().model_dump(mode="json")))


def texts_staying_behind(project: Project) -> int:
    """How many that the project's runs read are not the project's to copy."""
    borrowed = RunText.objects.filter(run__project=project, own=False, purged=False)
    return (
        borrowed.exclude(version__corpus__in=exportable(project)).values("corpus", "name").distinct().count()
    )


def exportable(project: Project) -> QuerySet[Corpus]:
    return Corpus.objects.for_project(project).filter(Q(project=project) | Q(analyse_only=False))


class Writer:
    def __init__(self, project: Project, archive: ZipFile, progress: Progress) -> None:
        self.project, self.archive, self.progress = project, archive, progress
        self.blobs: set[str] = set()
        self.containers: dict[int | None, manifest.File | None] = {None: None}
        self.places: dict[tuple[int, bool], int] = {}
        used = Q(project=project)
        used |= Q(pk__in=RunText.objects.filter(run__project=project).values("version__corpus"))
        used |= Q(pk__in=project.selections.values("corpora")) | Q(
            pk__in=project.comments.values("text__corpus")
        )
        self.corpora = list(exportable(project).filter(used))
        self.corpus_places: dict[int | None, int] = {
            corpus.pk: place for place, corpus in enumerate(self.corpora)
        }
        self.comments: dict[tuple[int | None, int | None], list[Comment]] = defaultdict(list)
        for comment in project.comments.all():
            self.comments[comment.run_id, comment.text_id].append(comment)

    def contents(self) -> manifest.Manifest:
        corpora = [self._corpus(corpus) for corpus in self.corpora]
        runs = [self.run_entry(run) for run in self.project.runs.listed().order_by("id")]
        selections = [
            manifest.SavedSelection(
                name=selection.name,
                corpora=[
                    place for place, corpus in enumerate(self.corpora) if corpus in selection.corpora.all()
                ],
                criteria=selection.criteria,
            )
            for selection in self.project.selections.prefetch_related("corpora")
        ]
        return manifest.Manifest(
            format=manifest.FORMAT,
            name=self.project.name,
            question=self.project.question,
            versions=list(self.version_entries()),
            corpora=corpora,
            selections=selections,
            runs=runs,
            past_runs=[past.record for past in PastRun.objects.filter(project=self.project)],
        )

    def _corpus(self, corpus: Corpus) -> manifest.Corpus:
        earlier = defaultdict(list)
        # Another project's drafts are its own affair.
        if corpus.project == self.project:
            for text, version in (
                corpus.versions.exclude(former_text=None).order_by("id").values_list("former_text", "pk")
            ):
                earlier[text].append(self._version(version))
        texts = [
            manifest.Text(
                name=text.name,
                author=text.author_name,
                work=text.work.title,
                language=text.language,
                fields=text.fields,
                version=self._version(text.version_id),
                earlier_versions=earlier[text.pk],
                pooled_into=text.pool.name if text.pool else None,
                split_from=text.whole.name if text.whole else None,
                comments=_comments(self.comments[None, text.pk]),
            )
            for text in Text.including_parts.filter(corpus=corpus).select_related(
                "work__author", "pool", "whole"
            )
        ]
        return manifest.Corpus(name=corpus.name, description=corpus.description, texts=texts)

    def run_entry(self, run: Run) -> manifest.Run:
        texts = [
            manifest.RunText(
                name=text.name,
                corpus=text.corpus,
                author=text.author or None,
                work=text.work,
                language=text.language,
                fields=text.fields,
                purged=text.purged,
                analyse_only=text.position in run.closed_texts,
                version=self._version(
                    text.version_id, withheld=text.purged or not (text.own or text.home in self.corpus_places)
                ),
            )
            for text in run.texts.annotate(home=F("version__corpus"))
        ]
        return manifest.Run.model_validate(
            {
                **{
                    key: getattr(run, key)
                    for key in ("name", "kind", "spec", "created", "libraries", "tags", "pinned")
                },
                "signed": run.asked_by,
                "case": run.case or None,
                "state": run.job.state if run.job.is_finished else Job.State.CANCELLED,
                "error": run.job.error,
                "result": self._blob(b"".join(map(str.encode, json_in_pieces(run.report))))
                if run.job.state == Job.State.DONE
                else None,
                "texts": texts,
                "comments": _comments(self.comments[run.pk, None]),
            }
        )

    def _version(self, pk: int, *, withheld: bool = False) -> int:
        return self.places.setdefault((pk, withheld), len(self.places))

    def version_entries(self) -> Iterator[manifest.Version]:
        """Those that have been given a place."""
        sizes = dict(
            Version.objects.filter(pk__in=[pk for pk, _ in self.places]).values_list("pk", "characters")
        )
        places = tracked(self.places, len(self.places), "Packing the texts", self.progress)
        for batch in batches(places, lambda place: sizes.get(place[0], 0)):
            pks = {pk for pk, _ in batch}
            versions = Version.objects.select_related("upload").in_bulk(pks)
            layers = defaultdict(list)
            for layer in raw_rows(Annotation.objects.filter(version__in=pks).exclude(data=None)):
                layers[layer.version_id].append(layer)
            yield from (self._entry(versions[pk], layers[pk], withheld) for pk, withheld in batch)

    def _entry(self, version: Version, layers: Iterable[Any], withheld: bool) -> manifest.Version:
        entry = manifest.Version(
            content=None,
            characters=version.characters,
            word_count=version.word_count,
            is_running_text=version.is_running_text,
        )
        if not withheld:
            entry.content, entry.header = self._blob(version.content.encode()), version.header
            entry.cuts = [manifest.Seam(**seam) for seam in version.cuts]
            entry.corpus = self.corpus_places.get(version.corpus_id)
            if (upload := version.upload) and upload.data:
                entry.file = self._file(upload)
            entry.layers = [
                manifest.Layer(
                    layer=own.layer, language=own.language, tool=own.tool, data=self._blob(own.data)
                )
                for own in layers
            ]
        return entry

    def _file(self, upload: Upload) -> manifest.File:
        if upload.container_id not in self.containers:
            container = upload.container
            self.containers[upload.container_id] = (
                self._file(container) if container and container.data else None
            )
        return manifest.File(
            name=upload.name,
            data=self._blob(upload.data),
            received_name=upload.received_name,
            received_digest=upload.received_digest,
            container=self.containers[upload.container_id],
        )

    def _blob(self, data: bytes | memoryview) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if digest not in self.blobs:
            self.blobs.add(digest)
            self.archive.writestr(f"files/{digest}", bytes(data))
        return digest


def _comments(comments: Iterable[Comment]) -> list[manifest.Comment]:
    return [manifest.Comment(signed=one.signed, body=one.body, created=one.created) for one in comments]
