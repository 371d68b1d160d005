from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.forms.jobs import JobForm
from analysis.forms.presets import PRESETS
from analysis.models import Run
from analysis.runs.submitting import submit
from projects.access import Request, get_project
from projects.models import Project
from stylolib.errors import Refusal
from stylolib.questions.registry import CLOSER_LOOKS, EXPERIMENTS, MAIN_QUESTIONS


def questions(request: Request, pk: int) -> HttpResponse:
    context = {
        "project": get_project(request, pk, to_edit=True),
        "main": MAIN_QUESTIONS,
        "others": CLOSER_LOOKS,
    }
    return render(request, "analysis/questions.html", context)


def new_run(request: Request, pk: int, kind: str) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    if kind not in EXPERIMENTS:
        raise Http404
    experiment, initial = EXPERIMENTS[kind], _initial(request, project)
    form = JobForm(
        request.POST or None, request.FILES or None, project=project, experiment=experiment, initial=initial
    )
    if form.is_valid():
        try:
            options, texts, name = form.options(), form.texts(), form.cleaned_data["run_name"]
            return redirect(
                submit(project=project, user=request.user, kind=kind, options=options, texts=texts, name=name)
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"project": project, "form": form, "experiment": experiment, "presets": PRESETS}
    return render(
        request,
        "analysis/job_form.html",
        context | {"unfolded": form.errors or initial.keys() - {"corpora", "selections"}},
    )


def _initial(request: Request, project: Project) -> dict[str, Any]:
    if "from" in request.GET:
        run = get_object_or_404(
            project.runs.listed(), pk=request.GET["from"] if request.GET["from"].isdecimal() else 0
        )
        return {**run.spec, **_sources(run)}
    initial: dict[str, Any] = {
        key: request.GET.getlist(key) for key in ("corpora", "selections") if key in request.GET
    }
    if initial:
        initial.setdefault("corpora", [])
    if preset := PRESETS.get(request.GET.get("preset", "")):
        return initial | preset.options
    return initial | {"method": request.GET["method"]} if "method" in request.GET else initial


def _sources(run: Run) -> dict[str, list[int]]:
    """A selection that still gives just the run's texts, or else the corpora that they came from."""
    names = set(run.texts.values_list("version__corpus", "name"))
    for selection in run.project.selections.all():
        if set(selection.texts().values_list("corpus", "name")) == names:
            return {"corpora": [], "selections": [selection.pk]}
    return {"corpora": sorted({corpus for corpus, _ in names if corpus})}


urlpatterns = [
    path("ask/", questions, name="questions"),
    path("ask/<slug:kind>/", new_run, name="new-run"),
]
