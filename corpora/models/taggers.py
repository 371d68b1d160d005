from django.db import models

from projects.models import Job


class Tagger(models.Model):
    """A spaCy model that a superuser has added for a language."""

    language = models.CharField(max_length=12, unique=True)
    model = models.CharField(max_length=40)
    is_ready = models.BooleanField(default=False, help_text="Whether a worker has tagged with it.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = "language"

    def __str__(self) -> str:
        return self.model
