"""Accounts, and signing in without a password on one's own machine."""

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse

from projects.models import User

LOCAL_USERNAME = "admin"


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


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
