from typing import Self

from django.db import models
from django.urls import reverse

from corpora.browsing.criteria import Criteria
from corpora.models.catalogue import Corpus, Text, TextQuerySet
from projects.models import Project, User


class SelectionQuerySet(models.QuerySet["Selection"]):
    def for_user(self, user: User) -> Self:
        return self.filter(project__in=Project.objects.for_user(user))


class Selection(models.Model):
    """A saved filter over some of a project's corpora. It follows their texts as they change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="selections")
    name = models.CharField(max_length=200)
    corpora = models.ManyToManyField(Corpus, related_name="selections")
    criteria = models.JSONField(default=dict, blank=True)

    objects = SelectionQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("selection", args=[self.pk])

    @property
    def rule(self) -> Criteria:
        return Criteria.model_validate(self.criteria)

    def sources(self) -> models.QuerySet[Corpus]:
        """A corpus that is no longer shared with the project drops out."""
        return Corpus.objects.for_project(self.project).filter(selections=self)

    def texts(self) -> TextQuerySet:
        return Text.objects.filter(self.rule.condition(), corpus__in=self.sources())
