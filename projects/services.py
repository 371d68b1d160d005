from django.db import transaction

from projects.access import require
from projects.activity import record
from projects.models import Membership, Project, User


@transaction.atomic
def create_project(*, owner: User, name: str, question: str = "") -> Project:
    project = Project.objects.create(name=name, question=question)
    Membership.objects.create(project=project, user=owner, role=Membership.Role.OWNER)
    record(project=project, user=owner, did="started the project")
    return project


@transaction.atomic
def update_project(*, project: Project, user: User, name: str, question: str) -> None:
    require(project.can_edit(user))
    project.name, project.question = name, question
    project.save(update_fields=["name", "question"])
    record(project=project, user=user, did="edited the project's name or question")


@transaction.atomic
def own_project(*, owner: User, name: str, question: str = "") -> Project:
    """The owner's project of this name, made if there is none."""
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    existing = Project.objects.filter(
        name=name, memberships__user=owner, memberships__role=Membership.Role.OWNER
    )
    return existing.last() or create_project(owner=owner, name=name, question=question)
