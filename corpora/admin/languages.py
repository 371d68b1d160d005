from typing import Any

from django.contrib import admin, messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from corpora.languages import add_language, remove_language
from corpora.models import Tagger, Text
from projects.access import Request, require
from projects.admin import ReadOnly
from projects.views import refusal_shown
from stylolib.text.tagging.catalogue import OFFERS, SIZES
from stylolib.text.tagging.models import BUILT_IN, models_in_environment


@admin.register(Tagger)
class LanguagesAdmin(ReadOnly, ModelAdmin):
    """One page, which lists what spaCy offers as well as what the site has."""

    def has_module_permission(self, request: Request) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: Request, obj: Any = None) -> bool:
        return request.user.is_superuser

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.languages), name="corpora_tagger_changelist")]

    def languages(self, request: Request) -> HttpResponse:
        require(request.user.is_superuser)
        if request.method == "POST":
            with refusal_shown(request):
                if language := request.POST.get("remove"):
                    remove_language(user=request.user, language=language)
                    messages.success(request, "The tagger is removed. Texts keep the tags that they have.")
                else:
                    add_language(user=request.user, model=request.POST.get("add", ""))
            return redirect(request.path)
        added = Tagger.objects.select_related("job").in_bulk(field_name="language")
        named = models_in_environment()
        texts = dict(Text.objects.running().order_by().values_list("language").annotate(Count("pk")))
        rows = [
            {
                "offer": offer,
                "texts": texts.get(code, 0),
                "named": named.get(code),
                "built_in": BUILT_IN.get(code),
                "added": added.get(code),
            }
            for code, offer in sorted(OFFERS.items(), key=lambda item: item[0] not in texts)
        ]
        context = {"title": "Languages", "opts": self.opts, "rows": rows, "sizes": SIZES.values()}
        response = render(request, "admin/languages.html", self.admin_site.each_context(request) | context)
        if any(tagger.job and not tagger.job.is_finished for tagger in added.values()):
            response["Refresh"] = "2"
        return response
