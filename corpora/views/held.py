"""Deleted texts of which runs still hold a copy, and purging those."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from corpora.curating import removal
from corpora.views.scope import get_corpus, visible_project
from projects.access import Request
from projects.views import refusal_shown


def deleted_texts(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    held = removal.held_by_runs(corpus)
    chosen = [name for name in request.POST.getlist("names") if name in held]
    if "confirmed" in request.POST:
        with refusal_shown(request):
            removal.purge_deleted(corpus=corpus, user=request.user, names=request.POST.getlist("names"))
            messages.success(request, "Purged: no run holds a copy any more.")
        return redirect("deleted-texts", pk)
    versions = [version for name in chosen for version in held[name]]
    context = {
        "corpus": corpus,
        "project": visible_project(request, corpus),
        "names": sorted(held),
        "chosen": chosen,
        "losses": removal.purge_losses_of_versions(versions, request.user) if chosen else [],
    }
    return render(request, "corpora/deleted_texts.html", context)
