"""The table of texts, and changes to many of them at once."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpora.browsing.criteria import Criteria
from corpora.browsing.passages import whole_number
from corpora.curating import labelling, pooling, removal
from corpora.forms import BulkForm, first_error
from corpora.models import Corpus, Text
from corpora.models.catalogue import TextQuerySet
from corpora.tagging import with_tag_state
from corpora.views.scope import get_corpus, visible_project
from projects.access import Request
from projects.activity import record
from projects.views import refusal_shown
from stylolib.errors import Refusal

TEXTS_A_PAGE = 100


def table(request: Request, texts: TextQuerySet) -> dict[str, Any]:
    page = Paginator(texts.order_by("name", "pk").values_list("pk", flat=True), TEXTS_A_PAGE).get_page(
        request.GET.get("page")
    )
    parts = Text.including_parts.filter(pool=OuterRef("pk")).order_by().values("pool").annotate(n=Count("id"))
    shown = with_tag_state(Text.objects.filter(pk__in=list(page)).with_labels().order_by("name", "pk"))
    return {
        "page": page,
        "texts": shown.annotate(part_count=Subquery(parts.values("n"))),
        "changes": BulkForm.CHANGES,
    }


@require_POST
def change_texts(request: Request, pk: int) -> HttpResponse:
    """The query string says which table the form stood under: an upload's, or the filtered list."""
    corpus = get_corpus(request, pk, to_edit=True)
    query = request.GET.copy()
    if batch_pk := query.pop("batch", None):
        batch = get_object_or_404(corpus.batches, pk=whole_number(batch_pk[0]))
        listed, back = batch.texts(), batch.get_absolute_url()
    else:
        listed = corpus.texts.filter(Criteria.from_query(query).condition())
        back = reverse("corpus-texts", args=[pk])
    back += f"?{query.urlencode()}" if query else ""
    form = BulkForm(request.POST)
    with refusal_shown(request):
        texts = _chosen(request, corpus, listed)
        if not form.is_valid():
            raise Refusal(first_error(form))
        if form.cleaned_data["change"] == "delete":
            return _delete(request, corpus, texts, back)
        done = _change(corpus, texts, **form.cleaned_data)
        record(project=corpus.project, user=request.user, did=f"{done} in", what=corpus)
        messages.success(request, f"{done[0].upper()}{done[1:]}.")
        if form.cleaned_data["change"] == "pool":
            # Samples belong to no upload, and may not pass the filter.
            return redirect("corpus-texts", pk)
    return redirect(back)


def _chosen(request: Request, corpus: Corpus, listed: TextQuerySet) -> list[Text]:
    ticked = set(map(whole_number, request.POST.getlist("texts")))
    texts = list((listed if "all" in request.POST else corpus.texts.filter(pk__in=ticked)).with_labels())
    if "all" not in request.POST and len(texts) < len(ticked):
        raise Refusal("Some of those texts are no longer here, so nothing was changed.")
    if not texts:
        raise Refusal("Tick at least one text first.")
    return texts


def _change(corpus: Corpus, texts: Sequence[Text], change: str, field: str, value: Any) -> str:
    """Make the change, and say what was done."""
    which = f"{len(texts):,} text{pluralize(len(texts))}"
    if change == "pool":
        samples = pooling.pool(corpus=corpus, texts=texts, words=value)
        parts = Text.including_parts.filter(pool__in=samples).count()
        return f"pooled {parts:,} of {which} into {len(samples):,} sample{pluralize(len(samples))}"
    if change == "work":
        labelling.set_work(corpus=corpus, texts=texts, title=value)
        return f"put {which} into the work “{value}”"
    if change == "language":
        labelling.set_language(corpus=corpus, texts=texts, language=value)
        return f"set the language of {which} to {value}"
    if change == "field":
        labelling.set_field(corpus=corpus, texts=texts, name=field, value=value)
        return f"set the {field} of {which} to “{value}”" if value else f"removed the {field} of {which}"
    author, _ = labelling.label(value if change == "author" else None, "")
    labelling.set_author(corpus=corpus, texts=texts, author=author)
    return f"gave {which} to {author}" if author else f"marked {which} as questioned"


def _delete(request: Request, corpus: Corpus, texts: Sequence[Text], back: str) -> HttpResponse:
    if "confirmed" in request.POST:
        purge = "purge" in request.POST
        removal.delete_texts(corpus=corpus, user=request.user, texts=texts, purge=purge)
        messages.success(
            request, f"{'Purged' if purge else 'Deleted'} {len(texts):,} text{pluralize(len(texts))}."
        )
        return redirect(back)
    context = {
        "corpus": corpus,
        "project": visible_project(request, corpus),
        "texts": texts,
        "count": len(texts),
        "part_count": Text.including_parts.filter(pool__in=texts).count(),
        "dependants": removal.dependants(corpus, texts),
        "losses": removal.purge_losses(corpus, request.user, texts),
        "back": back,
    }
    return render(request, "corpora/delete.html", context)


@require_POST
def merge_authors(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    names = [name for name in request.POST.getlist("authors") if "\0" not in name]
    authors, name = list(corpus.authors.filter(name__in=names)), request.POST.get("name", "")
    if len(authors) < 2 or name not in names:
        messages.error(request, "Tick at least two spellings, among them the one to keep.")
    else:
        labelling.merge_authors(corpus=corpus, authors=authors, name=name)
        done = f"{len(authors)} spellings into {name}"
        record(project=corpus.project, user=request.user, did=f"merged {done} in", what=corpus)
        messages.success(request, f"Merged {done}.")
    return redirect("corpus-checks", pk)
