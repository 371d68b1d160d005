from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from ninja import Router, Schema, Status

from analysis.court.case import Case
from analysis.models import Run
from analysis.runs import actions, repeating
from analysis.views import archives, court
from analysis.views.runs import get_run
from projects.access import Request
from stylolib.errors import Refusal
from stylosite.api.common import IfMatch, answers, change_answers, require_match, set_etag
from stylosite.api.projects import ZIP_FILE
from stylosite.api.runs import RunOut

router = Router(tags=["Courts' reports"])
PDF_FILE = {"responses": {200: {"description": "The report", "content": {"application/pdf": {}}}}}


class Agreement(Schema):
    repeat_of: int
    agrees: bool
    detail: str


@router.get("/runs/{int:pk}/case", response=answers(Case))
def read_case(request: Request, response: HttpResponse, pk: int) -> Case:
    run = get_run(request, pk)
    set_etag(response, [run.case])
    return Case.model_validate(run.case)


@router.patch("/runs/{int:pk}/case", response=change_answers(Case))
@transaction.atomic
def change_case(
    request: Request, response: HttpResponse, pk: int, body: Case, if_match: IfMatch = ""
) -> Case:
    run = get_run(request, pk, to_edit=True)
    run.refresh_from_db(fields=["case"], from_queryset=Run.objects.select_for_update(no_key=True))
    require_match(if_match, [run.case])
    actions.set_case(run=run, user=request.user, case=Case(**run.case | body.model_dump(exclude_unset=True)))
    return read_case(request, response, pk)


@router.get("/runs/{int:pk}/court-report", response=answers(None), openapi_extra=PDF_FILE)
def court_report(request: Request, pk: int) -> HttpResponseBase:
    return court.pdf_of(request, get_run(request, pk))


@router.get("/runs/{int:pk}/archive", response=answers(None), openapi_extra=ZIP_FILE)
def export_run(request: Request, pk: int) -> HttpResponseBase:
    return archives.archive_of_run(request, pk)


@router.post("/runs/{int:pk}/repeat", response=answers(RunOut, 201))
def repeat_run(request: Request, pk: int) -> Status:
    """A new run, of the very texts, labels and options that this one had."""
    return Status(201, repeating.repeat(run=get_run(request, pk), user=request.user))


@router.get("/runs/{int:pk}/agreement", response=answers(Agreement))
def read_agreement(request: Request, pk: int) -> dict[str, object]:
    """Whether a repeat has the numbers of the run that it repeats."""
    run = get_run(request, pk)
    if (found := repeating.agreement(run)) is None:
        raise Refusal("This run is not a finished repeat of one that the project still has.")
    return {"repeat_of": run.repeat_of_id, "agrees": found[0], "detail": found[1]}
