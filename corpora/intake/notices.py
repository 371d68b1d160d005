"""Telling people that their upload has been read."""

from typing import Any

from django.dispatch import receiver
from django.template.defaultfilters import pluralize

from corpora.models import Batch, Upload
from projects.activity import notify, record
from projects.jobs.queue import job_ended
from projects.models import Job


@receiver(job_ended)
def tell_of_upload(job: Job, **_: Any) -> None:
    batch = Batch.objects.select_related("corpus__project", "created_by").filter(job=job).first()
    if batch is None or batch.created_by is None or job.state == Job.State.CANCELLED:
        return
    corpus, user = batch.corpus, batch.created_by
    if new := batch.uploads.filter(outcome__in=[Upload.Outcome.ADDED, Upload.Outcome.REPLACED]).count():
        record(
            project=corpus.project, user=user, did=f"uploaded {new:,} text{pluralize(new)} to", what=corpus
        )
    refused = batch.uploads.filter(outcome=Upload.Outcome.REFUSED).count()
    outcome = f"failed. {job.error}" if job.error else "has finished."
    if refused:
        outcome += f" {refused:,} file{pluralize(refused)} could not be imported."
    # A curator need not be in the corpus's project.
    project = corpus.project if corpus.project and corpus.project.role_of(user) else None
    notify(
        user=user, project=project, text=f"Your upload to “{corpus}” {outcome}", path=batch.get_absolute_url()
    )
