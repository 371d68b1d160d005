from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpora import tagging
from corpora.browsing import overview
from corpora.curating import removal
from corpora.editions import surveys
from corpora.forms import CorpusForm, UploadForm
from corpora.search.indexing import request_index
from corpora.services import create_corpus
from corpora.views import bulk
from corpora.views.scope import Scope, get_corpus, visible_project
from corpora.views.uploads import LIMITS
from projects.access import Request, get_project
from projects.activity import record
from stylolib.reading.metadata.joint import sole_author

AUTHORS_A_PAGE = 100
RECENT_UPLOADS = 5


def new_corpus(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    form = CorpusForm(request.POST or None)
    if form.is_valid():
        return redirect(create_corpus(project=project, user=request.user, **form.cleaned_data))
    return render(request, "corpora/corpus_form.html", {"form": form, "project": project})


@transaction.atomic
def edit_corpus(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    form = CorpusForm(request.POST or None, instance=corpus)
    if form.is_valid():
        form.save()
        record(project=corpus.project, user=request.user, did="edited the corpus", what=corpus)
        return redirect(corpus)
    context = {"form": form, "corpus": corpus, "project": visible_project(request, corpus)}
    return render(request, "corpora/corpus_form.html", context)


def delete_corpus(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    project = visible_project(request, corpus)
    if request.method == "POST":
        purge = "purge" in request.POST
        removal.delete_corpus(corpus=corpus, user=request.user, purge=purge)
        messages.success(request, f"{'Purged' if purge else 'Deleted'} the corpus {corpus.name}.")
        return redirect(project or "home")
    context = {
        "corpus": corpus,
        "project": project,
        "count": corpus.texts.count(),
        "selection_count": corpus.selections.count(),
        "dependants": removal.dependants(corpus),
        "losses": removal.purge_losses(corpus, request.user),
    }
    return render(request, "corpora/delete.html", context)


def dashboard(request: Request, pk: int, kind: str) -> HttpResponse:
    scope = Scope.of(request, kind, pk)
    authors = overview.authors(scope.all_texts)
    known = [row for row in authors if sole_author(row["author"])]
    languages = overview.tagging(scope.all_texts)
    has_failures = any("failed" in language.states for language in languages)
    context = {
        "totals": {name: sum(row[name] for row in authors) for name in ("texts", "works", "words")},
        "questioned": sum(row["texts"] for row in authors if not sole_author(row["author"])),
        "author_count": len(known),
        "page": Paginator(authors, AUTHORS_A_PAGE).get_page(request.GET.get("page")),
        "most_words": max((row["words"] for row in authors), default=0),
        "imbalance": overview.imbalance(known),
        "languages": languages,
        "failures": overview.tagging_failures(scope.all_texts) if has_failures else [],
        "can_retag": any(own.has_tagger and {"failed", "untagged"} & own.states.keys() for own in languages),
    }
    if scope.corpus and scope.can_edit:
        batches = scope.corpus.batches.select_related("job", "created_by").defer(
            "rows", "changes", "unmatched"
        )
        context |= {
            "batches": batches.order_by("-pk")[:RECENT_UPLOADS],
            "holds_deleted": bool(removal.held_by_runs(scope.corpus)),
            "upload_form": UploadForm(),
            **LIMITS,
        }
    return scope.page("", "dashboard", context)


def text_list(request: Request, pk: int, kind: str) -> HttpResponse:
    scope = Scope.of(request, kind, pk)
    return scope.page("texts", "texts", bulk.table(request, scope.texts))


def checks(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk)
    scope = Scope(request, "corpus", corpus)
    found, surveyed = overview.duplicates(corpus), surveys.findings(corpus.pk)
    context = {
        "job": None if found else request_index(corpus.pk),
        "pair_count": found and found[0],
        "duplicates": found and found[1],
        "editions": surveyed,
        "survey_job": surveys.request_survey(corpus.pk) if surveyed is None else None,
        "spellings": overview.spellings(corpus),
        "languages": sorted(set(corpus.texts.order_by().values_list("language", flat=True).distinct())),
    }
    return scope.page("checks", "_checks" if request.htmx else "checks", context)


@require_POST
def retag(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    messages.success(request, f"Texts now waiting to be tagged: {tagging.retag(corpus.texts.all()):,}.")
    return redirect(corpus)
