import hashlib
import secrets
from typing import Self

from django.db import models

from projects.models import User


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """It acts as its user. Only its hash is kept, and deleting it revokes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(
        max_length=100, help_text="What it is for, such as the computer that will hold it."
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, *, user: User, name: str) -> tuple[Self, str]:
        """The token and its secret, which cannot be had again."""
        secret = f"sty_{secrets.token_urlsafe(32)}"
        return cls.objects.create(user=user, name=name, digest=digest_of(secret)), secret
