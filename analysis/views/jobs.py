from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.forms import JobForm
from analysis.registry import EXPERIMENTS
from analysis.runs import submit
from projects.access import Request, get_project
from projects.errors import Refusal


def questions(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    return render(
        request, "analysis/questions.html", {"project": project, "experiments": EXPERIMENTS.values()}
    )


def new_run(request: Request, pk: int, kind: str) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    if kind not in EXPERIMENTS:
        raise Http404
    form = JobForm(
        project, EXPERIMENTS[kind], request.POST or None, initial={"method": request.GET.get("method")}
    )
    if form.is_valid():
        try:
            name = form.cleaned_data["name"]
            return redirect(
                submit(
                    project=project,
                    user=request.user,
                    kind=kind,
                    options=form.options(),
                    texts=form.texts(),
                    name=name,
                )
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(
        request, "analysis/job_form.html", {"project": project, "form": form, "experiment": EXPERIMENTS[kind]}
    )


urlpatterns = [path("ask/", questions, name="questions"), path("ask/<slug:kind>/", new_run, name="new-run")]
