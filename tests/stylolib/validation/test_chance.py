"""Where the labels have nothing to do with style, no method or job may seem to learn them."""

import re

import pytest

from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.questions.registry import EXPERIMENTS, METHODS
from stylolib.text.documents import MemoryStore
from stylolib.text.tagging.tagger import tag
from tests.building import prose

TEXTS = 36


@pytest.fixture(scope="module")
def twice():
    """Each text has a style of its own, and stands twice under two titles."""
    store, texts = MemoryStore(), []
    for number in range(TEXTS):
        text = prose(number, 0)
        labels = {"author": "ABC"[number % 3], "tagged": tag(text, "en")}
        texts += [store.add(text, name=f"{title}{number}", **labels) for title in ("One", "Other")]
    return [*texts, store.add(text := prose(99, 0), name="q", tagged=tag(text, "en"))]


def split_books():
    """The two halves of each book have different genres."""
    store = MemoryStore()
    return [
        store.add(
            prose(book, half), name=f"{book}{genre}", work=str(book), author="A", fields={"genre": genre}
        )
        for book in range(TEXTS)
        for half, genre in enumerate("xy")
    ] + [store.add(prose(99, 0), name="q")]


def run(kind, texts, **options):
    return specs.parse(kind, options).run(Study(texts))


def accuracy(report):
    return (report.data.get("validation") or report.data)["accuracy"]


@pytest.mark.parametrize("kind", ["attribute", "evaluate"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_at_chance_on_copies_and_on_split_books(twice, kind, method):
    options = {"method": method, **({"compare": "text"} if "delta" in method else {})}
    assert accuracy(run(kind, twice, **options)) < 0.55
    assert 0.3 < accuracy(run(kind, split_books(), classify_by="genre", **options)) < 0.7


def test_a_copy_under_another_author_is_held_out_with_it():
    store = MemoryStore()
    texts = [store.add(prose(n, 0), name=f"{n}{a}", author=a) for n in range(TEXTS) for a in "AB"]
    assert accuracy(run("evaluate", texts, method="delta", compare="text")) == 0.5


def figures(data):
    if isinstance(data, dict | list):
        return [n for part in (data.values() if isinstance(data, dict) else data) for n in figures(part)]
    return [data]


def share_alike(report):
    right, total = re.match(r"For (\d+) of (\d+)", report.answer[0]).groups()
    return int(right) / int(total)


def share_recognised(report):
    return report.data["validation"]["correct"] / report.data["validation"]["total"]


BLOCKS = {"blocks": "300"}
JOBS = {
    "sweep": ({"compare": "text"}, accuracy),
    "rolling": ({"method": "knn"}, lambda report: report.data["validation"]["share_right"]),
    "verify": ({}, lambda report: report.data["calibration"][0]["auc"]),
    "cluster": ({"pictures": "dendrogram"}, share_alike),
    "contrast": ({"segment": 100}, share_recognised),
    "feature-grid": (BLOCKS, lambda report: max(figures(report.data["accuracy"]))),
    "learning-curve": (BLOCKS, lambda report: max(figures(report.data["curves"]["300"]["accuracy"]))),
    "telling-bigrams": (BLOCKS, lambda report: float(re.search(r"([\d.]+)%", report.answer[-1])[1]) / 100),
}


@pytest.mark.parametrize("kind", JOBS)
def test_every_job_that_tests_itself_is_at_chance_on_copies(twice, kind):
    options, score = JOBS[kind]
    # Chance is a half where two sides are told apart, and otherwise a third.
    assert score(run(kind, twice, **options)) < (0.65 if kind in ("verify", "contrast") else 0.55)


def test_the_other_jobs_claim_no_accuracy_on_authors():
    assert EXPERIMENTS.keys() - JOBS.keys() == {"attribute", "evaluate", "describe", "vocabulary", "controls"}


def test_a_sweep_is_at_chance_on_split_books():
    assert 0.3 < accuracy(run("sweep", split_books(), classify_by="genre", compare="text")) < 0.7
