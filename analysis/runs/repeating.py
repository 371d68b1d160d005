"""Computing a run afresh from the very texts, labels and options that it had, to see whether its numbers come again."""

import math
from collections.abc import Iterator
from typing import Any

from django.db import transaction

from analysis.models import Run, RunText
from analysis.runs.actions import restart
from projects.access import require
from projects.activity import record
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.reports.matrices import Matrix
from stylolib.wording import listed

# Processors and libraries sum in different orders.
TOLERANCE = 1e-6
MOST_NAMED = 4


@transaction.atomic
def repeat(*, run: Run, user: User) -> Run:
    require(run.project.can_edit(user))
    if run.job.state != Job.State.DONE:
        raise Refusal("Only a run that has a result can be repeated.")
    again = Run.objects.create(
        project=run.project,
        name=f"Repeat of {run.name}"[: Run.LONGEST_NAME],
        kind=run.kind,
        spec=run.spec,
        case=run.case,
        job=restart(run),
        created_by=user,
        repeat_of=run,
    )
    copy_texts(run, again)
    record(project=run.project, user=user, did="asked", what=again)
    return again


def copy_texts(run: Run, other: Run) -> None:
    texts = list(run.texts.all())
    for text in texts:
        text.pk, text.run = None, other
    RunText.objects.bulk_create(texts, batch_size=1000)


def agreement(run: Run) -> tuple[bool, str] | None:
    """For a finished repeat: whether it has the numbers of the run that it repeats, and a sentence on that."""
    if (first := run.repeat_of) is None or run.job.state != Job.State.DONE:
        return None
    if not first.report.data:
        return False, f"The numbers of run {first.pk} are withheld, so they cannot be compared."
    unlike = list(_differences(first.report.data, run.report.data, ""))
    if not unlike:
        return True, f"This repeats run {first.pk}, and every number agrees to one part in a million."
    changed = [
        f"{name} was {version} and is {run.libraries[name]}"
        for name, version in first.libraries.items()
        if not run.libraries.get(name, version).startswith(version)
    ]
    software = (
        f"The software differs: {listed(changed)}." if changed else "The software's versions are the same."
    )
    return (
        False,
        f"This repeats run {first.pk}, but differs from it in {listed(unlike, MOST_NAMED)}. {software}",
    )


def _differences(first: Any, second: Any, path: str) -> Iterator[str]:
    if first == second:
        return
    if isinstance(first, dict) and isinstance(second, dict):
        for key, value in first.items():
            yield from _differences(value, second.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(first, list | Matrix) and isinstance(second, list | Matrix) and len(first) == len(second):
        for number, pair in enumerate(zip(first, second, strict=True)):
            yield from _differences(*pair, f"{path}[{number}]")
    elif isinstance(first, float) and isinstance(second, int | float):
        if not math.isclose(first, second, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2):
            yield f"{path} ({first:.7g} then, {second:.7g} now)"
    else:
        yield path
