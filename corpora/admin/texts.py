from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from corpora import tagging
from corpora.admin.base import BY_CORPUS, Curated, answers, link, list_url, one_corpus
from corpora.admin.forms import DeletionForm, FieldForm, GiveForm, GroupForm, LanguageForm, TextForm
from corpora.curating import labelling, removal
from corpora.models import Text
from projects.access import Request
from projects.activity import record


class ByStatus(admin.SimpleListFilter):
    title = "authorship"
    parameter_name = "authorship"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [("known", "Known"), ("questioned", "Questioned")]

    def queryset(self, request: Any, texts: QuerySet[Any]) -> QuerySet[Any]:
        return texts.filter(work__author__isnull=self.value() == "questioned") if self.value() else texts


class ByTagging(admin.SimpleListFilter):
    title = "tagging"
    parameter_name = "tagging"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        states = model_admin.get_queryset(request).order_by("tag_state").values_list("tag_state", flat=True)
        return [(state, state.capitalize()) for state in states.distinct()]

    def queryset(self, request: Any, texts: QuerySet[Any]) -> QuerySet[Any]:
        return texts.filter(tag_state=self.value()) if self.value() else texts


@admin.register(Text)
class TextAdmin(Curated):
    form = TextForm
    fields = ["seen", "name", "corpus", "author", "title", "language", "metadata", "tagging", "reading"]
    readonly_fields = ["name", "corpus", "tagging", "reading"]
    list_display = ["name", "by", "work__title", "language", "words", "tagging", "corpus"]
    list_filter = [
        BY_CORPUS,
        ByStatus,
        ByTagging,
        "language",
        ("work__author", admin.RelatedOnlyFieldListFilter),
    ]
    search_fields = ["name", "work__title", "work__author__name", "fields"]
    search_help_text = "Name, work, author or metadata"
    actions = ["give", "group", "set_language", "set_field", "retag", "remove"]

    def get_queryset(self, request: Request) -> QuerySet[Text]:
        return tagging.with_tag_state(super().get_queryset(request).with_labels())  # type: ignore[attr-defined]

    def has_delete_permission(self, request: Request, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    @admin.display(description="Author", ordering="work__author__name", empty_value="questioned")
    def by(self, text: Text) -> str | None:
        return text.author_name

    @admin.display(ordering="version__word_count")
    def words(self, text: Text) -> str:
        return f"{text.version.word_count:,}"

    @admin.display(ordering="tag_state")
    def tagging(self, text: Any) -> str:
        return f"{text.tag_state}: {text.tag_error}" if text.tag_error else text.tag_state

    @admin.display(description="Content")
    def reading(self, text: Text) -> str:
        return link(text.get_absolute_url(), f"Read its {text.version.word_count:,} words on the site")

    def save_model(self, request: Request, obj: Text, form: TextForm, change: bool) -> None:
        chosen = form.cleaned_data
        labels = {"author": chosen["author"], "work": chosen["title"], "language": chosen["language"]}
        # The form has written on `obj`, and the change must start from what is stored.
        obj.refresh_from_db()
        labelling.set_labels(text=obj, fields=chosen["metadata"], **labels)
        record(project=obj.corpus.project, user=request.user, did="relabelled", what=obj)

    @admin.action(description="Give to an author, or mark as questioned")
    def give(self, request: Request, chosen: QuerySet[Text]) -> HttpResponse | None:
        return self._relabel(request, chosen, GiveForm, labelling.set_author, "Give {} to an author")

    @admin.action(description="Group into one work")
    def group(self, request: Request, chosen: QuerySet[Text]) -> HttpResponse | None:
        return self._relabel(request, chosen, GroupForm, labelling.set_work, "Group {} into one work")

    @admin.action(description="Set the language")
    def set_language(self, request: Request, chosen: QuerySet[Text]) -> HttpResponse | None:
        return self._relabel(request, chosen, LanguageForm, labelling.set_language, "Set the language of {}")

    @admin.action(description="Set a metadata field")
    def set_field(self, request: Request, chosen: QuerySet[Text]) -> HttpResponse | None:
        return self._relabel(request, chosen, FieldForm, labelling.set_field, "Set a field of {}")

    @admin.action(description="Tag again")
    def retag(self, request: Request, chosen: QuerySet[Text]) -> None:
        if number := tagging.retag(Text.objects.filter(pk__in=chosen.values("pk"))):
            messages.success(
                request, f"Being tagged: {number:,}. Reload this page to see how far it has got."
            )
        else:
            messages.info(
                request, "Nothing to do: these are tagged already, or their language has no tagger."
            )

    @admin.action(description="Delete or purge")
    def remove(self, request: Request, chosen: QuerySet[Text]) -> HttpResponse:
        texts = list(chosen)
        corpus, form = one_corpus(texts), DeletionForm(answers(request))
        if not form.is_valid():
            lines = removal.dependants(corpus, texts) or ["Nothing depends on this."]
            return self.ask(
                request,
                form,
                title=f"Delete {_named(texts)}?",
                button="Delete",
                lines=lines,
                losses=removal.purge_losses(corpus, request.user, texts),
            )
        self.log_deletions(request, texts)
        removal.delete_texts(corpus=corpus, user=request.user, texts=texts, **form.cleaned_data)
        messages.success(request, f"{'Purged' if form.cleaned_data['purge'] else 'Deleted'} {_named(texts)}.")
        return redirect(list_url("text", corpus__id__exact=corpus.pk))

    def delete_view(self, request: Request, object_id: str, extra_context: Any = None) -> HttpResponse:
        return self.remove(request, self.get_queryset(request).filter(pk=self.found(request, object_id).pk))

    @transaction.atomic
    def _relabel(
        self,
        request: Request,
        chosen: QuerySet[Text],
        kind: type[forms.Form],
        change: Callable[..., Any],
        title: str,
    ) -> HttpResponse | None:
        texts = list(chosen)
        corpus, form = one_corpus(texts), kind(answers(request))
        if not form.is_valid():
            return self.ask(request, form, title=title.format(_named(texts)), button="Apply")
        change(corpus=corpus, texts=texts, **form.cleaned_data)
        record(project=corpus.project, user=request.user, did=f"relabelled {_named(texts)} in", what=corpus)
        messages.success(request, f"Changed {_named(texts)}.")
        return None


def _named(texts: list[Text]) -> str:
    return f"“{texts[0]}”" if len(texts) == 1 else f"{len(texts):,} texts"
