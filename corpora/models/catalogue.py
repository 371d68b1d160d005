"""Who wrote what: corpora, authors, works and texts."""

from collections.abc import Iterable
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from projects.models import Project, User
from stylolib.reading.metadata.joint import names_in, sole_author


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def for_project(self, project: Project) -> Self:
        """Its own, and those shared with it."""
        return self.filter(Q(project=project) | _shared_with([project]))

    def for_user(self, user: User) -> Self:
        return self.filter(_held_by(user) | _shared_with(Project.objects.for_user(user)))

    def readable_by(self, user: User) -> Self:
        """Those whose full text the user may see. The rest give only results and short snippets."""
        return self.filter(
            _held_by(user) | _shared_with(Project.objects.for_user(user)) & Q(analyse_only=False)
        )

    def editable_by(self, user: User) -> Self:
        return self.filter(Q(project__in=Project.objects.editable_by(user)) | _curated_by(user))

    def curated_by(self, user: User) -> Self:
        return self.filter(_curated_by(user))


def _shared_with(projects: Iterable[Project]) -> Q:
    shares = Corpus.shared_with.through.objects.filter(project__in=projects)
    return Q(site_wide=True) | Q(pk__in=shares.values("corpus"))


def _held_by(user: User) -> Q:
    return Q(project__in=Project.objects.for_user(user)) | _curated_by(user)


def _curated_by(user: User) -> Q:
    if user.is_superuser:
        return Q(pk__isnull=False)
    return Q(pk__in=user.curated_corpora.values("pk") if user.is_staff else [])


class Corpus(models.Model):
    project = models.ForeignKey(
        Project,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="corpora",
        help_text="The project that owns it. Empty for a corpus that only its curators keep.",
    )
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=5000)
    curators = models.ManyToManyField(User, blank=True, related_name="curated_corpora")
    shared_with = models.ManyToManyField(Project, blank=True, related_name="shared_corpora")
    site_wide = models.BooleanField("shared with the whole site", default=False)
    analyse_only = models.BooleanField(
        default=False, help_text="Those it is shared with get results and short snippets, but no full text."
    )
    created = models.DateTimeField(auto_now_add=True)

    objects = CorpusQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])

    def can_edit(self, user: User) -> bool:
        return Corpus.objects.editable_by(user).filter(pk=self.pk).exists()

    def can_read(self, user: User) -> bool:
        return Corpus.objects.readable_by(user).filter(pk=self.pk).exists()


class Author(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="authors")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_author_a_name")]

    def __str__(self) -> str:
        return self.name


class Work(models.Model):
    """Texts that share names and topic. Validation holds them out together."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="works")
    author = models.ForeignKey(
        Author, models.RESTRICT, null=True, blank=True, related_name="works", help_text="Empty if questioned."
    )
    title = models.CharField(max_length=500)

    class Meta:
        ordering = ["title"]
        constraints = [
            models.UniqueConstraint(
                fields=["corpus", "author", "title"], nulls_distinct=False, name="one_work_a_title"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.author or 'questioned'})"


class TextQuerySet(models.QuerySet["Text"]):
    def for_user(self, user: User) -> Self:
        return self.filter(corpus__in=Corpus.objects.for_user(user))

    def running(self) -> Self:
        """Those with running text, unlike the columns of an imported frequency table."""
        return self.filter(version__is_running_text=True)

    def with_labels(self) -> Self:
        return self.select_related("corpus", "work__author", "version").defer(
            "version__content", "version__cuts"
        )


def in_sight(path: str = "") -> Q:
    """For texts, or for those that a path such as "texts__" leads to."""
    return Q(**{f"{path}pool": None, f"{path}is_split": False})


class _WithoutParts(models.Manager["Text"]):
    """A text that is pooled or split stays out of sight, so that no job can meet its words twice."""

    def get_queryset(self) -> models.QuerySet[Text]:
        return super().get_queryset().filter(in_sight())


TextManager = _WithoutParts.from_queryset(TextQuerySet)


class Text(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="texts")
    name = models.CharField(max_length=500, db_collation="C")
    work = models.ForeignKey(Work, models.RESTRICT, related_name="texts")
    language = models.CharField(max_length=12, help_text="A code such as en, fr or de.")
    fields = models.JSONField(default=dict, blank=True, help_text="Year, genre and the like.")
    version = models.OneToOneField("corpora.Version", models.RESTRICT, related_name="text")
    pool = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="The sample it is part of.",
    )

    whole = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="What it was split from.",
    )
    is_split = models.BooleanField(default=False, db_default=False, editable=False)

    objects = TextManager()
    including_parts = TextQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_text_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("text", args=[self.pk])

    @property
    def field_list(self) -> list[tuple[str, str]]:
        """For templates, which would take a field named "items" for the method."""
        return sorted(self.fields.items())

    @property
    def author_name(self) -> str | None:
        return self.work.author.name if self.work.author else None

    @property
    def authors(self) -> list[str]:
        return names_in(self.author_name)

    @property
    def known_author(self) -> str | None:
        """A joint work is a known text of none of its authors."""
        return sole_author(self.author_name)
