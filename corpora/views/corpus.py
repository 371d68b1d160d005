from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpora import labelling
from corpora.forms import CorpusForm, LabelForm, UploadForm
from corpora.models import Annotation, Corpus
from projects.access import Request, get_project, require

TEXTS_A_PAGE = 100


def get_corpus(request: Request, pk: int, *, to_edit: bool = False) -> Corpus:
    corpus = get_object_or_404(Corpus.objects.for_user(request.user).select_related("project"), pk=pk)
    require(not to_edit or corpus.can_edit(request.user))
    return corpus


def new_corpus(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    form = CorpusForm(request.POST or None, instance=Corpus(project=project))
    if form.is_valid():
        return redirect(form.save())
    return render(request, "corpora/corpus_form.html", {"form": form, "project": project})


def corpus(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk)
    tags = Annotation.objects.filter(version=OuterRef("version"), language=OuterRef("language")).exclude(
        data=None
    )
    texts = corpus.texts.with_labels().annotate(tagged=Exists(tags))
    context = {
        "corpus": corpus,
        "project": corpus.project,
        "totals": corpus.texts.aggregate(
            texts=Count("id"),
            questioned=Count("id", Q(work__author=None)),
            authors=Count("work__author", distinct=True),
            words=Sum("version__word_count"),
        ),
        "page": Paginator(texts, TEXTS_A_PAGE).get_page(request.GET.get("page")),
        "can_edit": corpus.can_edit(request.user),
        "upload_form": UploadForm(),
    }
    return render(request, "corpora/corpus.html", context)


@require_POST
def label_texts(request: Request, pk: int) -> HttpResponse:
    corpus = get_corpus(request, pk, to_edit=True)
    form = LabelForm(corpus, request.POST)
    questioned = "questioned" in request.POST
    if not form.is_valid():
        messages.error(request, str(next(iter(form.errors.values()))[0]))
    elif not questioned and not form.cleaned_data["author"]:
        messages.error(request, "Type the author's name first.")
    else:
        author = None if questioned else form.cleaned_data["author"]
        labelling.set_author(corpus=corpus, texts=list(form.cleaned_data["texts"]), author=author)
        messages.success(request, "Marked as questioned." if questioned else f"Given to {author}.")
    return redirect(corpus)
