from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.models import Run
from projects.access import Request, require
from projects.jobs.queue import cancel
from projects.views import progress_or_refresh


def get_run(request: Request, pk: int, *, to_edit: bool = False) -> Run:
    run = get_object_or_404(Run.objects.for_user(request.user).listed().select_related("project"), pk=pk)
    require(not to_edit or run.project.can_edit(request.user))
    return run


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
