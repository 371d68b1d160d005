"""Downloads that a worker builds. The view that offers one checks the user's access on every request for it."""

from collections.abc import Mapping
from typing import Any

from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRefresh

from projects.access import Request
from projects.jobs import files, transfers
from projects.models import Job, Transfer
from projects.views import progress_or_refresh
from stylolib.errors import Refusal

# A browser gets a page with the progress after this long.
PATIENCE_SECONDS = 3


def download(
    request: Request, build: transfers.Builder, arguments: Mapping[str, Any], *, name: str, back: str
) -> HttpResponseBase:
    """The file, or for a browser that would wait long, a page that leads to it. It refuses if the job fails."""
    query = {key: values for key, values in request.GET.lists() if key not in ("job", "save")}
    address = f"{request.path}?{urlencode(query, doseq=True)}"
    transfer = own_transfer(request, download=address)
    if request.htmx:
        return progress_or_refresh(request, transfer.job) if transfer else HttpResponseClientRefresh()
    if transfer and "save" not in request.GET and transfer.job.state != Job.State.FAILED:
        return transfer_page(request, transfer.job, {"name": name, "back": back})
    while transfer is None or transfer.job.state == Job.State.CANCELLED:
        transfer = transfers.start(
            user=request.user, action=build.__name__, arguments=arguments, download=address
        )
        transfers.wait_for(transfer.job, patience(request))
    if not transfer.job.is_finished:
        return redirect(f"{request.path}?{urlencode(query | {'job': [transfer.job_id]}, doseq=True)}")
    if transfer.job.error:
        raise Refusal(transfer.job.error)
    return FileResponse(files.fetched(transfer.job), as_attachment=True, filename=name)


def patience(request: Request) -> int | None:
    """A program waits for the end."""
    is_browser = "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/")
    return PATIENCE_SECONDS if is_browser else None


def own_transfer(request: Request, *, download: str) -> Transfer | None:
    """The one that the address names, unless it was cancelled or its file has been discarded."""
    number = request.GET.get("job", "")
    if not (number.isascii() and number.isdecimal() and len(number) < 18):
        return None
    found = request.user.transfers.select_related("job").filter(job=int(number), download=download).first()
    if found is None or found.job.state == Job.State.CANCELLED:
        return None
    is_discarded = download and found.job.state == Job.State.DONE and not found.job.file_parts.exists()
    return None if is_discarded else found


def transfer_page(request: Request, job: Job, context: Mapping[str, Any]) -> HttpResponse:
    if request.htmx:
        return progress_or_refresh(request, job)
    return render(request, "projects/transfer.html", {"job": job, **context})
