from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import render

from corpora.models import Corpus
from projects.access import Request, get_project

RUNS_A_PAGE = 25


def project(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    corpora = Corpus.objects.for_project(project).annotate(
        text_count=Count("texts"),
        questioned=Count("texts", filter=Q(texts__work__author=None)),
        words=Sum("texts__version__word_count", default=0),
    )
    context = {
        "project": project,
        "corpora": corpora.order_by("name"),
        "page": Paginator(project.runs.listed(), RUNS_A_PAGE).get_page(request.GET.get("page")),
        "can_edit": project.can_edit(request.user),
    }
    return render(request, "analysis/project.html", context)
