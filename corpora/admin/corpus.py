from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from unfold.decorators import action

from corpora.admin.base import Curated, answers, link, list_url
from corpora.admin.forms import CorpusForm, DeletionForm, UploadForm
from corpora.curating import removal, sharing
from corpora.intake.unpacking import receive_files
from corpora.models import Corpus
from corpora.models.catalogue import in_sight
from projects.access import Request
from projects.activity import record
from stylolib.errors import Refusal


@admin.register(Corpus)
class CorpusAdmin(Curated):
    path_to_corpus = "pk"
    form = CorpusForm
    list_display = ["name", "text_count", "shared", "analyse_only", "created"]
    list_filter = ["site_wide", "analyse_only"]
    search_fields = ["name", "description"]
    readonly_fields = ["contents", "kept_by"]
    actions_detail = ["upload"]

    def get_queryset(self, request: Request) -> QuerySet[Corpus]:
        counts = {
            "text_count": Count("texts", filter=in_sight("texts__"), distinct=True),
            "shares": Count("shared_with", distinct=True),
        }
        return super().get_queryset(request).annotate(**counts).order_by("name", "pk")

    def get_fieldsets(self, request: Request, obj: Corpus | None = None) -> list[Any]:
        about = ["contents", *(["kept_by"] if request.user.is_superuser else [])] if obj else []
        return [
            (None, {"fields": ["seen", "name", "description", *about, "curators"]}),
            ("Sharing", {"fields": ["shared_with", "codes", "site_wide", "analyse_only"]}),
        ]

    def get_form(self, request: Request, obj: Corpus | None = None, **options: Any) -> type[CorpusForm]:
        form = super().get_form(request, obj, **options)
        form.user = request.user
        return form

    def has_add_permission(self, request: Request) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: Request, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def save_related(self, request: Request, form: CorpusForm, formsets: Any, change: bool) -> None:
        corpus, chosen = form.instance, form.cleaned_data
        if not change:
            corpus.curators.add(request.user)
        sharing.share(corpus=corpus, user=request.user, projects=[*chosen["shared_with"], *chosen["codes"]])
        corpus.curators.set([*chosen["curators"], *([] if change else [request.user])])
        if change and form.has_changed():
            record(
                project=corpus.project,
                user=request.user,
                did="changed the details or sharing of",
                what=corpus,
            )

    def response_add(self, request: Request, obj: Corpus, post_url_continue: Any = None) -> HttpResponse:
        if "_save" in request.POST:
            return redirect(reverse("admin:corpora_corpus_upload", args=[obj.pk]))
        return super().response_add(request, obj, post_url_continue)

    @admin.display(description="Texts", ordering="text_count")
    def text_count(self, corpus: Any) -> str:
        return link(list_url("text", corpus__id__exact=corpus.pk), f"{corpus.text_count:,}")

    @admin.display(description="Shared with")
    def shared(self, corpus: Any) -> str:
        if corpus.site_wide:
            return "the whole site"
        return f"{corpus.shares} project{pluralize(corpus.shares)}" if corpus.shares else "nobody"

    @admin.display(description="Texts")
    def contents(self, corpus: Corpus) -> str:
        count = corpus.texts.count()
        return link(list_url("text", corpus__id__exact=corpus.pk), f"{count:,} text{pluralize(count)}")

    @admin.display(description="Belongs to")
    def kept_by(self, corpus: Corpus) -> str:
        return f"the project “{corpus.project}”" if corpus.project else "its curators"

    @action(description="Upload texts", url_path="upload", icon="upload")
    def upload(self, request: Request, object_id: str) -> HttpResponse:
        corpus = self.found(request, object_id)
        form = UploadForm(answers(request), request.FILES or None)
        if form.is_valid():
            try:
                batch = receive_files(corpus=corpus, user=request.user, **form.cleaned_data)
                return redirect(list_url("upload", batch=batch.pk))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return self.ask(request, form, title=f"Upload texts to “{corpus}”", button="Upload")

    def delete_view(self, request: Request, object_id: str, extra_context: Any = None) -> HttpResponse:
        corpus = self.found(request, object_id)
        form = DeletionForm(answers(request))
        if form.is_valid():
            self.log_deletions(request, [corpus])
            removal.delete_corpus(corpus=corpus, user=request.user, **form.cleaned_data)
            messages.success(request, f"“{corpus}” is gone.")
            return redirect(list_url("corpus"))
        lines = removal.dependants(corpus) or ["Nothing depends on it."]
        return self.ask(
            request,
            form,
            title=f"Delete “{corpus}” and its texts?",
            button="Delete",
            lines=lines,
            losses=removal.purge_losses(corpus, request.user),
        )
