"""Files as they arrived."""

from django.db import models
from django.urls import reverse

from corpora.models.catalogue import Corpus, Text, TextQuerySet
from projects.models import Job, User


class Batch(models.Model):
    """Files that were handed in together, and what was said of them all."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="batches")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="batch")
    language = models.CharField(max_length=12, blank=True)
    questioned = models.BooleanField(default=False)
    relabel = models.BooleanField(
        default=False, help_text="Whether texts already here take their labels afresh."
    )
    columns = models.JSONField(
        default=dict, editable=False, help_text="By role, the columns that were chosen for its messages."
    )
    rows = models.JSONField(default=list, editable=False, help_text="Those of its metadata sheets.")
    unmatched = models.JSONField(default=list, editable=False, help_text="Files that only the sheets name.")
    changes = models.JSONField(
        default=list, editable=False, help_text="Name, old and new labels of older texts."
    )
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    def texts(self) -> TextQuerySet:
        outcomes = [Upload.Outcome.ADDED, Upload.Outcome.REPLACED, Upload.Outcome.UNCHANGED]
        names = self.uploads.filter(outcome__in=outcomes).values("name")
        return Text.objects.filter(corpus=self.corpus_id, name__in=names)

    def tables(self) -> models.QuerySet[Upload]:
        """Its files of messages whose columns can be changed."""
        return self.uploads.filter(outcome=Upload.Outcome.MESSAGES).exclude(columns=[])

    def notices(self) -> list[tuple[str, str]]:
        """By file, what the reader had to say of those that it did read, now or when they first came."""
        sheets = self.uploads.filter(outcome__in=Upload.READ_FIRST, problem__gt="").values_list(
            "name", "problem"
        )
        texts = self.texts().filter(version__upload__problem__gt="").order_by("name")
        return [*sheets, *texts.values_list("name", "version__upload__problem")]


class Upload(models.Model):
    class Outcome(models.TextChoices):
        WAITING = "waiting"
        ADDED = "added"
        REPLACED = "replaced", "Replaced the text of this name"
        UNCHANGED = "unchanged", "Already here"
        SHEET = "sheet", "Read as metadata"
        MESSAGES = "messages", "Split into messages"
        REFUSED = "refused", "Not imported"

    READ_FIRST = (Outcome.SHEET, Outcome.MESSAGES)

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=500, db_collation="C")
    data = models.BinaryField(help_text="Empty if the corpus had these bytes already.")
    digest = models.CharField(max_length=64, blank=True)
    # The file as it was handed in: this one, or the archive, mailbox or sheet that held it.
    received_name = models.CharField("received as", max_length=500, blank=True)
    received_digest = models.CharField("SHA-256 as received", max_length=64, blank=True)
    container = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="messages",
        help_text="For a message, the file that was split.",
    )
    columns = models.JSONField(
        default=list,
        editable=False,
        help_text="Of a file of messages: each heading, its role and an example.",
    )
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    problem = models.TextField(blank=True)  # why it was refused, or else the notices on it

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
