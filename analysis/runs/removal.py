"""The runs' side of deleting and purging, and deleting a whole project."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.dispatch import receiver
from django.utils import timezone

from analysis.models import Comment, FeatureVector, Run, RunText
from analysis.runs.redacting import without_quotations
from analysis.storage.store import TOGETHER
from corpora.curating import removal
from corpora.models import Text
from projects.access import require
from projects.activity import record
from projects.jobs.queue import end
from projects.models import Job, Project, User
from stylolib.wording import counted


@receiver(removal.dependants_wanted)
def dependants(texts: Iterable[Text], versions: Sequence[int], **_: Any) -> list[str]:
    counts = Run.objects.filter(pk__in=_readers(versions)).aggregate(
        runs=Count("pk"),
        projects=Count("project", distinct=True),
        published=Count("publication"),
        unfinished=Count("pk", filter=Q(job__finished=None)),
    )
    sentences = []
    if counts["runs"]:
        sentences.append(
            f"Read by {counted(counts['runs'], 'run')} in {counted(counts['projects'], 'project')}."
        )
    if counts["published"]:
        sentences.append(f"Part of {counted(counts['published'], 'published result')}.")
    if counts["unfinished"]:
        sentences.append(f"Needed by {counted(counts['unfinished'], 'unfinished run')}.")
    if comments := Comment.objects.filter(text__in=texts).count():
        sentences.append(f"Discussed in {counted(comments, 'comment')}, which will be deleted too.")
    return sentences


@receiver(removal.purging)
def purge_runs(versions: Sequence[int], **_: Any) -> None:
    RunText.objects.filter(version__in=versions).update(purged=True)
    # These join several texts' counts, but hang on only the first of them.
    FeatureVector.objects.filter(key=TOGETHER).only("pk").delete()
    for pk in sorted(set(_readers(versions))):
        # Ended before the result is read, so that no worker can store one afterwards.
        end(Job.objects.get(run=pk), Job.State.FAILED, "A text that this run needed has been purged.")
        run = Run.objects.select_for_update(no_key=True).get(pk=pk)
        if run.result:
            report = without_quotations(run.report, run.kind, _labels(run))
            run.result, run.summary = report.model_dump_json(), report.answer[0]
        run.purged = timezone.now()
        run.save(update_fields=["result", "summary", "purged"])
        record(project=run.project, user=None, did="purged a text that was read by", what=run)


@transaction.atomic
def delete_project(*, project: Project, user: User) -> None:
    """With its runs and its own corpora. Other projects' runs keep their copy of any text shared with them."""
    require(project.is_owner(user))
    versions = list(RunText.objects.filter(run__project=project).values_list("version", flat=True).distinct())
    jobs = list(project.runs.values_list("job", flat=True))
    project.runs.only("pk").delete()
    Job.objects.filter(pk__in=jobs).delete()
    for corpus in project.corpora.all():
        removal.delete_corpus(corpus=corpus, user=user)
    project.delete()
    removal.drop_unheld(versions)


def _readers(versions: Sequence[int]) -> Iterable[int]:
    return RunText.objects.filter(version__in=versions).values_list("run", flat=True)


def _labels(run: Run) -> set[str]:
    rows = run.texts.values_list("name", "author", "work")
    return {label for name, author, work in rows for label in (name, name.rpartition(".")[0], author, work)}
