"""The runs' side of deleting and purging, and deleting a whole project."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.dispatch import receiver
from django.utils import timezone

from analysis.models import Comment, FeatureVector, Run, RunText
from analysis.runs.redacting import Redaction, purge_of
from analysis.storage.store import TOGETHER, forget_together
from corpora.curating import removal
from corpora.models import Text
from projects.access import require
from projects.activity import record
from projects.jobs.queue import end
from projects.models import Job, Project, User
from stylolib.reports.schema import Report
from stylolib.wording import counted, listed

MOST_RUNS_NAMED, MOST_LOSSES_NAMED = 20, 6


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


@receiver(removal.losses_wanted)
def losses(versions: Sequence[int], user: User, **_: Any) -> list[str]:
    """Only the user's own projects' runs are named."""
    readers = Run.objects.filter(pk__in=_readers(versions))
    finished = readers.filter(job__state=Job.State.DONE)
    named = finished.for_user(user).defer("result").select_related("project")[:MOST_RUNS_NAMED]
    sentences = [_loss(run, versions) for run in named.iterator()]
    if unnamed := finished.count() - len(sentences):
        sentences.append(
            f"In {counted(unnamed, 'other result' if sentences else 'result')}, every list of words and whatever "
            "could quote the text will go. Verdicts, scores, accuracy and pictures of the texts stay."
        )
    if unfinished := readers.filter(job__finished=None).count():
        sentences.append(f"{counted(unfinished, 'unfinished run')} will fail.")
    return sentences


def _loss(run: Run, versions: Sequence[int]) -> str:
    lost = _purge(run, versions).losses(run.report)
    outcome = (
        f"loses {listed(lost, MOST_LOSSES_NAMED)}, and keeps the rest" if lost else "keeps its whole result"
    )
    return f"Run {run.pk}, “{run}”, {outcome}."


def _purge(run: Run, versions: Sequence[int]) -> Redaction:
    return purge_of(set(run.texts.filter(version__in=versions).values_list("position", flat=True)))


@receiver(removal.purging)
def purge_runs(versions: Sequence[int], **_: Any) -> None:
    RunText.objects.filter(version__in=versions).update(purged=True)
    # These come from several texts, but hang on only the first of them.
    FeatureVector.objects.filter(key=TOGETHER).only("pk").delete()
    for pk in sorted(set(_readers(versions))):
        # Ended before the result is read, so that no worker can store one afterwards.
        end(Job.objects.get(run=pk), Job.State.FAILED, "A text that this run needed has been purged.")
        run = Run.objects.select_for_update(no_key=True).get(pk=pk)
        if run.result:
            report = _purge(run, versions).apply(Report.model_validate_json(run.result))
            run.result, run.summary = report.model_dump_json(), report.answer[0]
            run.blocks.exclude(key__in=list(report.data)).delete()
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
    forget_together(versions)
    for corpus in project.corpora.all():
        removal.delete_corpus(corpus=corpus, user=user)
    project.delete()
    removal.drop_unheld(versions)


def _readers(versions: Sequence[int]) -> Iterable[int]:
    return RunText.objects.filter(version__in=versions).values_list("run", flat=True)
