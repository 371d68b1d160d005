from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.db.models import Count, Func, TextField
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from corpora.forms import PasteForm, UploadForm, first_error
from corpora.intake.columns import change_columns
from corpora.intake.importing import receive
from corpora.intake.spooling import REQUEST_BYTES, SpoolingHandler
from corpora.intake.unpacking import receive_files
from corpora.models import Batch, Corpus, Upload
from corpora.views import bulk
from corpora.views.scope import Scope, get_corpus, visible_project
from projects.access import Request, require
from projects.activity import mark_read
from projects.resending import repeated
from projects.views import progress_or_refresh, refusal_shown
from stylolib.errors import Refusal
from stylolib.reading.limits import MB
from stylolib.reading.messages.columns import ROLES

MOST_LISTED, MOST_TABLES = 2_000, 50
# Picked out in the database, since the cuts hold their whole texts.
CUT_REASONS = Func(
    "version__cuts",
    template="""ARRAY(SELECT DISTINCT jsonb_path_query(%(expressions)s, '$[*].parts[*][0] ? (@ != "")') #>> '{}')""",
    output_field=ArrayField(TextField()),
)
TOO_MUCH = (
    f"One upload can hold {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files and {REQUEST_BYTES // MB:,} MB: "
    "send these in parts, or as a ZIP archive."
)
# The page checks these before it sends anything.
LIMITS = {
    "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    "most_bytes": REQUEST_BYTES,
    "too_much": TOO_MUCH,
}


# The token is checked one step later: checking it reads the body, which must wait for the other checks.
@csrf_exempt
@require_POST
def upload(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    request.upload_handlers = [SpoolingHandler(request)]
    try:
        return _receive(request, corpus)
    except TooManyFilesSent, RequestDataTooBig:
        return _refuse(request, corpus, TOO_MUCH)


@csrf_protect
def _receive(request: Request, corpus: Corpus) -> HttpResponse:
    # The page's script sends one upload at a time, and expects JSON.
    if request.accepts("text/html") and (answer := repeated(request)):
        return answer
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refuse(request, corpus, first_error(form))
    batch = receive_files(corpus=corpus, user=request.user, **form.cleaned_data)
    return (
        redirect(batch) if request.accepts("text/html") else JsonResponse({"url": batch.get_absolute_url()})
    )


def _refuse(request: Request, corpus: Corpus, problem: str) -> HttpResponse:
    if not request.accepts("text/html"):
        return JsonResponse({"problem": problem}, status=400)
    messages.error(request, problem)
    return redirect(corpus)


def paste(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    form = PasteForm(request.POST or None)
    if form.is_valid():
        return redirect(receive(corpus=corpus, entries=[form.entry(corpus)], user=request.user))
    context = {"form": form, "corpus": corpus, "project": visible_project(request, corpus)}
    return render(request, "corpora/paste.html", context)


def get_batch(request: Request, pk: int) -> Batch:
    batches = Batch.objects.filter(corpus__in=Corpus.objects.for_user(request.user))
    return get_object_or_404(batches.select_related("job", "corpus").defer("rows"), pk=pk)


@require_POST
def columns(request: Request, pk: int) -> HttpResponse:
    batch = get_batch(request, pk)
    require(batch.corpus.can_edit(request.user))
    roles = request.POST.getlist("role")
    with refusal_shown(request):
        if twice := next((role for role in ROLES if roles.count(role) > 1), None):
            raise Refusal(f"Only one column can be the {twice}: make the other a field.")
        chosen = dict(zip(roles, request.POST.getlist("heading"), strict=False))
        choices = {role: chosen.get(role, "") for role in ROLES}
        batch = change_columns(
            batch=batch, name=request.POST.get("file", ""), choices=choices, user=request.user
        )
    return redirect(batch)


def batch(request: Request, pk: int) -> HttpResponse:
    batch = get_batch(request, pk)
    if request.htmx:
        return progress_or_refresh(request, batch.job)
    context: dict[str, Any] = {"batch": batch, "job": batch.job}
    if batch.job.is_finished:
        mark_read(user=request.user, path=request.path)
        counts = dict(batch.uploads.order_by("outcome").values_list("outcome").annotate(Count("id")))
        refused = batch.uploads.filter(outcome=Upload.Outcome.REFUSED).values_list("name", "problem")
        replaced = batch.uploads.filter(outcome=Upload.Outcome.REPLACED).values("name")
        context |= bulk.table(request, batch.texts())
        context |= {
            "texts": context["texts"].annotate(cut_reasons=CUT_REASONS),
            "outcomes": {Upload.Outcome(outcome).label: count for outcome, count in counts.items()},
            "refused": refused[:MOST_LISTED],
            "reading_notices": batch.notices()[:MOST_LISTED],
            "replaced": batch.texts().filter(name__in=replaced).only("name")[:MOST_LISTED],
            "tables": batch.tables().defer("data")[:MOST_TABLES]
            if batch.corpus.can_edit(request.user)
            else [],
            "roles": ROLES,
            "changed": batch.changes[:MOST_LISTED],
            "unmatched": batch.unmatched[:MOST_LISTED],
        }
    return Scope(request, "corpus", batch.corpus).page("upload", "batch", context)
