"""What a page browses: a corpus or a saved selection. Both have the same tabs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from corpora.browsing import overview
from corpora.browsing.criteria import Criteria
from corpora.browsing.passages import whole_number
from corpora.models import Corpus, Selection
from corpora.models.catalogue import TextQuerySet
from projects.access import Request, require
from projects.models import Project

TABS = {
    "": "Overview",
    "texts": "Texts",
    "checks": "Checks",
    "concordance": "Concordance",
    "frequencies": "Frequencies",
    "export": "Export",
}


def get_corpus(request: Request, pk: int, *, to_edit: bool = False) -> Corpus:
    corpus = get_object_or_404(Corpus.objects.for_user(request.user).select_related("project"), pk=pk)
    require(not to_edit or corpus.can_edit(request.user))
    return corpus


def get_selection(request: Request, pk: int, *, to_edit: bool = False) -> Selection:
    selection = get_object_or_404(Selection.objects.for_user(request.user).select_related("project"), pk=pk)
    require(not to_edit or selection.project.can_edit(request.user))
    return selection


def visible_project(request: Request, record: Corpus | Selection) -> Project | None:
    """The user's project from which they opened it. Recipients must not learn of the project that owns it."""
    own = Project.objects.for_user(request.user)
    if isinstance(record, Corpus):
        key = f"corpus {record.pk} opened from"
        if came_from := whole_number(request.GET.get("project")):
            request.session[key] = came_from
        project = own.filter(pk=request.session[key]).first() if key in request.session else None
        if project and Corpus.objects.for_project(project).filter(pk=record.pk).exists():
            return project
    return own.filter(pk=record.project_id or 0).first()


@dataclass(frozen=True)
class Scope:
    request: Request
    kind: str
    record: Corpus | Selection

    @classmethod
    def of(cls, request: Request, kind: str, pk: int) -> Scope:
        return cls(request, kind, (get_corpus if kind == "corpus" else get_selection)(request, pk))

    @property
    def corpus(self) -> Corpus | None:
        return self.record if isinstance(self.record, Corpus) else None

    @property
    def corpora(self) -> QuerySet[Corpus]:
        return (
            Corpus.objects.filter(pk=self.record.pk)
            if isinstance(self.record, Corpus)
            else self.record.sources()
        )

    @cached_property
    def all_texts(self) -> TextQuerySet:
        return self.record.texts.all() if isinstance(self.record, Corpus) else self.record.texts()

    @cached_property
    def criteria(self) -> Criteria:
        return Criteria.from_query(self.request.GET)

    @property
    def texts(self) -> TextQuerySet:
        return self.all_texts.filter(self.criteria.condition())

    @cached_property
    def facets(self) -> list[overview.Facet]:
        return overview.facets(self.all_texts, self.criteria)

    @cached_property
    def closed(self) -> set[int]:
        """The corpora that the user may analyse but not read."""
        readable = Corpus.objects.readable_by(self.request.user)
        return set(self.corpora.exclude(pk__in=readable).values_list("pk", flat=True))

    @cached_property
    def can_edit(self) -> bool:
        keeper = self.record if isinstance(self.record, Corpus) else self.record.project
        return keeper.can_edit(self.request.user)

    @property
    def can_change_texts(self) -> bool:
        return self.corpus is not None and self.can_edit

    def url(self, tab: str) -> str:
        return reverse(f"{self.kind}-{tab}" if tab else self.kind, args=[self.record.pk])

    def page(self, tab: str, template: str, context: dict[str, Any]) -> HttpResponse:
        """The filter goes along from tab to tab."""
        query = self.criteria.to_query()
        tabs = [
            (title, self.url(name) + f"?{query}" * bool(query and name not in ("", "checks")), name == tab)
            for name, title in TABS.items()
            if name != "checks" or self.corpus
        ]
        project = visible_project(self.request, self.record)
        common = {
            "scope": self,
            "tabs": tabs,
            "tab": TABS.get(tab),
            "project": project,
            "can_ask": project and project.can_edit(self.request.user),
        }
        return render(self.request, f"corpora/{template}.html", common | context)
