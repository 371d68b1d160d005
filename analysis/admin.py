from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from analysis.models import FeatureVector, Run
from projects.admin import ReadOnly


@admin.register(Run)
class RunAdmin(ReadOnly, ModelAdmin):
    list_display = ["name", "project", "kind", "job__state", "created"]
    list_filter = ["kind", "job__state"]
    search_fields = ["name", "project__name"]
    exclude = ["result"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.listed().select_related("project")


@admin.register(FeatureVector)
class FeatureVectorAdmin(ReadOnly, ModelAdmin):
    list_display = ["key", "annotation_id", "created"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[FeatureVector]:
        return super().get_queryset(request).defer("data")
