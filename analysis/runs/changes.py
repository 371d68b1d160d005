"""What has become of a run's texts since it was submitted. The run itself stays as it was."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, F, OuterRef

from analysis.models import Run
from corpora.models import Corpus, Text
from stylolib.reading.metadata.joint import sole_author, with_joint_authors
from stylolib.wording import counted, listed

MOST_NAMED = 5
LABELS = ("author", "work", "language", "fields")


def changes(run: Run) -> list[str]:
    """A sentence for each kind of change, from one query."""
    names = defaultdict(list)
    for text in run.texts.values(
        "name",
        "own",
        "purged",
        *LABELS,
        digest=F("version__digest"),
        corpus_now=F("version__corpus"),
        usable=Exists(Corpus.objects.for_project(run.project).filter(pk=OuterRef("version__corpus"))),
        namesake=Exists(Text.objects.filter(corpus=OuterRef("version__corpus"), name=OuterRef("name"))),
        author_now=F("version__text__work__author__name"),
        work_now=F("version__text__work__title"),
        language_now=F("version__text__language"),
        is_split=F("version__text__is_split"),
        fields_now=F("version__text__fields"),
    ):
        if fate := _fate(dict(text)):
            names[fate].append(text["name"])
    return [
        f"{counted(len(own), 'text')} {'has' if len(own) == 1 else 'have'} {fate}: {listed(own, MOST_NAMED)}."
        for fate, own in names.items()
    ]


def _fate(text: dict[str, Any]) -> str:
    if text["purged"]:
        return "been purged"
    if not text["digest"]:
        return "stayed behind when the project was exported"
    # Of a corpus that it may no longer use, the project learns nothing more.
    if text["corpus_now"] and not text["usable"]:
        return "ceased to be shared with this project"
    if text["work_now"] is None:
        return "been edited or replaced" if text["namesake"] else "been deleted"
    if text["is_split"]:
        return "been split into parts"
    text["fields_now"] = with_joint_authors(text["fields_now"], text["author_now"])
    if (sole_author(text["author_now"]) or "") != text["author"]:
        return "had a change of author"
    if any(text[f"{label}_now"] != text[label] for label in LABELS[1:]):
        return "had a change of work, language or metadata"
    return ""
