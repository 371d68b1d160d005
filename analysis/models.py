from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.signing import Signer
from django.db import models, transaction
from django.urls import get_script_prefix, reverse
from django.utils import timezone

from analysis.runs import analyse_only
from corpora.models import Annotation, Corpus, Text, Version
from projects.models import Job, Membership, Project, User
from stylolib.reports.charts.author_colours import colour_by_author
from stylolib.reports.matrices import Matrix, rows_apart, taken_apart
from stylolib.reports.schema import Report


def publication_signer() -> Signer:
    return Signer(salt="stylosite.publication", sep=".")


class RunQuerySet(models.QuerySet["Run"]):
    def for_user(self, user: User) -> Self:
        return self.filter(project__in=Project.objects.for_user(user))

    def listed(self) -> Self:
        return self.select_related("job", "created_by").defer("result")

    @transaction.atomic
    def store(self, report: Report, **changes: Any) -> None:
        """As the result of the one run that this query finds, if it still does."""
        light, matrices = taken_apart(report)
        pk = self.values_list("pk", flat=True).first()
        if pk and self.update(result=light.model_dump_json(), summary=report.answer[0], **changes):
            for key, blocks in matrices.items():
                for block in blocks:
                    MatrixBlock.objects.create(run_id=pk, key=key, rows=block)


class Run(models.Model):
    """A question put to a fixed set of texts. Nothing that determines its numbers ever changes."""

    LONGEST_NAME, LONGEST_TAG, MOST_TAGS = 200, 40, 20

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=40)
    spec = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="run")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="runs")
    signed = models.CharField(max_length=150, blank=True, help_text="Who asked an imported run.")
    created = models.DateTimeField(auto_now_add=True)
    libraries = models.JSONField(default=dict, blank=True, help_text="The versions that computed the result.")
    summary = models.TextField(blank=True)
    # JSON as text: jsonb would reorder the keys and rewrite the numbers.
    result = models.TextField(blank=True)
    tags = ArrayField(models.CharField(max_length=LONGEST_TAG), default=list, blank=True)
    pinned = models.BooleanField(default=False)
    # The link is this value signed, so the database alone does not give it away.
    publication = models.UUIDField(null=True, blank=True, unique=True, editable=False)
    purged = models.DateTimeField(
        null=True, blank=True, help_text="When a text that it read was last purged."
    )
    case = models.JSONField(default=dict, blank=True, help_text="The details for a court's report.")
    repeat_of = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="repeats")

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        """Spelt out, since `reverse` would have every command import all the views."""
        return f"{get_script_prefix()}runs/{self.pk}/"

    @cached_property
    def report(self) -> Report:
        """As much of the result as the project may see. Whatever shows or sends a result starts from this."""
        report = Report.model_validate_json(self.result)
        for key, rows in rows_apart(report).items():
            report.data[key] = Matrix(rows, partial(MatrixBlock.in_order, self.pk, key))
        colour_by_author(report.sections, self.palette)
        if not self.closed_texts:
            return report
        if self.kind == "attribute" and not all(self.closed_texts.values()):
            report = analyse_only.without_steered_test(report)
        return analyse_only.screened(report, self.closed_texts.keys(), self.objection)

    @cached_property
    def palette(self) -> list[str]:
        """The project's authors, in the order of their colours."""
        return list(AuthorColour.objects.filter(project=self.project_id).values_list("author", flat=True))

    @cached_property
    def closed_texts(self) -> dict[int, bool]:
        """The positions of the texts that the project may analyse but not read, and whether each is questioned."""
        readable = Corpus.objects.for_project(self.project).filter(analyse_only=False)
        closed = models.Q(analyse_only=True) | models.Q(version__corpus__analyse_only=True)
        texts = self.texts.filter(closed, own=False).exclude(version__corpus__in=readable)
        return {position: not author for position, author in texts.values_list("position", "author")}

    @cached_property
    def objection(self) -> str:
        """Why the result could give a closed text away. The spec is tried first, which spares lists a query a run."""
        if not analyse_only.objection(self.kind, self.spec, questioned=True) or not self.closed_texts:
            return ""
        return analyse_only.objection(self.kind, self.spec, questioned=any(self.closed_texts.values()))

    @property
    def state(self) -> str:
        """Its job's, except that a run whose texts are being tagged for it is at work."""
        is_tagging = (
            self.job.state == Job.State.QUEUED
            and self.job.after.exclude(started=None).filter(finished=None).exists()
        )
        return Job.State.RUNNING if is_tagging else self.job.state

    @property
    def asked_by(self) -> str:
        return str(self.created_by or self.signed)

    @property
    def headline(self) -> str:
        return self.report.answer[0] if self.summary and self.objection else self.summary

    @property
    def published_path(self) -> str:
        if self.publication is None:
            return ""
        return reverse("published", args=[publication_signer().sign(self.publication.hex)])

    def can_delete(self, user: User) -> bool:
        role = self.project.role_of(user)
        own = self.created_by_id == user.pk and self.publication is None
        return role == Membership.Role.OWNER or (role == Membership.Role.EDITOR and own)


