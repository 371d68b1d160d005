"""What a text says: immutable versions, and their token layers."""

from django.db import models

from projects.models import Job
from stylolib.text.tokens import Tokens

# The tool of a layer that came with the file.
IMPORTED = "imported"
# In a pooled sample's header, this stands before the name of each part, whose digest is the value.
PART = "part:"
# Likewise, for the text that a part was split from.
WHOLE = "whole:"


class Version(models.Model):
    """A cleaned text. An edit makes a new version, so a finished run keeps the one that it read."""

    # Empty once the corpus is deleted, while runs still hold the version.
    corpus = models.ForeignKey("corpora.Corpus", models.SET_NULL, null=True, related_name="versions")
    upload = models.ForeignKey("corpora.Upload", models.SET_NULL, null=True, related_name="versions")
    former_text = models.ForeignKey(
        "corpora.Text",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="earlier_versions",
        help_text="The text that can go back to this version.",
    )
    content = models.TextField()
    digest = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the content.")
    cuts = models.JSONField(default=list, blank=True, help_text="What was left out of the file, and why.")
    header = models.JSONField(default=dict, blank=True, help_text="What the file says about itself.")
    characters = models.PositiveIntegerField()
    word_count = models.PositiveIntegerField()
    is_running_text = models.BooleanField(
        default=True, help_text="If not, it is a column of a frequency table."
    )
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Version {self.pk}, {self.word_count:,} words"


class Annotation(models.Model):
    """One token layer of a version. A tagged layer has no data until its job is done."""

    class Layer(models.TextChoices):
        WORDS = "words"
        TAGGED = "tagged", "Lemmatised tokens"
        UNCUT = "uncut", "The file's own tokens, before cuts"
        STRUCTURE = "structure", "Divisions, speeches and verse lines, before cuts"

    version = models.ForeignKey(Version, models.CASCADE, related_name="annotations")
    layer = models.CharField(max_length=10, choices=Layer)
    language = models.CharField(max_length=12, blank=True, help_text="Empty for words, which need no model.")
    tool = models.CharField(max_length=200, blank=True)
    data = models.BinaryField(null=True)
    fingerprint = models.BinaryField(
        default=b"", help_text="For finding shared passages. Only words have one."
    )
    # Short texts share one.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="annotations")

    class Meta:
        verbose_name = "token layer"
        constraints = [
            models.UniqueConstraint(fields=["version", "layer", "language"], name="one_layer_a_version")
        ]

    def __str__(self) -> str:
        return f"{self.get_layer_display()} of version {self.version_id}"

    def tokens(self) -> Tokens:
        assert self.data is not None
        return Tokens.from_bytes(self.data)
