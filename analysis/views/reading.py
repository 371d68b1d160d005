from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from analysis.views.runs import get_run
from corpora.passages import Passage
from projects.access import Request, require


def run_text(request: Request, pk: int, position: int) -> HttpResponse:
    run = get_run(request, pk)
    text = get_object_or_404(run.texts, position=position)
    require(text.can_read(request.user))
    context = {
        "run": run,
        "project": run.project,
        "text": text,
        "passage": Passage.asked_for(text.version, request.GET),
    }
    return render(request, "analysis/run_text.html", context)


urlpatterns = [path("runs/<int:pk>/texts/<int:position>/", run_text, name="run-text")]
