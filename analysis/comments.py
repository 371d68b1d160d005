"""Discussing runs and texts. Every member may comment, viewers too."""

import re
from collections.abc import Container

from django.db import transaction

from analysis.models import Comment, Run
from corpora.models import Corpus, Text
from projects.access import require
from projects.activity import notify, record
from projects.models import Notice, Project, User
from stylolib.errors import Refusal

MENTION = re.compile(r"(?<![\w@])@([\w.@+-]{1,160})")


def mentioned(typed: str, members: Container[str]) -> str:
    """The start of what follows an @ that is a member's name, if any. Both a name and a sentence may end in a stop."""
    lengths = range(len(typed), len(typed.rstrip(".@+-")) - 1, -1)
    return next((typed[:length] for length in lengths if typed[:length].casefold() in members), "")


@transaction.atomic
def add_comment(*, project: Project, user: User, on: Run | Text, body: str) -> Comment:
    """A shared text has a separate discussion in each project that uses it."""
    require(bool(project.role_of(user)) and _belongs(on, project))
    subject = {"run" if isinstance(on, Run) else "text": on}
    comment = Comment.objects.create(
        project=project, user=user, signed=user.username, body=_checked(body), **subject
    )
    record(project=project, user=user, did="commented on", what=on)
    _tell(comment, user)
    return comment


@transaction.atomic
def delete_comment(*, comment: Comment, user: User) -> None:
    require(comment.user == user or comment.project.is_owner(user))
    if comment.user != user:
        record(
            project=comment.project,
            user=user,
            did=f"deleted a comment by {comment.signed} on",
            what=comment.subject,
        )
    Notice.objects.filter(path=comment.get_absolute_url()).delete()
    comment.delete()


def _belongs(subject: Run | Text, project: Project) -> bool:
    if isinstance(subject, Run):
        return subject.project_id == project.pk
    return Corpus.objects.for_project(project).filter(pk=subject.corpus_id).exists()


def _checked(body: str) -> str:
    body = body.replace("\r\n", "\n").replace("\0", "").strip()
    if not body:
        raise Refusal("The comment is empty: write something first.")
    if len(body) > Comment.LONGEST:
        raise Refusal(f"A comment can have {Comment.LONGEST:,} characters, and this one has {len(body):,}.")
    return body


def _tell(comment: Comment, writer: User) -> None:
    """Those mentioned, those who spoke before, and whoever asked the question."""
    project, subject = comment.project, comment.subject
    members = User.objects.filter(memberships__project=project)
    names = {member.username.casefold() for member in members}
    called = {mentioned(typed, names).casefold() for typed in MENTION.findall(comment.body)}
    involved: set[int | None] = set(subject.comments.filter(project=project).values_list("user", flat=True))
    if comment.run:
        involved.add(comment.run.created_by_id)
    for member in members.exclude(pk=writer.pk):
        named = member.username.casefold() in called
        if named or member.pk in involved:
            text = f"{writer} {'mentioned you' if named else 'commented'} on “{subject}”."
            notify(user=member, project=project, text=text, path=comment.get_absolute_url(), by_mail=named)
