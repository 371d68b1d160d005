from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse

from analysis.archive import one_run
from analysis.court import report
from analysis.court.case import Case
from analysis.exports.downloads import write_court_report
from analysis.forms.cases import CaseForm
from analysis.models import Run
from analysis.runs import actions
from analysis.views.results import file_name
from analysis.views.runs import get_run
from projects.access import Request
from projects.views import refusal_shown
from projects.views.transfers import download


def court(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    obstacle = report.obstacle(run)
    context = {
        "run": run,
        "project": run.project,
        "can_edit": run.project.can_edit(request.user),
        "obstacle": obstacle,
        "is_too_old": obstacle == report.TOO_OLD,
        "details": Case.model_validate(run.case).stated(),
        "reservations": [] if obstacle else report.reservations(run, report.exhibits_in(run)),
        "no_archive": one_run.obstacle(run),
    }
    return render(request, "analysis/court.html", context)


@transaction.atomic
def edit_case(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk, to_edit=True)
    run.refresh_from_db(fields=["case"], from_queryset=Run.objects.select_for_update(no_key=True))
    others = run.project.runs.listed().exclude(pk=pk).exclude(case={})
    form = CaseForm(request.POST or None, case=Case.model_validate(run.case))
    if form.is_valid():
        actions.set_case(run=run, user=request.user, case=form.case())
        return redirect("court", pk)
    source = others.first()
    if source and "copy" in request.GET and not form.is_bound:
        form = CaseForm({**source.case, "seen": form["seen"].value()}, case=Case.model_validate(run.case))
    context = {"run": run, "project": run.project, "form": form, "source": source}
    return render(request, "analysis/case_form.html", context)


def court_pdf(request: Request, pk: int) -> HttpResponseBase:
    run = get_run(request, pk)
    if not report.obstacle(run):
        with refusal_shown(request):
            return pdf_of(request, run)
    return redirect("court", pk)


def pdf_of(request: Request, run: Run) -> HttpResponseBase:
    name, back = (
        file_name(run.pk, f"report {run.case.get('reference', '')}", "pdf"),
        reverse("court", args=[run.pk]),
    )
    return download(request, write_court_report, {"run": run.pk}, name=name, back=back)


urlpatterns = [
    path("runs/<int:pk>/court/", court, name="court"),
    path("runs/<int:pk>/court/details/", edit_case, name="edit-case"),
    path("runs/<int:pk>/court/report.pdf", court_pdf, name="court-pdf"),
]
