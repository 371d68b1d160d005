from django.db import models
from django.db.models import Count, Q, Sum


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

    def progress(self) -> tuple[float, str]:
        """The share done and the present step, of the jobs that this one awaits while there are any."""
        awaited = self.after.aggregate(all=Count("id"), done=Count("finished"))
        if awaited["done"] < awaited["all"]:
            under_way = self.after.filter(state=self.State.RUNNING)
            done = awaited["done"] + sum(job.share_done() for job in under_way)
            return done / awaited["all"], f"Tagging the texts: {awaited['done']:,} of {awaited['all']:,} done"
        return self.share_done(), self.step or ("Waiting for a worker" if self.started is None else "Working")

    def share_done(self) -> float:
        units = self.units.aggregate(all=Count("id"), done=Sum("share_done", default=0))
        return units["done"] / units["all"] if units["all"] else 1.0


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
    done = models.BooleanField(default=False)
    # For a later stage to read; dropped when the job ends.
    output = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "stage", "number"], name="one_unit_a_place")]
        indexes = [models.Index(fields=["place", "id"], condition=Q(done=False), name="units_to_do")]

    def __str__(self) -> str:
        return f"{self.action} {self.stage}.{self.number} of job {self.job_id}"
