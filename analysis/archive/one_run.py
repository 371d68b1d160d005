"""An archive of one run, with its texts as it read them and nothing else of the project's corpora."""

from collections import defaultdict
from typing import IO
from zipfile import ZipFile

from django.db.models import F

from analysis.archive import manifest
from analysis.archive.writing import Writer, exportable, write
from analysis.court.history import lasting_record, other_runs
from analysis.models import Run
from corpora.models import Upload, Version
from corpora.models.content import PART
from projects.access import require
from projects.activity import record
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.progress import Progress, silently


def export_run(*, run: Run, user: User, to: IO[bytes], progress: Progress = silently) -> None:
    require(run.project.can_edit(user))
    if why := obstacle(run):
        raise Refusal(why)
    write(to, lambda archive: _RunWriter(run, archive, progress))
    record(project=run.project, user=user, did="exported", what=run)


def obstacle(run: Run) -> str:
    """Why no archive could reproduce the run, if that is so."""
    if run.job.state != Job.State.DONE:
        return "Only a run that has a result can be archived."
    if run.purged:
        return "A text that this run read has been purged, so no archive can reproduce it."
    if run.texts.filter(own=False).exclude(version__corpus__in=exportable(run.project)).exists():
        return "Some of this run's texts are not this project's to copy, so no archive can reproduce it."
    return ""


class _RunWriter(Writer):
    def __init__(self, run: Run, archive: ZipFile, progress: Progress) -> None:
        super().__init__(run.project, archive, progress)
        self.run = run
        # The team's discussion is not part of the evidence.
        self.comments.clear()

    def _file(self, upload: Upload) -> manifest.File:
        """Without the mailbox or sheet that held it, which may hold much that the run did not read."""
        self.containers[upload.container_id] = None
        return super()._file(upload)

    def contents(self) -> manifest.Manifest:
        by_corpus = defaultdict(list)
        for text in self.run.texts.annotate(home=F("version__corpus")):
            by_corpus[text.home, text.corpus].append(text)
        self.corpus_places = {home: place for place, (home, _) in enumerate(by_corpus)}
        entry = self.run_entry(self.run)
        # What was typed is read from the files of a pooled sample's parts.
        for home, header in self.run.texts.values_list("version__corpus", "version__header"):
            if digests := [digest for key, digest in header.items() if key.startswith(PART)]:
                parts = Version.objects.filter(corpus=home, digest__in=digests).exclude(upload=None)
                for pk in parts.order_by("pk").values_list("pk", flat=True):
                    self._version(pk)
        corpora = [
            manifest.Corpus(
                name=name,
                description="",
                texts=[
                    manifest.Text(
                        **entry.texts[text.position].model_dump(include=set(manifest.Labels.model_fields)),
                        earlier_versions=[],
                        pooled_into=None,
                        comments=[],
                    )
                    for text in texts
                ],
            )
            for (_, name), texts in by_corpus.items()
        ]
        # Or a report that is made from the archive would show no other run.
        others = [
            lasting_record(Run.objects.get(pk=other.number)) if other.number else other.record
            for other in other_runs(self.run)
            if other.is_related
        ]
        return manifest.Manifest(
            format=manifest.FORMAT,
            name=self.run.name,
            question="",
            versions=list(self.version_entries()),
            corpora=corpora,
            selections=[],
            runs=[entry],
            past_runs=[other.with_fate("not in the archive that this project came from") for other in others],
        )
