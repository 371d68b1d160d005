from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers

from corpora.browsing.passages import whole_number
from corpora.intake.spooling import REQUEST_BYTES, SpoolingHandler
from corpora.views.uploads import TOO_MUCH
from stylolib.reading.limits import MB

Handler = Callable[[HttpRequest], HttpResponse]

BASE = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
STRICT = f"{BASE}; form-action 'self'"
# The admin's theme evaluates its own attributes and sets styles inline.
ADMIN = f"{STRICT}; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'"
TOO_LARGE = f"One upload can hold {REQUEST_BYTES // MB:,} MB, and this is more: send it in parts."


def limited_bodies(get_response: Handler) -> Handler:
    """At any address, since Django writes a form's files to disk before it looks at who sent them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if whole_number(request.headers.get("Content-Length")) <= REQUEST_BYTES:
            return get_response(request)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": TOO_LARGE}, status=409)
        if not request.accepts("text/html"):
            return JsonResponse({"problem": TOO_LARGE}, status=400)
        return render(request, "413.html", {"detail": TOO_LARGE}, status=413)

    return middleware


def json_api_errors(get_response: Handler) -> Handler:
    """An unknown address or method never reaches the API's own handlers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        problem = {404: "There is no such address", 405: "This address does not take that method"}.get(
            response.status_code
        )
        if problem and request.path.lstrip("/").startswith("api/") and "json" not in response["Content-Type"]:
            allowed = {name: value for name, value in response.items() if name == "Allow"}
            return JsonResponse(
                {"detail": f"{problem}: see /api/v1/docs."}, status=response.status_code, headers=allowed
            )
        return response

    return middleware


def spooled_admin_uploads(get_response: Handler) -> Handler:
    """The admin checks a form's token before its view runs, which is too late to limit or spool the files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and request.path.endswith("/upload/"):
            request.upload_handlers = [SpoolingHandler(request)]
            if request.user.is_staff and _has_too_many_parts(request):
                messages.error(request, TOO_MUCH)
                return redirect(request.path)
        return get_response(request)

    return middleware


def _has_too_many_parts(request: HttpRequest) -> bool:
    try:
        request.FILES  # noqa: B018 - this reads the body
    except TooManyFilesSent, RequestDataTooBig:
        return True
    return False


def parts_cached_apart(get_response: Handler) -> Handler:
    """Pages poll their own address for a part of themselves, which Back would then show in place of the page."""
    return vary_on_headers("HX-Request")(get_response)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", _policy(request.path, response.status_code))
        return response

    return middleware


def _policy(path: str, status: int) -> str:
    # The admin's error pages are the site's own.
    if path.startswith("/admin/") and status == 200:
        return ADMIN
    # Browsers apply form-action to a form's redirect too, which would stop the way to a sign-in provider.
    if settings.OIDC_ISSUER and path.startswith(("/accounts/", "/invitations/")):
        return BASE
    return STRICT
