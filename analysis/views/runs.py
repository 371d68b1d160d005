from copy import copy

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from analysis.forms.runs import RunForm
from analysis.models import Run
from analysis.runs import actions, repeating
from analysis.runs.changes import changes
from analysis.runs.settings import settings_of
from analysis.views.large_results import in_turn
from projects.access import Request, require
from projects.activity import mark_read
from projects.views import refusal_shown
from stylolib.errors import Refusal
from stylolib.questions.registry import EXPERIMENTS


def get_run(request: Request, pk: int, *, to_edit: bool = False) -> Run:
    run = get_object_or_404(Run.objects.for_user(request.user).listed().select_related("project"), pk=pk)
    require(not to_edit or run.project.can_edit(request.user))
    return run


def run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    if request.htmx and run.job.is_finished:
        return HttpResponseClientRefresh()
    if request.htmx:
        return render(request, "analysis/_run_progress.html", {"run": run, "job": run.job})
    mark_read(user=request.user, path=request.path)
    context = {
        "run": run,
        "job": run.job,
        "project": run.project,
        "can_edit": run.project.can_edit(request.user),
        "is_owner": run.project.is_owner(request.user),
        "has_form": run.kind in EXPERIMENTS,
        "changes": changes(run),
        "agreement": repeating.agreement(run),
        "settings": settings_of(run) | run.libraries,
        "corpora": run.texts.order_by("corpus")
        .values("corpus")
        .annotate(texts=Count("pk"), questioned=Count("pk", filter=Q(author=""))),
        "published_link": run.publication and request.build_absolute_uri(run.published_path),
    }
    with in_turn(run):
        return render(request, "analysis/run.html", context)


@transaction.atomic
def edit_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk, to_edit=True)
    # The form writes on its instance, and the services must see the name as it was.
    form = RunForm(request.POST or None, instance=copy(run))
    if form.is_valid():
        run.refresh_from_db(fields=["name", "tags"])
        try:
            actions.set_tags(run=run, user=request.user, tags=[form.cleaned_data["tags"]])
            actions.rename(run=run, user=request.user, name=form.cleaned_data["name"])
            return redirect(run)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"run": run, "project": run.project, "form": form, "can_delete": run.can_delete(request.user)}
    return render(request, "analysis/run_form.html", context)


def delete_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    require(run.can_delete(request.user))
    if request.method != "POST":
        return render(request, "analysis/run_delete.html", {"run": run, "project": run.project})
    actions.delete_run(run=run, user=request.user)
    messages.success(request, f"“{run}” has been deleted.")
    return redirect(run.project)


@require_POST
def cancel_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    actions.cancel(run=run, user=request.user)
    return redirect(run)


@require_POST
def retry_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    with refusal_shown(request):
        actions.retry(run=run, user=request.user)
    return redirect(run)


@require_POST
def repeat_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    with refusal_shown(request):
        return redirect(repeating.repeat(run=run, user=request.user))
    return redirect(run)


@require_POST
def pin_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    with refusal_shown(request):
        actions.set_pinned(run=run, user=request.user, pinned="unpin" not in request.POST)
    return redirect(run)
