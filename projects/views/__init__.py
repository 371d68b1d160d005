"""The pages of projects and their teams, and what the other apps' views share with them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from projects.models import Job
from stylolib.errors import Refusal


def progress_or_refresh(request: HttpRequest, job: Job) -> HttpResponse:
    """The answer to a page that polls its job: the progress bar, or once the job has ended, a reload."""
    if job.is_finished:
        return HttpResponseClientRefresh()
    return render(request, "projects/_progress.html", {"job": job})


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and appears on the next page."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))
