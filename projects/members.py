"""Who is in a project. Each function checks the role of the `user` who acts."""

import hashlib
import secrets

from django.db import transaction
from django.urls import reverse

from projects import mail
from projects.access import require
from projects.activity import notify, record
from projects.models import Invitation, Membership, Project, User
from projects.models.teamwork import INVITATION_DAYS
from stylolib.errors import Refusal

MOST_PENDING = 100
SPENT = "This invitation has been used, withdrawn or has expired: ask for a new one."


@transaction.atomic
def invite(*, project: Project, user: User, role: str, email: str = "") -> tuple[Invitation, str]:
    """The invitation and its link's path, which is not stored and cannot be had again."""
    _lock(project)
    require(project.is_owner(user))
    if project.invitations.pending().count() >= MOST_PENDING:
        raise Refusal(f"A project can have {MOST_PENDING} invitations waiting: withdraw some first.")
    token = secrets.token_urlsafe(32)
    invitation = Invitation.objects.create(
        project=project, role=_known(role), email=email, digest=_digest(token), invited_by=user
    )
    path = reverse("invitation", args=[token])
    record(project=project, user=user, did=f"invited a new {role}")
    mail.send(
        to=email,
        subject=f"{user} invites you to “{project}” on Stylosite",
        body=f"{user} invites you to join “{project}” as {role}.\n\n{mail.link(path)}\n\n"
        f"The link works once, within {INVITATION_DAYS} days.\n",
    )
    return invitation, path


@transaction.atomic
def withdraw(*, invitation: Invitation, user: User) -> None:
    require(invitation.project.is_owner(user))
    invitation.delete()
    record(project=invitation.project, user=user, did=f"withdrew the invitation of a new {invitation.role}")


def invitation_for(token: str) -> Invitation | None:
    return Invitation.objects.pending().filter(digest=_digest(token)).first()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Someone who is a member already keeps their role, and leaves the link for whom it was meant."""
    project = invitation.project
    _lock(project)
    if project.role_of(user):
        return
    if not Invitation.objects.pending().filter(pk=invitation.pk).delete()[0]:
        raise Refusal(SPENT)
    Membership.objects.create(project=project, user=user, role=invitation.role)
    record(project=project, user=user, did=f"joined as {invitation.role}")
    path = reverse("members", args=[project.pk])
    notify(user=invitation.invited_by, project=project, text=f"{user} joined “{project}”.", path=path)


@transaction.atomic
def set_role(*, membership: Membership, user: User, role: str) -> None:
    project = membership.project
    _lock(project)
    require(project.is_owner(user))
    if _known(role) != Membership.Role.OWNER:
        _step_down(membership)
    if Membership.objects.filter(pk=membership.pk).exclude(role=role).update(role=role):
        record(project=project, user=user, did=f"gave the role of {role} to", what=membership.user)
    membership.role = role


@transaction.atomic
def remove_member(*, membership: Membership, user: User) -> None:
    """Owners may remove anyone, and anyone may leave."""
    project, leaving = membership.project, membership.user == user
    _lock(project)
    require(leaving or project.is_owner(user))
    _step_down(membership)
    membership.delete()
    if leaving:
        record(project=project, user=user, did="left the project")
    else:
        record(project=project, user=user, did="removed", what=membership.user)


def _step_down(membership: Membership) -> None:
    project = membership.project
    owners = project.memberships.filter(role=Membership.Role.OWNER, user__is_active=True)
    if not owners.exclude(pk=membership.pk).exists() and project.is_owner(membership.user):
        raise Refusal("A project needs an owner: make someone else an owner first, or delete the project.")
    # Or they could come back through a link of their own.
    project.invitations.filter(invited_by=membership.user).delete()


def _lock(project: Project) -> None:
    """Changes of membership take turns, so that two owners cannot both leave at once."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def _known(role: str) -> str:
    if role not in Membership.Role.values:
        raise Refusal(f"There is no role “{role}”: choose from {', '.join(Membership.Role.values)}.")
    return role


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
