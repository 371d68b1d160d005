"""What people do to a run after submitting it. Each function checks the role of the `user` who acts."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.court.case import Case
from analysis.court.history import lasting_record, reads_of
from analysis.models import PastRun, Run
from analysis.runs.analyse_only import require_harmless
from analysis.runs.submitting import start
from analysis.storage.store import forget_together
from corpora.curating.removal import drop_unheld
from corpora.models import Corpus
from projects.access import require
from projects.activity import record
from projects.jobs import queue
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.questions import specs


@transaction.atomic
def rename(*, run: Run, user: User, name: str) -> None:
    require(run.project.can_edit(user))
    name, before = _one_line(name), run.name
    if not 0 < len(name) <= Run.LONGEST_NAME:
        raise Refusal(f"A run's name needs between 1 and {Run.LONGEST_NAME} characters.")
    if name != before:
        _change(run, user, f"renamed “{before}” to", name=name)


@transaction.atomic
def set_tags(*, run: Run, user: User, tags: Iterable[str]) -> None:
    """Tags are kept in lower case. A comma separates two."""
    require(run.project.can_edit(user))
    tags = sorted({_one_line(tag).lower() for given in tags for tag in given.split(",")} - {""})
    if len(tags) > Run.MOST_TAGS or any(len(tag) > Run.LONGEST_TAG for tag in tags):
        raise Refusal(f"A run can have {Run.MOST_TAGS} tags, each of up to {Run.LONGEST_TAG} characters.")
    if tags != run.tags:
        _change(run, user, "changed the tags of", tags=tags)


@transaction.atomic
def set_pinned(*, run: Run, user: User, pinned: bool) -> None:
    require(run.project.can_edit(user))
    if pinned:
        _require_result(run, "pinned")
    if pinned != run.pinned:
        _change(run, user, "pinned" if pinned else "unpinned", pinned=pinned)


@transaction.atomic
def publish(*, run: Run, user: User) -> str:
    """The path of the read-only link. Publishing again gives the same one, until it is revoked."""
    require(run.project.is_owner(user))
    _require_result(run, "published")
    _lock(run)
    if run.publication is None:
        _change(run, user, "published", publication=uuid.uuid4())
    return run.published_path


@transaction.atomic
def unpublish(*, run: Run, user: User) -> None:
    require(run.project.is_owner(user))
    if run.publication:
        _change(run, user, "revoked the published link to", publication=None)


@transaction.atomic
def cancel(*, run: Run, user: User) -> None:
    require(run.project.can_edit(user))
    if not run.job.is_finished:
        queue.cancel(run.job)
        record(project=run.project, user=user, did="cancelled", what=run)


@transaction.atomic
def retry(*, run: Run, user: User) -> None:
    """Start a failed or cancelled run afresh, with its own spec and texts."""
    require(run.project.can_edit(user))
    _lock(run)
    stopped = run.job
    if stopped.state not in (Job.State.FAILED, Job.State.CANCELLED):
        raise Refusal("Only a run that failed or was cancelled can be retried.")
    _change(run, user, "retried", job=restart(run), result="", summary="")
    run.blocks.all().delete()
    stopped.delete()


def restart(run: Run, spec: Mapping[str, Any] | None = None) -> Job:
    """A new job for the run's own texts, with its own spec unless another is given."""
    spec = spec or run.spec
    _lock(run)
    usable = Corpus.objects.for_project(run.project)
    if run.purged or run.texts.filter(own=False).exclude(version__corpus__in=usable).exists():
        raise Refusal(
            "Some of this run's texts are purged, unshared or not imported: run it again with changes."
        )
    if run.closed_texts:
        require_harmless(run.kind, spec, questioned=any(run.closed_texts.values()))
    return start(specs.parse(run.kind, spec), list(run.texts.all()))


@transaction.atomic
def set_case(*, run: Run, user: User, case: Case) -> None:
    require(run.project.can_edit(user))
    if case != Case.model_validate(run.case):
        _change(run, user, "changed the case's details of", case=case.model_dump(exclude_defaults=True))


@transaction.atomic
def delete_run(*, run: Run, user: User) -> None:
    """Editors may delete their own runs, and owners anyone's."""
    require(run.can_delete(user))
    record(project=run.project, user=user, did="deleted the run", what=run.name)
    job, reads = run.job, reads_of(run)
    past = lasting_record(run).with_fate(f"deleted by {user} on {timezone.localdate()}")
    PastRun.objects.create(project=run.project, record=past.model_dump(mode="json"), texts=reads)
    run.project.notices.filter(path__startswith=run.get_absolute_url()).delete()
    run.delete()
    job.delete()
    versions = [read.version for read in reads]
    forget_together(versions)
    drop_unheld(versions)


def _change(run: Run, user: User, did: str, **values: object) -> None:
    for field, value in values.items():
        setattr(run, field, value)
    run.save(update_fields=list(values))
    record(project=run.project, user=user, did=did, what=run)


def _lock(run: Run) -> None:
    locked = Run.objects.select_for_update(no_key=True)
    run.refresh_from_db(fields=["job", "publication", "purged"], from_queryset=locked)


def _require_result(run: Run, done_to_it: str) -> None:
    if run.job.state != Job.State.DONE:
        raise Refusal(f"Only a run that has a result can be {done_to_it}.")


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
