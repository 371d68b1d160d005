from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin import ActionLocation
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.widgets import CHECKBOX_CLASSES, INPUT_CLASSES

from corpora.models import Corpus
from projects.access import Request
from stylolib.errors import Refusal

# The stock filter would list every corpus on the site.
BY_CORPUS = ("corpus", admin.RelatedOnlyFieldListFilter)


class Curated(ModelAdmin):
    """Lists, searches, autocompletion, history and actions all start from `get_queryset`."""

    path_to_corpus = "corpus"
    actions: Sequence[str] = ()
    view_on_site = False

    def get_queryset(self, request: Request) -> QuerySet[Any]:
        curated = {f"{self.path_to_corpus}__in": Corpus.objects.curated_by(request.user)}
        return super().get_queryset(request).filter(**curated)

    def has_module_permission(self, request: Request) -> bool:
        return request.user.is_active and request.user.is_staff

    def has_view_permission(self, request: Request, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: Request, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: Request) -> bool:
        return False

    def has_delete_permission(self, request: Request, obj: Any = None) -> bool:
        return False

    def get_actions(
        self, request: Request, action_location: ActionLocation = ActionLocation.CHANGE_LIST
    ) -> dict[str, Any]:
        """The stock deletion lists everything related, other people's runs included."""
        return {
            name: one
            for name, one in super().get_actions(request, action_location).items()
            if name != "delete_selected"
        }

    def response_action(
        self,
        request: Request,
        queryset: QuerySet[Any],
        action_location: ActionLocation = ActionLocation.CHANGE_LIST,
    ) -> HttpResponse | None:
        try:
            return super().response_action(request, queryset, action_location)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())

    def found(self, request: Request, pk: str) -> Any:
        if (record := self.get_object(request, pk)) is None:
            raise Http404
        return record

    def ask(
        self,
        request: HttpRequest,
        form: forms.Form,
        *,
        title: str,
        button: str,
        lines: Sequence[str] = (),
        losses: Sequence[str] = (),
    ) -> HttpResponse:
        """A page that asks before acting, and then posts the same selection again."""
        for field in form.fields.values():
            classes = CHECKBOX_CLASSES if isinstance(field, forms.BooleanField) else INPUT_CLASSES
            if not isinstance(field, forms.FileField):
                field.widget.attrs["class"] = " ".join(classes)
        keys = ("action", "select_across", ACTION_CHECKBOX_NAME)
        context = {
            "title": title,
            "opts": self.opts,
            "form": form,
            "button": button,
            "lines": lines,
            "losses": losses,
            "selection": [(key, value) for key in keys for value in request.POST.getlist(key)],
        }
        return render(request, "admin/ask.html", self.admin_site.each_context(request) | context)


def answers(request: HttpRequest) -> Any:
    """The data for a form shown by `ask`, once it has been answered."""
    return request.POST if "answered" in request.POST else None


def one_corpus(rows: Sequence[Any]) -> Corpus:
    if len({row.corpus_id for row in rows}) != 1:
        raise Refusal("Choose rows of one corpus, since each corpus has its own authors and works.")
    return rows[0].corpus


def list_url(model: str, **filters: Any) -> str:
    return reverse(f"admin:corpora_{model}_changelist", query=filters)


def link(url: str, text: Any) -> str:
    return format_html('<a class="text-primary-600 dark:text-primary-500" href="{}">{}</a>', url, text)
