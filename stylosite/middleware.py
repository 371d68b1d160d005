from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from corpora.spooling import SpoolingHandler

Handler = Callable[[HttpRequest], HttpResponse]

STRICT = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)
# Browsers apply it to a form's redirect too, which would stop the way to a sign-in provider.
if not settings.OIDC_ISSUER:
    STRICT += "; form-action 'self'"
# The admin's theme evaluates its own attributes and sets styles inline.
ADMIN = f"{STRICT}; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'"


def spooled_admin_uploads(get_response: Handler) -> Handler:
    """The admin checks a form's token before its view runs, which is too late to choose how files are kept."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and request.path.endswith("/upload/"):
            request.upload_handlers = [SpoolingHandler(request)]
        return get_response(request)

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault(
            "Content-Security-Policy", ADMIN if request.path.startswith("/admin/") else STRICT
        )
        return response

    return middleware
