"""Savoy's corpora through the real command. The figures to meet are an independent implementation's."""

import json

import pytest

from tests.shared import CORPORA, needs_shared

pytestmark = needs_shared

INDEPENDENT = {
    "English forms": {"zscore": 52, "delta-150": 50, "pca-100-5": 48},
    "French lemmas": {"zscore": 44, "delta-150": 41, "pca-100-5": 30},
    "German forms": {"zscore": 54, "delta-150": 49, "pca-100-5": 40},
}
FOLDERS = {"English forms": "oxquarry", "French lemmas": "brunet-lemmas", "German forms": "german"}


def result(site, *arguments):
    finished = site.stylosite(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@pytest.mark.long
def test_replicate_savoy(site):
    accuracy = result(site, "replicate", "savoy", CORPORA)["accuracy"]
    for column, figures in INDEPENDENT.items():
        for method, expected in figures.items():
            assert accuracy["leave-one-out"][method][column]["correct"] >= expected - 2
    # Table 6 has every English lemma text right, and 50 of the German.
    assert accuracy["leave-one-out"]["zscore"]["English lemmas"]["correct"] >= 50
    assert accuracy["leave-one-out"]["zscore"]["German lemmas"]["correct"] >= 48
    assert accuracy["work-held-out"]["zscore"]["French lemmas"]["correct"] == pytest.approx(17, abs=2)


@pytest.mark.parametrize(
    ("column", "method"), list(zip(FOLDERS, ["pca-100-5", "delta-150", "zscore"], strict=True))
)
def test_evaluate_under_the_papers_protocol(site, column, method):
    options = ["--method", method.partition("-")[0], "--protocol", "leave-one-out"]
    data = result(site, "evaluate", CORPORA / FOLDERS[column], *options)
    assert data["correct"] >= INDEPENDENT[column][method] - 2
    assert data["accuracy"] == data["correct"] / data["total"]
