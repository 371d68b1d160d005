"""Bringing folders into the local user's project, and running a job on them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mode
from typing import Any

import click
from django.db import transaction

from analysis.models import Run
from analysis.runs.submitting import submit
from corpora.curating import splitting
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
    split: str = "",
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
        into = split if in_question or not questioned else ""
        batch = _receive(project, folder, language, in_question, into, columns=own, likely_language=likely)
        wait_for(batch.job, helping=True)
        skipped += _skipped(folder, batch)
        found = list(batch.texts().with_labels())
        if not found:
            raise Refusal(f"{folder} holds no text that can be read.")
        # With a folder of questioned texts, unlabelled files among the known ones play no part.
        found = [text for text in found if in_question or not questioned or text.known_author]
        texts += _split(found, into) if into else found
    run = submit(project=project, user=user, kind=kind, options=options, texts=texts)
    wait_for(run.job)
    return Run.objects.get(pk=run.pk), skipped


@transaction.atomic
def _receive(
    project: Project, folder: Path, language: str, questioned: bool, split: str, **said: Any
) -> Batch:
    """A folder keeps its corpus from one command to the next, so only changed files are read and tagged again."""
    path = folder.resolve()
    description = (
        f"{'Questioned texts' if questioned else 'Texts'} from {path}{language and f', read as {language}'}"
    )
    description += split and f", split into {split}"
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    corpus = project.corpora.filter(description=description).first() or Corpus.objects.create(
        project=project, name=path.name[:200], description=description
    )
    # Splits are made afresh, so that a changed file can replace its text.
    for part in corpus.texts.exclude(whole=None).order_by("whole_id").distinct("whole_id"):
        splitting.undo(part=part, user=local_user())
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


def _split(texts: list[Text], into: str) -> list[Text]:
    """A text that has no such parts stays whole, unless none has."""
    user, parts, refusals = local_user(), [], []
    for text in texts:
        try:
            parts += splitting.split(text=text, user=user, seen=text.version_id, into=into, tag=False)
        except Refusal as refusal:
            parts.append(text)
            refusals.append(refusal)
    if len(refusals) == len(texts):
        raise refusals[0]
    for cause in refusals:
        click.echo(f"Left whole. {cause}", err=True)
    return parts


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
