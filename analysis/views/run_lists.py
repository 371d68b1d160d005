from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from analysis.forms.runs import RunFilter
from analysis.runs.comparing import MOST_RUNS, RunComparison
from projects.access import Request, get_project

RUNS_A_PAGE = 50


def runs(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    form = RunFilter(project, request.GET)
    against = project.runs.listed().filter(pk__in=_numbers(request, "with")).first()
    found = (
        form.runs()
        .exclude(pk=against.pk if against else 0)
        .annotate(comment_count=Count("comments"))
        .order_by("-id")
    )
    context = {
        "project": project,
        "form": form,
        "page": Paginator(found, RUNS_A_PAGE).get_page(request.GET.get("page")),
        "against": against,
    }
    return render(request, "analysis/runs.html", context)


def compare(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    wanted = _numbers(request, "runs")
    if not 2 <= len(wanted) <= MOST_RUNS:
        messages.error(request, f"Tick between 2 and {MOST_RUNS} runs to compare.")
        return redirect("runs", pk)
    chosen = list(project.runs.filter(pk__in=wanted).select_related("job").order_by("pk"))
    if len(chosen) < len(wanted):
        raise Http404
    return render(request, "analysis/compare.html", {"project": project, "comparison": RunComparison(chosen)})


def _numbers(request: Request, key: str) -> set[int]:
    return {int(value[:18]) for value in request.GET.getlist(key) if value.isdecimal()}
