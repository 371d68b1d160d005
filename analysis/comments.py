"""Discussing runs and texts. Every member may comment, viewers too."""

import re

from django.db import transaction

from analysis.models import Comment, Run
from corpora.models import Corpus, Text
from projects.access import require
from projects.activity import notify, record
from projects.models import Project, User
from stylolib.errors import Refusal

# A username may hold full stops, but one that ends a sentence is no part of it.
MENTION = re.compile(r"(?<![\w@])@([\w.@+-]*\w)")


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


def delete_comment(*, comment: Comment, user: User) -> None:
    require(comment.user == user or comment.project.is_owner(user))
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
    mentioned = {name.casefold() for name in MENTION.findall(comment.body)}
    involved: set[int | None] = set(subject.comments.filter(project=project).values_list("user", flat=True))
    if comment.run:
        involved.add(comment.run.created_by_id)
    for member in User.objects.filter(memberships__project=project).exclude(pk=writer.pk):
        named = member.username.casefold() in mentioned
        if named or member.pk in involved:
            text = f"{writer} {'mentioned you' if named else 'commented'} on “{subject}”."
            notify(user=member, project=project, text=text, path=comment.get_absolute_url(), by_mail=named)
