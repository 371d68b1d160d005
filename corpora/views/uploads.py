from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpora.forms import UploadForm
from corpora.importing import receive
from corpora.models import Batch, Corpus, Upload
from corpora.readers.batches import entries
from corpora.views.corpus import get_corpus
from projects.access import Request
from projects.views import progress_or_refresh


@require_POST
def upload(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        messages.error(request, "Choose at least one file.")
        return redirect(corpus)
    found = (entry for file in form.cleaned_data["uploads"] for entry in entries(file.name, file.read()))
    return redirect(receive(corpus=corpus, entries=found, questioned=form.cleaned_data["questioned"]))


def batch(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, corpus__in=Corpus.objects.for_user(request.user))
    if request.htmx:
        return progress_or_refresh(request, batch.job)
    counts = batch.uploads.order_by("outcome").values_list("outcome").annotate(Count("id"))
    context = {
        "batch": batch,
        "job": batch.job,
        "corpus": batch.corpus,
        "project": batch.corpus.project,
        "outcomes": {Upload.Outcome(outcome).label: count for outcome, count in counts},
        "refused": batch.uploads.filter(outcome=Upload.Outcome.REFUSED).defer("data"),
    }
    return render(request, "corpora/batch.html", context)
