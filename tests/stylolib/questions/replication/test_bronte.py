"""Hirst and Feiguina's experiments through the real command, from the raw Gutenberg files."""

import json

import pytest

import stylosite
from stylolib.questions.replication import bronte
from tests.shared import CORPORA, needs_shared

pytestmark = needs_shared

AT_LEAST = {
    "label-bigrams": {"1000": 0.985, "500": 0.955, "200": 0.895},
    "all": {"1000": 0.993, "500": 0.985, "200": 0.955},
}
CASS_BLOCKS = {"1000": 508, "500": 994, "200": 2332}
CASS_HELD_OUT = {"1000": 0.973, "500": 0.910, "200": 0.828}


def test_label_bigrams_reach_the_papers_figures():
    novels = [text for text in stylosite.read(CORPORA / "bronte") if bronte._title(text) in bronte.MAIN]
    options = {
        "rows": ["label-bigrams"],
        "top_bigrams": bronte.PAPERS_BIGRAMS,
        "protocol": "k-fold",
        "shuffles": 2,
    }
    data = stylosite.feature_grid(
        novels, [bronte.NOVELS[bronte._title(text)][0] for text in novels], **options
    ).data
    assert data["blocks"] == pytest.approx(CASS_BLOCKS, rel=0.01)
    for block, least in AT_LEAST["label-bigrams"].items():
        assert data["accuracy"]["label-bigrams"][block] >= least, block


@pytest.mark.long
def test_replicate_bronte(site):
    finished = site.stylosite("replicate", "bronte", CORPORA / "bronte", "--json")
    assert finished.returncode == 0, finished.stderr
    result = json.loads(finished.stdout)
    for features, figures in AT_LEAST.items():
        for block, least in figures.items():
            assert result["accuracy"][features][block] >= least, (features, block)
    assert result["blocks"] == pytest.approx(CASS_BLOCKS, rel=0.01)
    assert result["held_out"]["mean_per_author"]["label-bigrams"] == pytest.approx(CASS_HELD_OUT, abs=0.025)
    for control in ("random", "mixed"):
        assert result["controls"][control] == pytest.approx(dict.fromkeys(CASS_BLOCKS, 0.5), abs=0.05)
    assert {"cc c", "prp cma", "name nnp", "dtp nn"} <= {row["bigram"] for row in result["bigrams"]}
