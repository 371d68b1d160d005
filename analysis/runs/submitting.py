"""Submitting a job and carrying it out. Forms and commands both come through here."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from django.db import transaction
from django.db.models import Q

from analysis.models import AuthorColour, Run, RunText
from analysis.runs.analyse_only import require_harmless, with_fixed_cuts
from analysis.storage.store import DatabaseStore
from analysis.storage.vector_cap import trim_vectors
from corpora.models import Corpus, Selection, Text
from corpora.models.catalogue import TextQuerySet
from corpora.tagging import request_tags
from projects.access import require
from projects.activity import record
from projects.jobs.aside import another_connection
from projects.jobs.queue import start_jobs
from projects.jobs.runner import UnitContext, action
from projects.models import Job, Project, User
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import Experiment, Study
from stylolib.reading.metadata.joint import with_joint_authors
from stylolib.wording import listed

LIBRARIES = ("stylosite", "numpy", "scipy", "scikit-learn", "spacy")
MOST_TEXTS = 20_000


@transaction.atomic
def submit(
    *,
    project: Project,
    user: User,
    kind: str,
    options: Mapping[str, Any],
    texts: Iterable[Text],
    name: str = "",
) -> Run:
    """Queue a run on texts that the caller has reached through the project, or refuse with the reason."""
    require(project.can_edit(user))
    experiment = specs.parse(kind, options)
    spec = specs.flatten(experiment)
    texts = list(texts)
    snapshots = [_snapshot(project, position, text) for position, text in enumerate(texts)]
    if closed := [snapshot for snapshot in snapshots if snapshot.analyse_only]:
        require_harmless(kind, spec, questioned=not all(snapshot.author for snapshot in closed))
        spec = with_fixed_cuts(kind, spec, [text.version.word_count for text in texts])
        experiment = specs.parse(kind, spec)
    if not snapshots:
        raise Refusal("There are no texts to work on: upload some first.")
    if len(snapshots) > MOST_TEXTS:
        raise Refusal(
            f"A job can take {MOST_TEXTS:,} texts, and this one has {len(snapshots):,}: select or pool some."
        )
    run = Run.objects.create(
        project=project,
        name=name or ", only ".join(filter(None, [experiment.heading, experiment.limit]))[: Run.LONGEST_NAME],
        kind=kind,
        spec=spec,
        job=start(experiment, snapshots),
        created_by=user,
    )
    for snapshot in snapshots:
        snapshot.run = run
    RunText.objects.bulk_create(snapshots, batch_size=1000)
    AuthorColour.assign(project, (snapshot.author for snapshot in snapshots))
    record(project=project, user=user, did="asked", what=run)
    return run


def start(experiment: Experiment, snapshots: Sequence[RunText]) -> Job:
    """Check that the experiment is possible, and queue it behind the tagging that it needs."""
    documents = DatabaseStore(snapshots).documents
    experiment.check(Study(documents))
    to_tag = experiment.to_tag(documents)
    if languages := sorted({document.language for document in to_tag if not document.taggable}):
        raise Refusal(
            f"These options need a tagger, and there is none for the language {listed(languages)}: "
            "use word forms, or have a spaCy model added."
        )
    (job,) = start_jobs("carry_out", [{}], priority=Job.Priority.EXPERIMENT)
    wanted = [(snapshots[document.id].version_id, document.language) for document in to_tag]
    job.after.add(*request_tags(wanted, priority=Job.Priority.AWAITED))
    return job


def chosen_texts(corpora: Iterable[Corpus], selections: Iterable[Selection] = ()) -> TextQuerySet:
    """Each text once, in an order that depends on names alone."""
    chosen = Q(corpus__in=corpora)
    for selection in selections:
        chosen |= Q(pk__in=selection.texts().values("pk"))
    return Text.objects.filter(chosen).with_labels().order_by("name", "corpus__name", "corpus")


def _snapshot(project: Project, position: int, text: Text) -> RunText:
    return RunText(
        position=position,
        version_id=text.version_id,
        name=text.name,
        corpus=text.corpus.name,
        author=text.known_author or "",
        work=text.work.title,
        language=text.language,
        fields=with_joint_authors(text.fields, text.author_name),
        own=text.corpus.project_id == project.pk,
        analyse_only=text.corpus.analyse_only and text.corpus.project_id != project.pk,
    )


@action
def carry_out(context: UnitContext) -> None:
    run = Run.objects.filter(job=context.job, result="").first()
    if run is None:
        return
    experiment = specs.parse(run.kind, run.spec)
    with another_connection() as aside:
        store = DatabaseStore(list(run.texts.all()), heartbeat=context.heartbeat, aside=aside)
        report = experiment.run(Study(store.documents, context.progress))
    taggers = {"tagger": ", ".join(store.tools("tagged"))} if experiment.to_tag(store.documents) else {}
    Run.objects.filter(pk=run.pk, job=context.job, job__finished=None, result="").store(
        report, libraries=_libraries() | taggers
    )
    trim_vectors()


@cache
def _libraries() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}
