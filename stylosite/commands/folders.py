"""Bringing folders into the local user's project, and running a job on them."""

import json
from pathlib import Path
from statistics import mode
from typing import Any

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
from stylolib.reports.exports.plain_text import as_text
from stylosite.commands.console import Console
from stylosite.commands.handover import Request
from stylosite.commands.waiting import DELETED, wait_for


def submit_folders(request: Request, console: Console, *, helping: bool) -> None:
    """It records in the request the run, and the files that could not be read."""
    kind, options, split = request.kind, request.options, request.split
    known, *questioned = map(Path, request.paths)
    subfolders = specs.parse(kind, options).folders
    language = given_language(request.language)
    user = local_user()
    project = own_project(owner=user, name="Command line", question="Runs made with the stylosite command.")
    folders = paper_folders(known, subfolders)
    wanted = [(folder, False) for folder in folders] + [(folder, True) for folder in questioned]
    choices = parsed_choices(request.columns)
    texts: list[Text] = []
    skipped = []
    for folder, in_question in wanted:
        # A few questioned messages are too short to show their language.
        likely = mode(text.language for text in texts) if texts else ""
        own = {role: heading for role, heading in choices.items() if role != "author" or not in_question}
        into = split if in_question or not questioned else ""
        batch = _receive(project, folder, language, in_question, into, columns=own, likely_language=likely)
        wait_for(batch.job, console, helping=helping)
        skipped += _skipped(folder, batch, console)
        found = list(batch.texts().with_labels())
        if not found:
            raise Refusal(f"{folder} holds no text that can be read.")
        # With a folder of questioned texts, unlabelled files among the known ones play no part.
        found = [text for text in found if in_question or not questioned or text.known_author]
        texts += _split(found, into, console) if into else found
    run = submit(project=project, user=user, kind=kind, options=options, texts=texts)
    request.run, request.skipped = run.pk, skipped


def show_result(request: Request, console: Console) -> None:
    runs = Run.objects.filter(pk=request.run or 0)
    if run := runs.first():
        wait_for(run.job, console)
    if not (run := runs.first()):
        raise Refusal(DELETED)
    if request.as_json:
        data = {**run.report.data, "run": run.pk, "spec": run.spec, "skipped": request.skipped}
        console.result(json.dumps(data, default=list))
    else:
        console.result(as_text(run.report))
        console.note(f"The whole result is on the site, at {run.get_absolute_url()}")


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


def _split(texts: list[Text], into: str, console: Console) -> list[Text]:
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
        console.note(f"Left whole. {cause}")
    return parts


def _skipped(folder: Path, batch: Batch, console: Console) -> list[dict[str, str]]:
    folder = folder if folder.is_dir() else folder.parent
    refused = batch.uploads.filter(outcome=Upload.Outcome.REFUSED).values_list("name", "problem")
    for name, problem in refused:
        # Going on without the labels that the user meant would give a wrong answer.
        if is_sheet(name) and is_main_sheet(name):
            raise Refusal(f"{folder / name}: {problem}")
        console.note(f"Skipped {folder / name}: {problem}")
    for name, notice in batch.notices():
        console.note(f"{folder / name}: {notice}")
    return [{"file": name, "cause": problem} for name, problem in refused]
