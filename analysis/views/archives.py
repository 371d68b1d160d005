from tempfile import TemporaryFile

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify

from analysis.archive import reading, writing
from projects.access import Request, get_project
from projects.models import Project
from stylolib.errors import Refusal
from stylolib.reading import limits


class ArchiveForm(forms.Form):
    archive = forms.FileField(help_text="The file that “Export” gave, on this server or another.")


def export_project(request: Request, pk: int) -> FileResponse:
    project = get_project(request, pk, to_manage=True)
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    writing.export_project(project=project, user=request.user, to=file)
    file.seek(0)
    name = f"{slugify(project.name, allow_unicode=True)[:80] or 'project'}.stylosite.zip"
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
    path("projects/import/", import_project, name="import-project"),
]
