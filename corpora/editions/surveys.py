"""Keeping a corpus's survey up to date, in the background."""

import hashlib
from importlib.metadata import version
from itertools import groupby
from typing import Any, NamedTuple

from django.db import transaction

from corpora.curating import labelling
from corpora.models import Corpus, EditionSurvey, Text
from corpora.search.indexing import request_job
from projects.jobs.runner import UnitContext, action
from projects.models import Job
from stylolib.reading.metadata.joint import sole_author


class Labels(NamedTuple):
    language: str
    author: str | None
    name: str
    version: int
    words: int
    characters: int


class TextRemoved(Exception):
    pass


def request_survey(corpus: int) -> Job:
    return request_job("survey_editions", corpus, Job.Priority.BACKGROUND)


def findings(corpus: int) -> list[dict[str, Any]] | None:
    """For each language. None until the texts, as they are now labelled, have been surveyed."""
    if not (texts := _labels(corpus)):
        return []
    surveys = EditionSurvey.objects.filter(corpus=corpus, digest=_digest(texts))
    return surveys.values_list("findings", flat=True).first()


@action
def survey_editions(context: UnitContext, corpus: int) -> None:
    # Commands import this module, and would wait for SciPy.
    from corpora.editions.surveying import surveyed

    if findings(corpus) is not None:
        return
    context.progress(0, "Comparing the editions")
    texts = _labels(corpus)
    try:
        found = [surveyed(list(own), context) for _, own in groupby(texts, lambda text: text.language)]
        with transaction.atomic():
            # The findings quote words, so they must not be stored after a purge that came meanwhile.
            labelling.lock(Corpus.objects.get(pk=corpus))
            if _labels(corpus) == texts:
                survey = {"digest": _digest(texts), "findings": found}
                EditionSurvey.objects.update_or_create(corpus_id=corpus, defaults=survey)
    except TextRemoved, Corpus.DoesNotExist:
        return


def _labels(corpus: int) -> list[Labels]:
    columns = "language", "work__author__name", "name", "version", "version__word_count"
    texts = Text.objects.filter(corpus=corpus).running().order_by(*columns[:3])
    rows = map(Labels._make, texts.values_list(*columns, "version__characters"))
    labels = (row._replace(author=sole_author(row.author)) for row in rows)
    return sorted(labels, key=lambda row: (row.language, row.author is None))


def _digest(texts: list[Labels]) -> str:
    """Another release may find other conventions."""
    return hashlib.sha256(repr([version("stylosite"), texts]).encode()).hexdigest()
