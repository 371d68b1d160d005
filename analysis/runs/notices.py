"""Telling people that their job has ended."""

from datetime import timedelta
from typing import Any

from django.dispatch import receiver

from analysis.models import Run
from projects.activity import notify
from projects.jobs.queue import job_ended
from projects.models import Job

# Whoever waited less was still watching the page.
WORTH_A_MAIL = timedelta(minutes=2)


@receiver(job_ended)
def tell_of_run(job: Job, **_: Any) -> None:
    if job.state == Job.State.CANCELLED:
        return
    run = Run.objects.listed().select_related("project").filter(job=job).first()
    if run and run.created_by and job.finished:
        notify(
            user=run.created_by,
            project=run.project,
            text=f"“{run}” failed. {job.error}" if job.error else f"“{run}” has finished.",
            path=run.get_absolute_url(),
            by_mail=job.finished - job.created >= WORTH_A_MAIL,
        )
