from collections.abc import Iterator
from functools import cache

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from analysis.charts import palette
from analysis.models import Run
from analysis.report import Block, Shading
from corpora.passages import Passage
from projects.access import Request, require
from projects.jobs.queue import cancel
from projects.views import progress_or_refresh


def get_run(request: Request, pk: int, *, to_edit: bool = False) -> Run:
    run = get_object_or_404(Run.objects.for_user(request.user).listed().select_related("project"), pk=pk)
    require(not to_edit or run.project.can_edit(request.user))
    return run


def get_block(run: Run, section: int, block: int) -> Block:
    if run.result and section < len(run.report.sections) and block < len(run.report.sections[section].blocks):
        return run.report.sections[section].blocks[block]
    raise Http404


def run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    if request.htmx:
        return progress_or_refresh(request, run.job)
    context = {
        "run": run,
        "job": run.job,
        "project": run.project,
        "can_edit": run.project.can_edit(request.user),
    }
    return render(request, "analysis/run.html", context)


@require_POST
def cancel_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk, to_edit=True)
    cancel(run.job)
    return redirect(run)


def run_text(request: Request, pk: int, position: int) -> HttpResponse:
    run = get_run(request, pk)
    text = get_object_or_404(run.texts, position=position)
    context = {
        "run": run,
        "project": run.project,
        "text": text,
        "passage": Passage.asked_for(text.version, request.GET),
    }
    return render(request, "analysis/run_text.html", context)


def shading(request: Request, pk: int, section: int, block: int) -> HttpResponse:
    run = get_run(request, pk)
    shading = get_block(run, section, block)
    if not isinstance(shading, Shading):
        raise Http404
    labels = sorted({stretch.label for stretch in shading.stretches})
    hues = {label: number % len(palette.COLOURS) for number, label in enumerate(labels)}
    text = run.texts.get(position=shading.document).version.content
    return render(request, "analysis/_shading.html", {"hues": hues, "parts": _shaded(text, shading, hues)})


def _shaded(text: str, shading: Shading, hues: dict[str, int]) -> Iterator[dict[str, object]]:
    position = 0
    for stretch in sorted(shading.stretches, key=lambda stretch: stretch.start):
        yield {
            "plain": text[position : stretch.start],
            "text": text[max(position, stretch.start) : stretch.end],
            "label": stretch.label,
            "hue": hues[stretch.label],
            "depth": round(stretch.strength * 3),
        }
        position = max(position, stretch.end)
    yield {"plain": text[position:]}


@gzip_page
@cache_control(private=True, max_age=24 * 3600)
def chart_library(request: Request) -> HttpResponse:
    return HttpResponse(_vega_bundle(), content_type="text/javascript; charset=utf-8")


@cache
def _vega_bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
