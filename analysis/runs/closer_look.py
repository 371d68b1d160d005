"""One questioned text's evidence, on request: a run of the same texts and options that answers for that text alone."""

from django.db import transaction

from analysis.models import Run
from analysis.runs.actions import restart
from analysis.runs.repeating import copy_texts
from projects.access import require
from projects.activity import record
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.only_text import OnlyText
from stylolib.questions.registry import EXPERIMENTS


def offers_closer_look(run: Run) -> bool:
    is_of_one_text = run.spec.get("only_text") or run.spec.get("together")
    can_narrow = issubclass(EXPERIMENTS.get(run.kind, object), OnlyText)
    return can_narrow and run.job.state == Job.State.DONE and not is_of_one_text


@transaction.atomic
def look_closer(*, run: Run, user: User, name: str) -> Run:
    require(run.project.can_edit(user))
    if not offers_closer_look(run):
        raise Refusal("Only a finished attribution or verification can be asked about one of its texts.")
    if not name:
        raise Refusal("Choose a questioned text.")
    spec = specs.flatten(specs.parse(run.kind, run.spec | {"only_text": name}))
    closer = Run.objects.create(
        project=run.project,
        name=f"{name}, from {run.name}"[: Run.LONGEST_NAME],
        kind=run.kind,
        spec=spec,
        job=restart(run, spec),
        created_by=user,
    )
    copy_texts(run, closer)
    record(project=run.project, user=user, did="asked", what=closer)
    return closer
