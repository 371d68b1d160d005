"""Work that is done inside a request must not cost queries for every one of thousands of short texts."""

import io

import pytest

from analysis.archive.writing import export_project
from corpora import batching
from corpora.browsing import exports
from corpora.curating import pooling
from stylolib.progress import silently
from tests.building import corpus_of, prose

pytestmark = pytest.mark.django_db

TEXTS = 120


@pytest.fixture
def notes(project):
    return corpus_of(project, {f"A_{n}.txt": prose(0, n, 60) for n in range(TEXTS)})


def test_exports_fetch_texts_in_batches(notes, owner, django_assert_max_num_queries):
    with django_assert_max_num_queries(TEXTS // 3):
        export_project(project=notes.project, user=owner, to=io.BytesIO())
        for name in ("texts", "csv"):
            exports.FORMATS[name].write(notes.texts.all(), "form", io.BytesIO(), silently)


def test_pooling_across_batches_gives_each_sample_its_own_parts(
    notes, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(batching, "MOST_ITEMS", 25)
    texts = list(notes.texts.all())
    with django_assert_max_num_queries(2 * TEXTS):
        samples = pooling.pool(corpus=notes, texts=texts, words=120)
    assert [sample.name for sample in samples] == [f"A_Pooled sample {n + 1}" for n in range(TEXTS // 2)]
    assert "\n\n".join(s.version.content for s in samples) == "\n\n".join(t.version.content for t in texts)
