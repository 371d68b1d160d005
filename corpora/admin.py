from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from corpora.models import Annotation, Author, Corpus, Text, Work
from projects.admin import ReadOnly


@admin.register(Corpus)
class CorpusAdmin(ModelAdmin):
    list_display = ["name", "project", "created"]
    search_fields = ["name"]
    autocomplete_fields = ["project"]


@admin.register(Author)
class AuthorAdmin(ModelAdmin):
    list_display = ["name", "corpus"]
    search_fields = ["name"]
    autocomplete_fields = ["corpus"]


@admin.register(Work)
class WorkAdmin(ModelAdmin):
    list_display = ["title", "author", "corpus"]
    list_select_related = ["author", "corpus"]
    search_fields = ["title", "author__name"]
    autocomplete_fields = ["corpus", "author"]


@admin.register(Text)
class TextAdmin(ModelAdmin):
    list_display = ["name", "work", "language", "corpus"]
    list_select_related = ["work__author", "corpus"]
    search_fields = ["name", "work__title", "work__author__name"]
    autocomplete_fields = ["work"]
    readonly_fields = ["corpus", "version"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Annotation)
class AnnotationAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "language", "tool"]
    list_filter = ["layer", "language"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        return super().get_queryset(request).defer("data")
