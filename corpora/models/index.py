"""The search index. It is derived from the token layers, and rebuilt whenever part of it is missing."""

from typing import Any

from django.db import models

from corpora.models.catalogue import Corpus
from corpora.models.content import Annotation


class Segment(models.Model):
    """Layers of one kind, laid end to end and indexed together. It never changes."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    layer = models.CharField(max_length=10, choices=Annotation.Layer)
    length = models.PositiveIntegerField(help_text="In tokens.")

    def __str__(self) -> str:
        return f"Segment {self.pk}"


def with_segment(collector: Any, field: Any, shelvings: Any, using: str) -> None:
    """A text could be put together again from its postings, so they go when its layer does."""
    models.CASCADE(collector, field, shelvings, using)
    collector.collect(Segment.objects.filter(shelvings__in=shelvings).distinct())


class Shelving(models.Model):
    """Where a layer lies in its segment."""

    annotation = models.OneToOneField(Annotation, with_segment, related_name="shelving")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="shelvings")
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    length = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Layer {self.annotation_id} in segment {self.segment_id}"


class Postings(models.Model):
    """Where the terms that begin with the same letters occur. `corpora.search.postings` has the format."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+", db_index=False)
    column = models.CharField(max_length=10)
    prefix = models.TextField(db_collation="C")
    terms = models.TextField()
    counts = models.BinaryField()
    places = models.BinaryField()

    class Meta:
        verbose_name_plural = "postings"
        constraints = [
            models.UniqueConstraint(fields=["segment", "column", "prefix"], name="one_row_a_prefix")
        ]

    def __str__(self) -> str:
        return self.prefix


class Vocabulary(models.Model):
    """How often each term occurs. `corpora.search.vocabulary` has the format."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+")
    column = models.CharField(max_length=10)
    terms = models.TextField()
    totals = models.BinaryField()
    by_layer = models.BinaryField()

    class Meta:
        verbose_name_plural = "vocabularies"

    def __str__(self) -> str:
        return f"{self.column} of segment {self.segment_id}"


class Comparison(models.Model):
    """Which of a corpus's texts shared passages when they were last compared."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, help_text="Of the versions that were compared.")
    pairs = models.JSONField(
        default=list, help_text="Two versions, and the share of each that is in the other."
    )

    def __str__(self) -> str:
        return f"Comparison of corpus {self.corpus_id}"


class EditionSurvey(models.Model):
    """The conventions that divided a corpus's texts when they were last surveyed. It quotes single words."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    digest = models.CharField(
        max_length=64, help_text="Of the versions that were surveyed, and their labels."
    )
    findings = models.JSONField(default=list, help_text="For each language.")

    def __str__(self) -> str:
        return f"Editions of corpus {self.corpus_id}"
