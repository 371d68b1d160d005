from django.db import connection, models
from django.db.models import Q
from django.utils import timezone

# Everyone who waits asks this again and again, and building it in the ORM would take longer than running it.
_PROGRESS = """
    SELECT count(*), count(finished),
        sum((SELECT avg(share_done) FROM projects_unit WHERE job_id = awaited.id)) FILTER (WHERE state = 'running'),
        (SELECT sum(weight * share_done) / sum(weight) FROM projects_unit WHERE job_id = %(job)s)
    FROM projects_job_after JOIN projects_job awaited ON awaited.id = to_job_id WHERE from_job_id = %(job)s
"""


class Job(models.Model):
    """Background work. Its state lives here, never in the broker."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Priority(models.IntegerChoices):
        EXPERIMENT = 0
        AWAITED = 1
        IMPORT = 2
        BACKGROUND = 3

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    priority = models.PositiveSmallIntegerField(choices=Priority)
    after = models.ManyToManyField("self", symmetrical=False, related_name="awaited_by", blank=True)
    step = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["priority", "id"], condition=Q(finished=None), name="unfinished_jobs"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def patience(self) -> int:
        """Milliseconds until it is worth asking again: most jobs end within moments, and the rest take a while."""
        return round(min(max((timezone.now() - self.created).total_seconds() * 100, 100), 900))

    def progress(self) -> tuple[float, str]:
        """The share done and the present step, of the jobs that this one awaits while there are any."""
        with connection.cursor() as cursor:
            cursor.execute(_PROGRESS, {"job": self.pk})
            awaited, finished, begun, own = cursor.fetchone()
        if finished < awaited:
            return (finished + (begun or 0)) / awaited, f"Tagging the texts: {finished:,} of {awaited:,} done"
        step = self.step or ("Waiting for a worker" if self.started is None else "Working")
        return 1.0 if own is None else own, step


class Unit(models.Model):
    """What one worker does at one go. A unit waits for all units of its job's earlier stages."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="units")
    stage = models.PositiveSmallIntegerField(default=0)
    number = models.PositiveIntegerField(default=0)
    action = models.CharField(max_length=40)
    arguments = models.JSONField(default=dict, blank=True)
    # Its job's priority plus its rank among the units submitted with it. Low places go first, so a small
    # submission overtakes the rest of a large one.
    place = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    # Of the latest attempt.
    worker = models.CharField(max_length=40, blank=True)
    started = models.DateTimeField(null=True, blank=True)
    share_done = models.FloatField(default=0)
    # Its part in the job's progress.
    weight = models.FloatField(default=1, db_default=1)
    done = models.BooleanField(default=False)
    # For a later stage to read; dropped when the job ends.
    output = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "stage", "number"], name="one_unit_a_place")]
        indexes = [models.Index(fields=["place", "id"], condition=Q(done=False), name="units_to_do")]

    def __str__(self) -> str:
        return f"{self.action} {self.stage}.{self.number} of job {self.job_id}"


class FilePart(models.Model):
    """A job has at most one file, whose parts follow each other by id."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="file_parts")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"A part of the file of job {self.job_id}"


class Transfer(models.Model):
    """One user's job: it builds the file at the address `download`, or imports an archive as `project`."""

    job = models.OneToOneField(Job, models.CASCADE)
    user = models.ForeignKey("projects.User", models.CASCADE, related_name="transfers")
    download = models.TextField(blank=True)
    project = models.ForeignKey("projects.Project", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.download or "An import"
