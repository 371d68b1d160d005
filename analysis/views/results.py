import io
import mimetypes
from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.http import (
    FileResponse,
    Http404,
    HttpResponse,
    HttpResponseBadRequest,
    HttpResponseBase,
    StreamingHttpResponse,
)
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from analysis.exports.downloads import REPORT_WRITERS, write_report
from analysis.forms.figures import FigureForm
from analysis.models import Run
from analysis.views.large_results import in_turn
from analysis.views.runs import get_run
from projects.access import Request
from projects.views import refusal_shown
from projects.views.transfers import download
from stylolib.reports.exports import pictures
from stylolib.reports.exports.files import FILE_WRITERS
from stylolib.reports.exports.shading import shaded
from stylolib.reports.exports.spreadsheets import WRITERS
from stylolib.reports.schema import Block, Chart, FileName, Files, Shading, Table


def get_block(run: Run, section: int, block: int) -> Block:
    with in_turn(run):
        sections = run.report.sections if run.result else []
    if section < len(sections) and block < len(sections[section].blocks):
        return sections[section].blocks[block]
    raise Http404


def shading(request: Request, pk: int, section: int, block: int) -> HttpResponse:
    run = get_run(request, pk)
    shading = get_block(run, section, block)
    if not isinstance(shading, Shading):
        raise Http404
    source = run.texts.get(position=shading.document)
    context = shaded(source.version.content, shading) if source.can_read(request.user) else {}
    return render(request, "analysis/_shading.html", context)


def figure(request: Request, pk: int, section: int, block: int, extension: str) -> HttpResponseBase:
    found = get_block(get_run(request, pk), section, block)
    if isinstance(found, Chart) and extension in pictures.FORMATS:
        form = FigureForm(request.GET)
        if not form.is_valid():
            return HttpResponseBadRequest(form.errors["width"][0], content_type="text/plain")
        data = pictures.picture(found.spec, extension, **form.cleaned_data)
    elif isinstance(found, Table) and extension in WRITERS:
        data = WRITERS[extension]([found.columns, *found.plain_rows()])
    else:
        raise Http404
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=file_name(pk, found.title, extension))


def data_file(request: Request, pk: int, name: FileName) -> HttpResponseBase:
    run = get_run(request, pk)
    with in_turn(run):
        if not run.result or not any(name in block.files for block in run.report.blocks(Files)):
            raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(FILE_WRITERS[name](run.report.data), kind, headers=headers)


def whole_report(request: Request, pk: int, extension: str) -> HttpResponseBase:
    run = get_run(request, pk)
    if extension not in REPORT_WRITERS or not run.result:
        raise Http404
    name, back = file_name(pk, run.name, extension), run.get_absolute_url()
    with refusal_shown(request):
        return download(request, write_report, {"run": pk, "extension": extension}, name=name, back=back)
    return redirect(run)


def file_name(pk: int, title: str, extension: str) -> str:
    return f"run-{pk}-{slugify(title, allow_unicode=True)[:60]}.{extension}"


@login_not_required
@gzip_page
@cache_control(private=True, max_age=24 * 3600)
def chart_library(request: Request) -> HttpResponse:
    return HttpResponse(_vega_bundle(), content_type="text/javascript; charset=utf-8")


@cache
def _vega_bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


urlpatterns = [
    path("runs/<int:pk>/shading/<int:section>/<int:block>/", shading, name="shading"),
    path("runs/<int:pk>/figures/<int:section>/<int:block>.<slug:extension>", figure, name="run-figure"),
    path("runs/<int:pk>/files/<str:name>", data_file, name="run-file"),
    path("runs/<int:pk>/report.<slug:extension>", whole_report, name="run-report"),
    path("vega.js", chart_library, name="chart-library"),
]
