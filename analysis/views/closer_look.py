from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.runs.closer_look import look_closer
from analysis.views.runs import get_run
from projects.access import Request
from projects.views import refusal_shown


@require_POST
def closer_look(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    with refusal_shown(request):
        return redirect(look_closer(run=run, user=request.user, name=request.POST.get("text", "")))
    return redirect(run)
