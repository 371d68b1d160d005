"""A court's report of a run, and checking one from its archive."""

import sys
import tomllib
from pathlib import Path
from typing import Any

import click

from stylolib.errors import Refusal

GIVEN = click.Path(exists=True, dir_okay=False, path_type=Path)
WRITTEN = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("number", metavar="RUN", type=click.IntRange(1, 2**62))
@click.argument("pdf", type=WRITTEN)
@click.option(
    "--case", "details", type=GIVEN, help="A TOML file of the case's details, to keep with the run."
)
@click.option("--archive", type=WRITTEN, help="Also write the ZIP from which the run can be reproduced.")
def report(number: int, pdf: Path, details: Path | None, archive: Path | None) -> None:
    """Write the court's report of the verification with the number RUN."""
    from stylosite.commands.session import session

    for path in filter(None, (pdf, archive)):
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent}.")
    with session(workers=False):
        from analysis.archive import one_run
        from analysis.court import report as court
        from analysis.models import Run
        from analysis.runs.actions import set_case
        from projects.accounts import local_user

        user = local_user()
        if (run := Run.objects.for_user(user).filter(pk=number).first()) is None:
            raise Refusal(f"There is no run {number} in the projects of the user {user}.")
        if why := court.obstacle(run) or (archive and one_run.obstacle(run)):
            raise Refusal(why)
        if details:
            set_case(run=run, user=user, case=_case(details, run.case))
        pdf.write_bytes(court.as_pdf(run))
        if archive:
            with archive.open("wb") as file:
                one_run.export_run(run=run, user=user, to=file)
        for reservation in court.reservations(run, court.exhibits_in(run)):
            click.echo(reservation, err=True)


def _case(path: Path, kept: dict[str, str]) -> Any:
    from pydantic import ValidationError

    from analysis.court.case import Case
    from stylolib.reading.batches import file_bytes
    from stylolib.reading.decoding import decode

    try:
        return Case(**kept | tomllib.loads(decode(file_bytes(path))))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path} is not TOML: {error}.") from error
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        known = f"Each is a text in quotation marks, and they are {', '.join(Case.model_fields)}."
        raise Refusal(f"{path} cannot have this {problem['loc'][0]} ({problem['msg']}). {known}") from invalid


@click.command()
@click.argument("archive", type=GIVEN)
def reproduce(archive: Path) -> None:
    """Import ARCHIVE, compute its runs again, and compare their numbers. It fails if any differs."""
    from stylosite.commands.session import session

    with session(workers=True):
        from analysis.archive.reading import import_project
        from analysis.models import Run
        from analysis.runs.repeating import agreement, repeat
        from projects.accounts import local_user
        from stylolib.reading import limits
        from stylolib.reports.exports.plain_text import as_text
        from stylolib.reports.schema import Report
        from stylosite.commands.waiting import wait_for

        limits.check_size(archive.stat().st_size, limits.UNPACKED_BYTES)
        user = local_user()
        with archive.open("rb") as file:
            project = import_project(data=file, user=user)
        outcomes = []
        for run in list(project.runs.listed().filter(job__state="done").order_by("id")):
            try:
                again = repeat(run=run, user=user)
                wait_for(again.job)
                again = Run.objects.get(pk=again.pk)
                agrees, sentence = agreement(again) or (False, "")
                click.echo(as_text(Report(answer=[f"Run {again.pk}: {again.headline}", sentence])))
            except Refusal as refusal:
                agrees = False
                click.echo(f"Run {run.pk} cannot be repeated. {refusal}")
            outcomes.append(agrees)
        if not outcomes:
            raise Refusal("The archive has no finished run.")
    sys.exit(0 if all(outcomes) else 1)
