"""Invitations, the activity feed and notices."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from projects.models.projects import Membership, Project, User

INVITATION_DAYS = 7


def invitation_expiry() -> datetime:
    return timezone.now() + timedelta(days=INVITATION_DAYS)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def pending(self) -> Self:
        return self.filter(expires__gt=timezone.now(), invited_by__is_active=True)


class Invitation(models.Model):
    """Accepting it deletes it, so it works once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Membership.Role)
    email = models.EmailField(blank=True)
    digest = models.CharField(max_length=64, unique=True, help_text="SHA-256 of the link's token.")
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    expires = models.DateTimeField(default=invitation_expiry)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"


class Activity(models.Model):
    """Who did what. It holds words and a path, not a key, so that it outlives what it names."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="activities")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="activities")
    did = models.TextField()
    what = models.TextField(blank=True)
    path = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "activities"

    def __str__(self) -> str:
        return f"{self.user or 'Someone'} {self.did} {self.what}".rstrip()


class NoticeQuerySet(models.QuerySet["Notice"]):
    def for_user(self, user: User) -> Self:
        """A project's notices go with the membership."""
        visible = models.Q(project=None) | models.Q(project__in=Project.objects.for_user(user))
        return self.filter(visible, user=user)


class Notice(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="notices")
    text = models.TextField()
    path = models.TextField()
    read = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
