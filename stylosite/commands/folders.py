"""Bringing folders into the local user's project, and running a job on them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mode
from typing import Any

import click
from django.db import transaction

from analysis.models import Run
from analysis.runs.submitting import submit
from corpora.intake.importing import receive
from corpora.models import Batch, Corpus, Text, Upload
from projects.accounts import local_user
from projects.models import Project
from projects.services import own_project
from stylolib.errors import Refusal
from stylolib.public.folders import paper_folders
from stylolib.public.inputs import given_language
from stylolib.questions import specs
from stylolib.reading.batches import folder_entries, is_sheet
from stylolib.reading.intake import is_main_sheet
from stylolib.reading.messages.columns import parsed_choices
from stylosite.commands.waiting import wait_for


def run_on_folders(
    kind: str,
    options: Mapping[str, Any],
    known: Path,
    questioned: Path | None,
    *,
    language: str,
    columns: Sequence[str] = (),
) -> tuple[Run, list[dict[str, str]]]:
    """The finished run, and the files that could not be read."""
    subfolders = specs.parse(kind, options).folders
    language = given_language(language)
    user = local_user()
    project = own_project(owner=user, name="Command line", question="Runs made with the stylosite command.")
    folders = paper_folders(known, subfolders)
    wanted = [(folder, False) for folder in folders] + ([(questioned, True)] if questioned else [])
    choices = parsed_choices(columns)
    texts: list[Text] = []
    skipped = []
    for folder, in_question in wanted:
        # A few questioned messages are too short to show their language.
        likely = mode(text.language for text in texts) if texts else ""
        own = {role: heading for role, heading in choices.items() if role != "author" or not in_question}
        batch = _receive(project, folder, language, in_question, columns=own, likely_language=likely)
        wait_for(batch.job, helping=True)
        skipped += _skipped(folder, batch)
        found = list(batch.texts().with_labels())
        if not found:
            raise Refusal(f"{folder} holds no text that can be read.")
        # With a folder of questioned texts, unlabelled files among the known ones play no part.
        texts += [text for text in found if in_question or not questioned or text.author_name]
    run = submit(project=project, user=user, kind=kind, options=options, texts=texts)
    wait_for(run.job)
    return Run.objects.get(pk=run.pk), skipped


@transaction.atomic
def _receive(project: Project, folder: Path, language: str, questioned: bool, **said: Any) -> Batch:
    """A folder keeps its corpus from one command to the next, so only changed files are read and tagged again."""
    path = folder.resolve()
    description = (
        f"{'Questioned texts' if questioned else 'Texts'} from {path}{language and f', read as {language}'}"
    )
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    corpus = project.corpora.filter(description=description).first() or Corpus.objects.create(
        project=project, name=path.name[:200], description=description
    )
    entries = folder_entries(folder)
    return receive(
        corpus=corpus,
        entries=entries,
        language=language,
        questioned=questioned,
        relabel=True,
        tag=False,
        **said,
    )


def _skipped(folder: Path, batch: Batch) -> list[dict[str, str]]:
    folder = folder if folder.is_dir() else folder.parent
    refused = batch.uploads.filter(outcome=Upload.Outcome.REFUSED).values_list("name", "problem")
    for name, problem in refused:
        # Going on without the labels that the user meant would give a wrong answer.
        if is_sheet(name) and is_main_sheet(name):
            raise Refusal(f"{folder / name}: {problem}")
        click.echo(f"Skipped {folder / name}: {problem}", err=True)
    for name, notice in batch.notices():
        click.echo(f"{folder / name}: {notice}", err=True)
    return [{"file": name, "cause": problem} for name, problem in refused]
