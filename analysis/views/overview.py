from typing import Any

from django.contrib import messages
from django.db.models import Count, Func, JSONField, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from analysis.runs import removal
from corpora.curating.removal import dependants
from corpora.models import Annotation, Batch, Corpus
from corpora.models.catalogue import in_sight
from projects.access import Request, get_project
from projects.models import Project

RECENT_RUNS = 6
RECENT_ACTIVITY = 8
MOST_JOBS_SHOWN = 20
# A finding is shown with its doubts, but without fetching its whole report.
WHOLE_ANSWER = Func("result", template="(%(expressions)s::json -> 'answer')::jsonb", output_field=JSONField())


def project(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    under_way = _under_way(project)
    if request.htmx:
        if request.GET.get("watching") != under_way["watching"]:
            return HttpResponseClientRefresh()
        return render(request, "analysis/_under_way.html", under_way)
    whole = in_sight("texts__")
    corpora = Corpus.objects.for_project(project).annotate(
        text_count=Count("texts", filter=whole),
        questioned=Count("texts", filter=whole & Q(texts__work__author=None)),
        words=Sum("texts__version__word_count", filter=whole, default=0),
    )
    runs = project.runs.listed().annotate(comment_count=Count("comments")).order_by("-id")
    context = {
        "project": project,
        "corpora": sorted(corpora, key=lambda corpus: (corpus.project_id != project.pk, corpus.name)),
        "selections": project.selections.all(),
        "pinned": runs.filter(pinned=True).exclude(result="").annotate(answer=WHOLE_ANSWER),
        "runs": runs.exclude(job__finished=None)[:RECENT_RUNS],
        "run_count": project.runs.count(),
        "activities": project.activities.select_related("user")[:RECENT_ACTIVITY],
        "can_edit": project.can_edit(request.user),
        "is_owner": project.is_owner(request.user),
    }
    return render(request, "analysis/project.html", context | under_way)


def _under_way(project: Project) -> dict[str, Any]:
    runs = project.runs.listed().filter(job__finished=None).order_by("id")[:MOST_JOBS_SHOWN]
    batches = Batch.objects.filter(corpus__project=project, job__finished=None).select_related(
        "corpus", "job"
    )
    imports = batches.order_by("id")[:MOST_JOBS_SHOWN]
    layers = Annotation.objects.filter(
        version__corpus__project=project, job__isnull=False, job__finished=None
    )
    watching = "-".join(str(one.job_id) for some in (runs, imports) for one in some)
    return {"running": runs, "imports": imports, "tagging": layers.count(), "watching": watching}


def delete_project(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_manage=True)
    if request.method == "POST":
        if request.POST.get("name", "").split() == project.name.split():
            removal.delete_project(project=project, user=request.user)
            messages.success(request, f"“{project}” has been deleted.")
            return redirect("home")
        messages.error(request, "That is not the project's name, so nothing was deleted.")
    context = {
        "project": project,
        "corpora": [(corpus, dependants(corpus)) for corpus in project.corpora.all()],
        "published": project.runs.exclude(publication=None).count(),
    }
    return render(request, "analysis/project_delete.html", context)
