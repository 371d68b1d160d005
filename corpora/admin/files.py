"""Uploaded files, the versions that runs still hold, and token layers. Only the workers write these."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse

from corpora.admin.base import BY_CORPUS, Curated, answers, link
from corpora.curating import removal
from corpora.models import Annotation, Upload, Version
from projects.access import Request
from projects.activity import mark_read
from projects.admin import ReadOnly


@admin.register(Upload)
class UploadAdmin(ReadOnly, Curated):
    path_to_corpus = "batch__corpus"
    list_display = ["name", "outcome", "why", "understood", "batch__corpus", "batch__created"]
    fields = ["name", "outcome", "problem", "received_name", "received_digest"]
    list_filter = ["outcome", ("batch__corpus", admin.RelatedOnlyFieldListFilter)]
    search_fields = ["name"]
    ordering = ["-batch", "-problem", "-container", "name"]

    def get_queryset(self, request: Request) -> QuerySet[Upload]:
        return super().get_queryset(request).select_related("batch__corpus", "batch__job").defer("data")

    @admin.display(description="Columns")
    def understood(self, upload: Upload) -> str:
        roles = ", ".join(f"{role}: {heading}" for heading, role, _ in upload.columns if role)
        return link(upload.batch.get_absolute_url(), roles) if roles else ""

    @admin.display(description="Problem")
    def why(self, upload: Upload) -> str:
        return upload.batch.job.error if upload.outcome == Upload.Outcome.WAITING else upload.problem

    def changelist_view(self, request: Request, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        batch = request.GET.get("batch", "")
        if batch.isdecimal() and (upload := self.get_queryset(request).filter(batch=int(batch[:18])).first()):
            mark_read(user=request.user, path=upload.batch.get_absolute_url())
            if not upload.batch.job.is_finished:
                messages.info(request, "The files are being read. This page reloads until that is done.")
                response["Refresh"] = "2"
        return response


@admin.register(Version)
class VersionAdmin(ReadOnly, Curated):
    """Those that are no text's present one, so that a text can be purged even after it was deleted."""

    list_display = ["text_name", "word_count", "corpus", "created"]
    fields = ["corpus", "word_count", "digest", "created"]
    list_filter = [BY_CORPUS]
    search_fields = ["text_name"]
    actions = ["purge"]

    def get_queryset(self, request: Request) -> QuerySet[Version]:
        # A deleted corpus has no curators, so what it left behind falls to superusers.
        versions = Version.objects.all() if request.user.is_superuser else super().get_queryset(request)
        in_runs = Version.objects.filter(pk=OuterRef("pk")).values("run_texts__name")[:1]
        name = Coalesce("former_text__name", "upload__name", Subquery(in_runs))
        kept = versions.filter(text=None).exclude(content="").annotate(text_name=name)
        return kept.select_related("corpus").defer("content", "cuts")

    def changelist_view(self, request: Request, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(
            request, {"title": "Earlier versions, and deleted texts that runs hold"}
        )

    @admin.display(description="Text", ordering="text_name")
    def text_name(self, version: Any) -> str:
        return version.text_name or str(version)

    @admin.action(description="Purge everywhere")
    def purge(self, request: Request, chosen: QuerySet[Version]) -> HttpResponse | None:
        versions = list(chosen.values_list("pk", flat=True))
        if answers(request) is None:
            lines = [*removal.dependants_of_versions(versions), "This cannot be undone."]
            losses = removal.purge_losses_of_versions(versions, request.user)
            return self.ask(
                request,
                forms.Form(),
                title="Purge these versions?",
                button="Purge",
                lines=lines,
                losses=losses,
            )
        self.log_deletions(request, chosen)
        removal.purge_versions(versions)
        messages.success(request, "They have been purged.")
        return None


@admin.register(Annotation)
class AnnotationAdmin(ReadOnly, Curated):
    path_to_corpus = "version__corpus"
    list_display = ["version__text__name", "layer", "language", "tool", "job__state", "job__error"]
    fields = ["layer", "language", "tool"]
    list_filter = ["layer", "language", "job__state"]
    search_fields = ["version__text__name"]

    def get_queryset(self, request: Request) -> QuerySet[Annotation]:
        layers = super().get_queryset(request).select_related("version__text", "job")
        return layers.filter(version__text__isnull=False).defer("data", "version__content", "version__cuts")
