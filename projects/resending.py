"""Forms that are sent twice, and forms that are sent after the session has ended."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import middleware as auth
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django_htmx.http import HttpResponseClientRedirect

from projects.locks import FORM_LOCKS

# Django masks it afresh for each page that it draws, so it tells a repeat from the same values typed again.
TOKEN = "csrfmiddlewaretoken"
REMEMBERED_SECONDS = 24 * 3600
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(?!django_session"|cache")')
HELD_FORM, LONGEST_HELD = "held_form", 3_000_000


class OnceOnly:
    """A form that has changed something changes nothing when it comes again, by a double click or a reload."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        with ExitStack() as stack:
            request.sending = sending = _Sending(request, stack)
            response = self.get_response(request)
            sending.remember(response)
            return response

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        # A view that checks the token itself must read its body first, and then calls `repeated`.
        return None if getattr(view, "csrf_exempt", False) else repeated(request)


def repeated(request: Any) -> HttpResponse | None:
    """The answer to a form that has been dealt with. If that is still going on, this waits for it."""
    return request.sending.repeated()


class _Sending:
    def __init__(self, request: HttpRequest, stack: ExitStack) -> None:
        self.request, self.stack, self.key, self.wrote = request, stack, "", False

    def repeated(self) -> HttpResponse | None:
        if self.request.method != "POST" or TOKEN not in self.request.POST:
            return None
        digest = _digest(self.request)
        self.stack.enter_context(_locked(int.from_bytes(digest[:4], signed=True)))
        # Signing in must happen again, since the browser dropped the first answer and its cookie.
        if self.request.path.startswith("/accounts/"):
            return None
        self.key = f"sent:{digest.hex()}"
        if address := cache.get(self.key):
            messages.info(self.request, "That form had been sent already, so it was not carried out again.")
            return HttpResponseRedirect(address)
        self.stack.enter_context(connection.execute_wrapper(self._watch))
        return None

    def remember(self, response: HttpResponse) -> None:
        """Only where it led: the page itself may show a secret."""
        if self.wrote and response.status_code < 400:
            cache.set(self.key, response.get("Location", self.request.get_full_path()), REMEMBERED_SECONDS)

    def _watch(self, execute: Any, sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, parameters, many, context)
        self.wrote |= bool(WRITE.match(sql) and context["cursor"].rowcount)
        return result


def _digest(request: HttpRequest) -> bytes:
    files = hashlib.sha256()
    for file in (file for field in request.FILES for file in request.FILES.getlist(field)):
        files.update(f"{file.name} {file.size}".encode())
        for chunk in file.chunks():
            files.update(chunk)
        file.seek(0)
    sent = repr((request.get_full_path(), list(request.POST.lists()), files.digest()))
    return salted_hmac("stylosite.resending", sent, algorithm="sha256").digest()


@contextmanager
def _locked(key: int) -> Iterator[None]:
    def call(function: str) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s::int, %s::int)", [FORM_LOCKS, key])

    call("pg_advisory_lock")
    try:
        yield
    finally:
        call("pg_advisory_unlock")


class LoginRequired(auth.LoginRequiredMiddleware):
    """Holds a form that comes after the session has ended, until its sender has signed in again."""

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        response = self._sign_in(request, view_func)
        # htmx would put the sign-in page in place of a part of this one.
        return HttpResponseClientRedirect(response.url) if request.htmx else response

    def _sign_in(self, request: Any, view_func: Any) -> HttpResponseRedirect:
        if request.method != "POST":
            page = request.htmx and request.htmx.current_url_abs_path
            return redirect_to_login(page) if page else super().handle_no_permission(request, view_func)
        if getattr(view_func, "csrf_exempt", False) or request.FILES:
            fields = None
        else:
            fields = [
                (name, value)
                for name in request.POST
                for value in request.POST.getlist(name)
                if name != TOKEN
            ]
            if len(repr(fields)) > LONGEST_HELD or any("password" in name for name, _ in fields):
                fields = None
        request.session[HELD_FORM] = {"address": request.get_full_path(), "fields": fields}
        return redirect_to_login(reverse("held-form"), settings.LOGIN_URL)


def held_form(request: HttpRequest) -> HttpResponse:
    if (held := request.session.pop(HELD_FORM, None)) is None:
        return redirect("home")
    return render(request, "projects/held_form.html", held)