class MatrixBlock(models.Model):
    """Some rows of a large matrix in a result's data, as JSON. The blocks' order is that of their ids."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="blocks")
    key = models.TextField()
    rows = models.TextField()

    def __str__(self) -> str:
        return f"Part of {self.key} of run {self.run_id}"

    @staticmethod
    def in_order(run: int, key: str) -> Iterator[str]:
        blocks = MatrixBlock.objects.filter(run=run, key=key).order_by("pk")
        for pk in blocks.values_list("pk", flat=True):
            yield blocks.values_list("rows", flat=True).get(pk=pk)


class RunText(models.Model):
    """A text as it stood, and was labelled, when a run was submitted. Reports refer to it by position."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="texts")
    position = models.PositiveIntegerField()
    version = models.ForeignKey(Version, models.RESTRICT, related_name="run_texts")
    name = models.CharField(max_length=500)
    corpus = models.CharField(max_length=200)
    author = models.CharField(max_length=200, blank=True, help_text="Empty if questioned.")
    work = models.CharField(max_length=500)
    language = models.CharField(max_length=12)
    fields = models.JSONField(default=dict, blank=True)
    own = models.BooleanField(help_text="Whether the text's corpus belonged to the run's project.")
    analyse_only = models.BooleanField(
        default=False, help_text="Whether the project had it for analysis only when the run was asked."
    )
    purged = models.BooleanField(default=False, help_text="If so, its version is an empty shell.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_text_a_position")]

    def __str__(self) -> str:
        return self.name

    def can_read(self, user: User) -> bool:
        """Full text follows the corpus's sharing as it is now, not as it was when the run was made."""
        if self.purged:
            return False
        return self.own or (self.version.corpus is not None and self.version.corpus.can_read(user))


class PastRun(models.Model):
    """A run that was deleted, or that an archive did not bring. A court's report must still list it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    record = models.JSONField()
    texts = models.JSONField(
        default=list, help_text="Each one's version and name, and whether it was questioned."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.record["name"])


class AuthorColour(models.Model):
    """Authors take the palette's colours in the order in which a project's runs first read them, and keep them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    author = models.CharField(max_length=200)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "author"], name="one_colour_an_author")]

    def __str__(self) -> str:
        return self.author

    @staticmethod
    def assign(project: Project, authors: Iterable[str | None]) -> None:
        rows = [AuthorColour(project=project, author=author) for author in sorted(set(filter(None, authors)))]
        AuthorColour.objects.bulk_create(rows, ignore_conflicts=True)


class CommentQuerySet(models.QuerySet["Comment"]):
    def for_user(self, user: User) -> Self:
        return self.filter(project__in=Project.objects.for_user(user))


class Comment(models.Model):
    """On a run or on a text, within one project."""

    LONGEST = 10_000

    project = models.ForeignKey(Project, models.CASCADE, related_name="comments")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="comments")
    text = models.ForeignKey(Text, models.CASCADE, null=True, blank=True, related_name="comments")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="comments")
    signed = models.CharField(max_length=150, help_text="The writer's name, which outlasts the account.")
    body = models.TextField(max_length=LONGEST)
    created = models.DateTimeField(default=timezone.now)

    objects = CommentQuerySet.as_manager()

    class Meta:
        ordering = ["created", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(run=None) ^ models.Q(text=None), name="one_subject_a_comment"
            )
        ]

    def __str__(self) -> str:
        return f"Comment by {self.signed}"

    def get_absolute_url(self) -> str:
        return f"{self.subject.get_absolute_url()}#comment-{self.pk}"

    @property
    def subject(self) -> Run | Text:
        subject = self.run or self.text
        assert subject is not None
        return subject


class FeatureVector(models.Model):
    """Counts, a parse or a fitted model. Its key holds all that it was derived from, so any run may reuse it."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="vectors")
    key = models.TextField(help_text="The extractor, its parameters and version, and the sampling.")
    digest = models.CharField(max_length=64, help_text="SHA-256 of the key, which can be too long to index.")
    data = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "digest"], name="one_vector_a_key")]

    def __str__(self) -> str:
        return self.key
