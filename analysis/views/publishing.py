from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from analysis.models import Run, publication_signer
from analysis.runs import actions
from analysis.runs.changes import changes
from analysis.runs.redacting import for_outsiders
from analysis.runs.settings import settings_of
from analysis.views.large_results import in_turn
from analysis.views.runs import get_run
from projects.access import Request
from projects.views import refusal_shown


@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    with refusal_shown(request):
        actions.publish(run=run, user=request.user)
        return redirect(f"{run.get_absolute_url()}#publishing")
    return redirect(run)


@require_POST
def unpublish(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    actions.unpublish(run=run, user=request.user)
    messages.success(request, "The link no longer works.")
    return redirect(run)


@login_not_required
@require_safe
@never_cache
def published(request: HttpRequest, token: str) -> HttpResponse:
    try:
        run = Run.objects.get(publication=publication_signer().unsign(token))
    except BadSignature, Run.DoesNotExist:
        return render(request, "analysis/published.html", status=404)
    with in_turn(run):
        return _published(request, run)


def _published(request: HttpRequest, run: Run) -> HttpResponse:
    report = for_outsiders(run.report)
    # The template gets these values and not the run, so that it cannot lead into the project.
    context = {
        "name": run.name,
        "created": run.created,
        "purged": run.purged,
        "changed": bool(changes(run)),
        "report": report.model_copy(update={"sections": [own for own in report.sections if not own.folded]}),
        "appendix": {"sections": [own for own in report.sections if own.folded]},
        "settings": settings_of(run) | run.libraries,
    }
    response = render(request, "analysis/published.html", context)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response
