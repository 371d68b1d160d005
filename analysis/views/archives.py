from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify

from analysis.archive import one_run, reading, writing
from analysis.views.runs import get_run
from projects.access import Request, get_project
from projects.models import Project
from projects.views import refusal_shown
from stylolib.errors import Refusal
from stylolib.reading import limits


class ArchiveForm(forms.Form):
    archive = forms.FileField(help_text="The file that “Export” gave, on this server or another.")


def export_project(request: Request, pk: int) -> FileResponse:
    project = get_project(request, pk, to_manage=True)
    return _zip(project.name, partial(writing.export_project, project=project, user=request.user))


def export_run(request: Request, pk: int) -> HttpResponseBase:
    with refusal_shown(request):
        return archive_of_run(request, pk)
    return redirect("run", pk)


def archive_of_run(request: Request, pk: int) -> FileResponse:
    return _zip(f"run {pk}", partial(one_run.export_run, run=get_run(request, pk), user=request.user))


def _zip(title: str, write: Callable[..., None]) -> FileResponse:
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        write(to=file)
        # The response closes it.
        stack.pop_all()
    file.seek(0)
    name = f"{slugify(title, allow_unicode=True)[:80] or 'project'}.stylosite.zip"
    return FileResponse(file, as_attachment=True, filename=name)


def imported(request: Request, archive: UploadedFile) -> Project:
    limits.check_size(archive.size or 0, limits.UNPACKED_BYTES)
    return reading.import_project(data=archive.read(), user=request.user)


def import_project(request: Request) -> HttpResponse:
    form = ArchiveForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(imported(request, form.cleaned_data["archive"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "analysis/import_project.html", {"form": form})


urlpatterns = [
    path("projects/<int:pk>/export/", export_project, name="export-project"),
    path("runs/<int:pk>/export/", export_run, name="export-run"),
    path("projects/import/", import_project, name="import-project"),
]
