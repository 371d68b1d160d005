"""Accounts, and signing in without a password on one's own machine."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse

from projects import mail
from projects.models import User

LOCAL_USERNAME = "admin"
# The session's key for an invitation that waits while its holder signs in elsewhere.
HELD_INVITATION = "invitation"


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.OPEN_SIGN_UP

    def clean_username(self, username: str, shallow: bool = False) -> str:
        # Whoever had this name would be handed the work of every command run on the server.
        if username.casefold() == LOCAL_USERNAME:
            raise self.validation_error("username_blacklisted")
        return super().clean_username(username, shallow)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": "Stylosite", "domain": settings.SITE_URL}
        message = self.render_mail(template_prefix, email, {"email": email, "current_site": site, **context})
        mail.send(to=email, subject=message.subject, body=message.body)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *more: Any, **rest: Any
    ) -> None:
        """That one has signed in or out is plain to see, and without a mail server no link is sent."""
        unsaid = ("logged_in.txt", "logged_out.txt", *(() if mail.is_set_up() else ["confirmation_sent.txt"]))
        if not (message_template or "").endswith(unsaid):
            super().add_message(request, level, message_template, *more, **rest)


class SignInTokens(PasswordResetTokenGenerator):
    """A token covers the time of the last sign-in, so using it spends it."""

    key_salt = "stylosite.sign-in"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.last_login and user.last_login.microsecond}"


def local_user() -> User:
    """The account of whoever runs commands on the server. It has no password until they set one."""
    defaults = {"is_staff": True, "is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username=LOCAL_USERNAME, defaults=defaults)[0]


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[user.pk, SignInTokens().make_token(user)])
