from typing import Any, ClassVar, Self

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.urls import reverse
from django.utils.crypto import salted_hmac


class AccountManager(UserManager["User"]):
    """Only an administrator's commands and scripts make accounts in these ways."""

    use_in_migrations = False

    def create_user(self, *arguments: Any, **fields: Any) -> User:
        return super().create_user(*arguments, **fields).vouch_for_address()

    def create_superuser(self, *arguments: Any, **fields: Any) -> User:
        return super().create_superuser(*arguments, **fields).vouch_for_address()


class User(AbstractUser):
    """Rights come from roles and from curating. Django's permissions grant nothing, so none can be misused."""

    objects: ClassVar[AccountManager] = AccountManager()

    def vouch_for_address(self) -> Self:
        """An address that an administrator sets counts as confirmed, and ends the account's others."""
        addresses = self.emailaddress_set  # type: ignore[attr-defined]
        addresses.all().delete()
        if self.email:
            addresses.create(email=self.email.lower(), primary=True).set_verified()
        return self

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_superuser

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_superuser


class ProjectQuerySet(models.QuerySet["Project"]):
    def for_user(self, user: User) -> Self:
        return self.filter(memberships__user=user)

    def editable_by(self, user: User) -> Self:
        roles = [Membership.Role.OWNER, Membership.Role.EDITOR]
        return self.filter(memberships__user=user, memberships__role__in=roles)


class Project(models.Model):
    name = models.CharField(max_length=200)
    question = models.TextField(blank=True, max_length=5000, help_text="What do you want to find out?")
    created = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def can_edit(self, user: User) -> bool:
        return Project.objects.editable_by(user).filter(pk=self.pk).exists()

    def is_owner(self, user: User) -> bool:
        return self.role_of(user) == Membership.Role.OWNER

    def role_of(self, user: User) -> str | None:
        return self.memberships.filter(user=user).values_list("role", flat=True).first()

    @property
    def sharing_code(self) -> str:
        """Names the project to a curator who is not in it. It cannot be guessed, and opens nothing."""
        return (
            f"{self.pk}-{salted_hmac('stylosite.sharing', str(self.pk), algorithm='sha256').hexdigest()[:12]}"
        )


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        EDITOR = "editor"
        VIEWER = "viewer"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_a_member")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"
