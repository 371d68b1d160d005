"""Sharing a corpus. A curator names a project by being in it, or by the code that its owner gave them."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare

from corpora.models import Corpus
from projects.access import require
from projects.activity import record
from projects.models import Project, User
from stylolib.errors import Refusal


def known_projects(corpus: Corpus, user: User) -> QuerySet[Project]:
    """Those whose names this curator may see."""
    projects = Project.objects.exclude(pk__in=[corpus.project_id or 0]).order_by("name", "pk")
    if user.is_superuser:
        return projects
    shared = corpus.shared_with.values("pk") if corpus.pk else []
    return projects.filter(Q(pk__in=Project.objects.for_user(user)) | Q(pk__in=shared))


def project_with_code(code: str) -> Project:
    number = code.partition("-")[0]
    project = Project.objects.filter(pk=int(number[:18])).first() if number.isdecimal() else None
    if project is None or not constant_time_compare(project.sharing_code, code.lower()):
        raise Refusal(f"“{code}” is no project's code: its owner finds that under the project's Settings.")
    return project


def share(*, corpus: Corpus, user: User, projects: Collection[Project]) -> None:
    """With these projects and no others. Call it in a transaction."""
    require(Corpus.objects.curated_by(user).filter(pk=corpus.pk).exists())
    before = set(corpus.shared_with.all())
    now = {project for project in projects if project.pk != corpus.project_id}
    corpus.shared_with.set(now)
    for project in now - before:
        record(project=project, user=user, did="shared the corpus", what=corpus)
    for project in before - now:
        record(project=project, user=user, did="stopped sharing the corpus", what=corpus.name)
