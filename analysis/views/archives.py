from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.text import slugify

from analysis.archive.importing import start_import
from analysis.exports import downloads
from analysis.views.runs import get_run
from projects.access import Request, get_project
from projects.jobs import transfers
from projects.models import Project, Transfer
from projects.views import refusal_shown
from projects.views.transfers import download, own_transfer, patience, transfer_page
from stylolib.errors import Refusal
from stylolib.reading import limits


class ArchiveForm(forms.Form):
    archive = forms.FileField(help_text="The file that “Export” gave, on this server or another.")


def export_project(request: Request, pk: int) -> HttpResponseBase:
    with refusal_shown(request):
        return archive_of_project(request, pk)
    return redirect("project", pk)


def archive_of_project(request: Request, pk: int) -> HttpResponseBase:
    project = get_project(request, pk, to_manage=True)
    name, back = _file_name(project.name), project.get_absolute_url()
    return download(request, downloads.export_project, {"project": pk}, name=name, back=back)


def export_run(request: Request, pk: int) -> HttpResponseBase:
    with refusal_shown(request):
        return archive_of_run(request, pk)
    return redirect("run", pk)


def archive_of_run(request: Request, pk: int) -> HttpResponseBase:
    get_run(request, pk, to_edit=True)
    name, back = _file_name(f"run {pk}"), reverse("court", args=[pk])
    return download(request, downloads.export_run, {"run": pk}, name=name, back=back)


def _file_name(title: str) -> str:
    return f"{slugify(title, allow_unicode=True)[:80] or 'project'}.stylosite.zip"


def importing(request: Request, archive: UploadedFile) -> Transfer:
    limits.check_size(archive.size or 0, limits.UNPACKED_BYTES)
    transfer = start_import(chunks=archive.chunks(), user=request.user)
    transfers.wait_for(transfer.job, patience(request))
    return transfer


def imported(transfer: Transfer) -> Project:
    """For a job that has ended."""
    transfer.refresh_from_db(fields=["project"])
    if transfer.project is None:
        raise Refusal(transfer.job.error or "The import was cancelled.")
    return transfer.project


def import_project(request: Request) -> HttpResponse:
    form = ArchiveForm(request.POST or None, request.FILES or None)
    with refusal_shown(request):
        if form.is_valid():
            job = importing(request, form.cleaned_data["archive"]).job
            return redirect(reverse("import-project", query={"job": job.pk}))
        if transfer := own_transfer(request, download=""):
            if transfer.job.is_finished and not request.htmx:
                return redirect(imported(transfer))
            return transfer_page(request, transfer.job, {})
    return render(request, "analysis/import_project.html", {"form": form})


urlpatterns = [
    path("projects/<int:pk>/export/", export_project, name="export-project"),
    path("runs/<int:pk>/export/", export_run, name="export-run"),
    path("projects/import/", import_project, name="import-project"),
]
