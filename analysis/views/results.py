from collections.abc import Iterator
from functools import cache

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from analysis.charts import palette
from analysis.models import Run
from analysis.report import Block, Shading
from analysis.views.runs import get_run
from projects.access import Request


def get_block(run: Run, section: int, block: int) -> Block:
    if run.result and section < len(run.report.sections) and block < len(run.report.sections[section].blocks):
        return run.report.sections[section].blocks[block]
    raise Http404


def shading(request: Request, pk: int, section: int, block: int) -> HttpResponse:
    run = get_run(request, pk)
    shading = get_block(run, section, block)
    if not isinstance(shading, Shading):
        raise Http404
    labels = sorted({stretch.label for stretch in shading.stretches})
    hues = {label: number % len(palette.COLOURS) for number, label in enumerate(labels)}
    source = run.texts.get(position=shading.document)
    if not source.can_read(request.user):
        return render(request, "analysis/_shading.html")
    text = source.version.content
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


urlpatterns = [
    path("runs/<int:pk>/shading/<int:section>/<int:block>/", shading, name="shading"),
    path("vega.js", chart_library, name="chart-library"),
]
