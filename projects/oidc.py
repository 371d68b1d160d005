"""Signing in through an OpenID Connect provider. Loaded only if the settings name one."""

from typing import Any

from allauth.core.exceptions import SignupClosedException
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from projects import members
from projects.accounts import HELD_INVITATION
from projects.models import Invitation, User


class Adapter(DefaultSocialAccountAdapter):
    """The provider says who someone is. Unless the settings say otherwise, they still need an invitation."""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return settings.OIDC_OPEN_SIGN_UP or _held(request).exists()

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        user = super().save_user(request, sociallogin, form)
        if invitation := _held(request).first():
            members.accept(invitation=invitation, user=user)
            sociallogin.state["next"] = invitation.project.get_absolute_url()
        elif not settings.OIDC_OPEN_SIGN_UP:
            raise SignupClosedException
        return user


def _held(request: HttpRequest) -> Any:
    return Invitation.objects.pending().filter(pk=request.session.get(HELD_INVITATION, 0))
