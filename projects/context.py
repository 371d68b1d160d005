from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from projects import mail
from projects.models import Notice, User


def site(request: HttpRequest) -> dict[str, Any]:
    @cache
    def unread_notices() -> int:
        user = request.user
        return Notice.objects.for_user(user).filter(read=False).count() if isinstance(user, User) else 0

    return {
        "unread_notices": unread_notices,
        "mail_is_set_up": mail.is_set_up(),
        "open_sign_up": settings.OPEN_SIGN_UP,
        "oidc_name": settings.OIDC_NAME if settings.OIDC_ISSUER else "",
    }
