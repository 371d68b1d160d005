"""Runs read the typing from the kept files, which every release has stored."""

import pytest

from analysis.storage.kept_files import as_typed
from corpora.curating.pooling import pool
from corpora.models import Upload
from tests.building import corpus_of, finished_run
from tests.typing_habits import HABITS, message

pytestmark = pytest.mark.django_db


def test_a_run_sees_the_typing_that_import_levelled(project, owner):
    files = {f"{writer}_{chr(97 + n)}.txt": message(writer, n) for writer in HABITS for n in range(20)}
    corpus = corpus_of(project, files | {f"Unknown_{writer}x.txt": message(writer, 99) for writer in HABITS})
    assert not corpus.texts.filter(version__content__contains="....").exists()
    data = finished_run(corpus, owner, method="auto").report.data
    assert [result["author"] for result in data["results"]] == list(HABITS)
    assert data["typing"]["by"] == "writer"


def test_a_pooled_sample_has_its_parts_typing_and_a_lost_file_none(project):
    typed = [message("B", n) for n in range(4)]
    corpus = corpus_of(project, {f"B_{chr(97 + n)}.txt": text for n, text in enumerate(typed)})
    (sample,) = pool(corpus=corpus, texts=list(corpus.texts.all()), words=200)
    assert as_typed([sample.version_id]) == {sample.version_id: "\n\n".join(typed)}
    Upload.objects.filter(name="B_a.txt").update(data=b"")
    assert as_typed([sample.version_id]) == {sample.version_id: ""}
