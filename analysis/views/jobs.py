from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.forms import redrawing
from analysis.forms.jobs import JobForm
from analysis.forms.presets import PRESETS
from analysis.models import Run
from analysis.runs.submitting import submit
from projects.access import Request, get_project
from projects.models import Project
from stylolib.errors import Refusal
from stylolib.questions import specs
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
    make = partial(JobForm, project=project, experiment=EXPERIMENTS[kind])
    initial, set_aside = _initial(request, project), request.POST.get(redrawing.SET_ASIDE, "")
    form = make(request.POST or None, request.FILES or None, initial=initial)
    is_redrawn = "redraw" in request.POST or redrawing.is_stale(request.POST)
    try:
        if is_redrawn:
            form, set_aside = redrawing.redrawn(make, request.POST, request.FILES)
            if not request.htmx:
                messages.info(request, "Nothing has been run yet: look over this method's options first.")
        elif form.is_valid():
            options, texts, name = form.options(), form.texts(), form.cleaned_data["run_name"]
            return redirect(
                submit(project=project, user=request.user, kind=kind, options=options, texts=texts, name=name)
            )
    except specs.BadOption as bad:
        form.add_error(None, f"{form[bad.option].label} {bad.problem}")
        form.add_error(bad.option, f"This {bad.problem}")
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    context = {
        "project": project,
        "form": form,
        "experiment": form.experiment,
        "presets": PRESETS,
        "set_aside": set_aside,
        "unfolded": is_redrawn or form.errors or initial.keys() - {"corpora", "selections"},
    }
    return render(request, "analysis/job_form.html", context)


def _initial(request: Request, project: Project) -> dict[str, Any]:
    initial: dict[str, Any] = {
        key: request.GET.getlist(key) for key in ("corpora", "selections") if key in request.GET
    }
    if initial:
        initial.setdefault("corpora", [])
    if "from" in request.GET:
        run = get_object_or_404(
            project.runs.listed(), pk=request.GET["from"] if request.GET["from"].isdecimal() else 0
        )
        initial = {**run.spec, **_sources(run)}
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
