"""Telling the team what happened."""

from django.db.models import Model

from projects import mail
from projects.models import Activity, Notice, Project, User


def record(*, project: Project | None, user: User | None, did: str, what: Model | str = "") -> None:
    """Add "USER DID WHAT" to the project's feed. A corpus that only curators keep has no feed."""
    if project is not None:
        path = what.get_absolute_url() if hasattr(what, "get_absolute_url") else ""
        Activity.objects.create(project=project, user=user, did=did, what=str(what), path=path)


def notify(*, user: User, project: Project | None, text: str, path: str, by_mail: bool = False) -> None:
    if not user.is_active or (project and not project.role_of(user)):
        return
    Notice.objects.create(user=user, project=project, text=text, path=path)
    if by_mail:
        mail.send(to=user.email, subject=text, body=f"{text}\n\n{mail.link(path)}\n")


def mark_read(*, user: User, path: str) -> None:
    """Having seen a page, one needs no notice of it."""
    user.notices.filter(read=False, path__startswith=path).update(read=True)
