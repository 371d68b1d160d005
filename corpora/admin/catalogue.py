"""Authors and works come and go with their texts, so they are edited and merged but never added or deleted."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpResponse

from corpora.admin.base import BY_CORPUS, Curated, answers, link, list_url, one_corpus
from corpora.admin.forms import AuthorForm, NameForm, WorkForm
from corpora.curating import labelling
from corpora.models import Author, Work
from corpora.models.catalogue import in_sight
from projects.access import Request
from projects.activity import record
from stylolib.errors import Refusal


class Label(Curated):
    path_to_texts: str
    list_filter = [BY_CORPUS]
    readonly_fields = ["corpus"]

    def get_queryset(self, request: Request) -> QuerySet[Any]:
        texts = Count(self.path_to_texts, filter=in_sight(f"{self.path_to_texts}__"))
        return super().get_queryset(request).annotate(text_count=texts).order_by(*self.opts.ordering, "pk")

    def save_model(self, request: Request, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        labelling.drop_unused(obj.corpus)
        record(project=obj.corpus.project, user=request.user, did=f"edited “{obj}” in", what=obj.corpus)


@admin.register(Author)
class AuthorAdmin(Label):
    path_to_texts = "works__texts"
    form = AuthorForm
    fields = ["seen", "name", "corpus"]
    list_display = ["name", "text_count", "corpus"]
    search_fields = ["name"]
    actions = ["merge"]

    def save_model(self, request: Request, obj: Author, form: AuthorForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        labelling.follow_authors(obj.corpus, {form.initial["name"]: obj.name})

    @admin.display(description="Texts", ordering="text_count")
    def text_count(self, author: Any) -> str:
        return link(list_url("text", work__author__id__exact=author.pk), f"{author.text_count:,}")

    @admin.action(description="Merge into one author")
    def merge(self, request: Request, chosen: QuerySet[Any]) -> HttpResponse | None:
        authors = list(chosen.order_by("-text_count", "name"))
        corpus = one_corpus(authors)
        if len(authors) < 2:
            raise Refusal("Tick at least two authors to merge.")
        form = NameForm(answers(request), initial={"name": authors[0].name})
        if not form.is_valid():
            lines = [author.name for author in authors]
            return self.ask(request, form, title="Merge these authors into one", button="Merge", lines=lines)
        name = form.cleaned_data["name"]
        labelling.merge_authors(corpus=corpus, authors=authors, name=name)
        record(project=corpus.project, user=request.user, did=f"merged authors into {name} in", what=corpus)
        messages.success(request, f"Their texts are now all by {name}.")
        return None


@admin.register(Work)
class WorkAdmin(Label):
    path_to_texts = "texts"
    form = WorkForm
    fields = ["seen", "title", "author", "corpus"]
    list_display = ["title", "author", "text_count", "corpus"]
    list_select_related = ["author", "corpus"]
    search_fields = ["title", "author__name"]

    @admin.display(description="Texts", ordering="text_count")
    def text_count(self, work: Any) -> str:
        return link(list_url("text", work=work.pk), f"{work.text_count:,}")
