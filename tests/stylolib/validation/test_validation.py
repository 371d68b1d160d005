from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.validation.intervals import effective_size, independent_trials, wilson
from stylolib.validation.splitting import deal
from tests.building import documents


def evaluate(texts, **options):
    experiment = specs.parse("evaluate", {"method": "delta", **options})
    experiment.check(Study(texts))
    return experiment.run(Study(texts))


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1), st.integers(2, 8))
def test_folds_keep_works_whole_and_leave_every_author_something(labels, most):
    authors = np.array([str(author) for author, _ in labels])
    works = np.array([author * 6 + work for author, work in labels])
    folds = [fold.test for fold in deal(authors, works, most=most, seed=0)]
    for fold in folds:
        assert not set(works[fold]) & set(np.delete(works, fold))
        assert set(np.delete(authors, fold)) == set(authors)
    testable = [row for row, author in enumerate(authors) if len(set(works[authors == author])) > 1]
    assert sorted(row for fold in folds for row in fold) == testable


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6)), min_size=1), st.integers(2, 5))
def test_a_work_under_several_labels_lies_in_one_fold(rows, most):
    labels, works = np.array(rows).T
    for fold in deal(labels, works, most=most, seed=0):
        assert not set(works[fold.test]) & set(works[fold.training])
        assert set(labels[fold.training]) == set(labels)


@pytest.mark.parametrize("protocol", ["work-held-out", "leave-one-out", "k-fold"])
def test_passages_of_nine_works_are_worth_nine_trials_when_none_errs(protocol):
    data = evaluate(documents(words=3000), protocol=protocol, passage=500).data
    assert (data["correct"], data["total"]) == (54, 54)
    assert data["interval"][0] == pytest.approx(9 / (9 + 1.96**2), abs=1e-4)


def test_effective_size_runs_from_the_groups_to_their_members():
    sizes = np.array([10, 10, 10])
    assert [effective_size(sizes, rho) for rho in (0, 1 / 9, 1)] == pytest.approx([30, 15, 3])


def test_excerpts_of_one_work_flatter_only_the_papers_protocol():
    # Each style is one work, and the authors' labels have nothing to do with style.
    texts = [
        replace(text, author="XY"[ord(text.author) % 2], work=text.author)
        for text in documents(authors=12, works=2)
    ]
    assert evaluate(texts, protocol="leave-one-out", compare="text").data["accuracy"] == 1
    assert evaluate(texts, compare="text").data["accuracy"] < 0.8


def test_an_author_with_one_work_is_named_and_left_out_of_the_score():
    report = evaluate([replace(text, work="Only") if text.author == "C" else text for text in documents()])
    assert (report.data["total"], report.data["untested_authors"]) == (6, ["C"])
    assert "only one work: C" in report.sections[0].blocks[1].text


def test_nothing_to_hold_out_is_refused():
    with pytest.raises(Refusal, match="Every author has only one work"):
        evaluate(documents(works=1))


def test_passages_are_tested_one_by_one():
    assert evaluate(documents(words=600), passage=200).data["total"] == 27


def test_wilson_interval():
    # SciPy has its own implementation.
    assert wilson(81 / 263, 263) == pytest.approx(tuple(binomtest(81, 263).proportion_ci(method="wilson")))


def test_passages_that_err_together_count_as_one_trial():
    works = np.repeat(np.arange(10), 20)
    assert independent_trials(works < 8, works) == 10
    assert independent_trials(np.arange(200) % 5 > 0, works) == 200
