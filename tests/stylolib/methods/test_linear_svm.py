import numpy as np
import pytest
from sklearn.svm import LinearSVC

from stylolib.methods.linear_svm import TOLERANCE, LinearSvm
from stylolib.questions import specs
from stylolib.questions.base import Study
from tests.building import documents


def test_two_points_by_hand():
    # w²/2 + 2(1 - w)² is least at w = 4/5.
    fitted = LinearSvm(1).fit(np.array([[-1.0], [1.0]]), np.array([0, 1]), np.ones(2))
    assert fitted.decision_function(np.array([[1.0]])) == pytest.approx([0.8])


@pytest.mark.parametrize("authors", [2, 3, 8])
@pytest.mark.parametrize("features", [1, 10, 150])
@pytest.mark.parametrize("cost", [0.001, 0.5, 1000])
@pytest.mark.parametrize("preconditioned", [False, True])
def test_the_weights_are_liblinears(authors, features, cost, preconditioned):
    random = np.random.default_rng([authors, features])
    owners = np.append(np.arange(authors), random.integers(authors, size=100))
    vectors = random.normal(size=(authors, features))[owners] / 3 + random.normal(
        size=(len(owners), features)
    )
    weights = random.uniform(0.2, 3, len(owners))
    exact = LinearSVC(C=cost / features, fit_intercept=False, dual=False, tol=1e-8, max_iter=10_000)
    expected = exact.fit(vectors, owners, sample_weight=weights).coef_
    products = (vectors.T * weights @ vectors).astype(np.float32) if preconditioned else None
    found = LinearSvm(cost / features).fit(vectors, owners, weights, products).coef_
    errors = np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)
    assert errors.max() <= 1.1 * TOLERANCE


def test_authors_who_are_alike_get_no_weight():
    vectors = np.array([[1.0, 2.0], [-1.0, -2.0]] * 2)
    assert not LinearSvm(1).fit(vectors, np.array([0, 0, 1, 1]), np.ones(4)).coef_.any()


def test_a_machine_that_runs_out_of_steps_says_so_in_the_report(monkeypatch):
    experiment = specs.parse("evaluate", {"method": "svm"})
    assert "cautions" not in experiment.run(Study(documents())).data
    monkeypatch.setattr("stylolib.methods.linear_svm.MOST_STEPS", 1)
    report = experiment.run(Study(documents()))
    (caution,) = report.data["cautions"]
    assert "stopped after 1 steps" in caution == report.sections[0].blocks[0].text


def test_inner_products_alone_give_the_same_machines():
    random = np.random.default_rng(0)
    owners, weights = np.arange(60) % 3, np.ones(60)
    vectors = (random.normal(size=(60, 80)) + np.eye(80)[owners]).astype(np.float32)
    machines = LinearSvm(0.1, 1e-3)
    duals = machines.duals(vectors @ vectors.T, owners, weights)
    assert duals @ vectors == pytest.approx(machines.fit(vectors, owners, weights).coef_, abs=1e-3)
