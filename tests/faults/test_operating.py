import random

import pytest
from django.utils.html import escape

from analysis.models import FeatureVector
from analysis.storage.vector_cap import trim_vectors
from corpora.models import Annotation
from projects.jobs.runner import OUT_OF_MEMORY
from projects.models import Job
from tests.building import finished_run

pytestmark = pytest.mark.django_db


def test_health_is_public_and_counts_the_workers(client):
    assert client.get("/health").json() == {"database": True, "broker": True, "workers": 0}


def test_the_page_of_workers_shows_staff_only_the_names_that_they_may_see(client, corpus, owner, outsider):
    run = finished_run(corpus, owner)
    Job.objects.filter(run=run).update(state="failed", error="A_One.txt is too short.")
    Job.objects.filter(batch__corpus=corpus).update(state="failed", error=OUT_OF_MEMORY)
    client.force_login(outsider)
    assert client.get("/operations/").status_code == 403

    type(owner).objects.update(is_staff=True)
    private = [run.name, "A_One.txt", corpus.name]
    page = client.get("/operations/").text
    assert "No worker is running" in page
    assert OUT_OF_MEMORY in page
    assert not [name for name in [*private, corpus.project.name] if escape(name) in page]

    client.force_login(owner)
    page = client.get("/operations/").text
    assert not [name for name in private if escape(name) not in page]


def test_the_oldest_vectors_go_when_the_cap_is_passed(corpus, monkeypatch):
    layer, noise = Annotation.objects.first(), random.Random(0)
    for key in "abcde":
        FeatureVector.objects.create(annotation=layer, key=key, digest=key, data=noise.randbytes(300_000))
    trim_vectors()
    assert FeatureVector.objects.count() == 5
    monkeypatch.setenv("STYLOSITE_VECTORS_MB", "1")
    trim_vectors()
    assert sorted(FeatureVector.objects.values_list("key", flat=True)) == ["c", "d", "e"]
