import io
import json

import pytest

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.models import MatrixBlock, Run
from analysis.runs import repeating
from corpora.curating.removal import delete_texts
from stylolib.reports import matrices
from stylosite.api.models import Token
from tests.building import finished_run, work_off


@pytest.fixture
def runs(corpus, owner, monkeypatch):
    """The same question twice: stored whole, and with its matrices apart."""
    whole = finished_run(corpus, owner, "cluster", pictures="dendrogram")
    monkeypatch.setattr(matrices, "CELLS_A_BLOCK", 10)
    return whole, finished_run(corpus, owner, "cluster", pictures="dendrogram")


def test_a_result_is_the_same_however_it_is_stored(client, owner, runs):
    bearer = {"Authorization": f"Bearer {Token.issue(user=owner, name='Test')[1]}"}
    client.force_login(owner)
    assert (runs[0].blocks.count(), runs[1].blocks.filter(key="distances").count()) == (0, 3)
    for address in (
        "/api/v1/runs/{}/result",
        "/api/v1/runs/{}/result?whole=true",
        "/runs/{}/files/distances.csv",
        "/runs/{}/files/table_with_frequencies.txt",
    ):
        whole, apart = (client.get(address.format(run.pk), headers=bearer) for run in runs)
        assert (apart.status_code, apart.getvalue()) == (200, whole.getvalue())


def test_the_page_reads_no_matrix(client, owner, runs, django_assert_max_num_queries):
    client.force_login(owner)
    with django_assert_max_num_queries(40) as queries:
        assert "distances.csv" in client.get(runs[1].get_absolute_url()).text
    assert not any("matrixblock" in query["sql"] for query in queries)


def test_an_archive_has_them_and_a_repeat_compares_them(project, owner, runs):
    export_project(project=project, user=owner, to=(archive := io.BytesIO()))
    copy = import_project(data=archive.getvalue(), user=owner).runs.first()
    assert list(copy.report.data["distances"]) == runs[0].report.data["distances"]
    again = repeating.repeat(run=copy, user=owner)
    work_off()
    assert repeating.agreement(Run.objects.get(pk=again.pk))[0]
    copy.blocks.filter(key="distances", pk=copy.blocks.filter(key="distances").last().pk).update(
        rows=json.dumps([[9.0] * 5])
    )
    assert "distances[4][0]" in repeating.agreement(Run.objects.get(pk=again.pk))[1]


def test_a_purge_takes_the_frequencies_and_leaves_the_distances(corpus, owner, runs):
    assert runs[1].blocks.filter(key="frequencies").exists()
    delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.first()], purge=True)
    assert set(MatrixBlock.objects.values_list("key", flat=True)) == {"distances"}
    assert list(Run.objects.get(pk=runs[1].pk).report.data["distances"]) == runs[0].report.data["distances"]
