import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from stylolib.editions.levelling import Levelling
from stylolib.editions.options import EditionOptions
from stylolib.features.hashed import HashedCounts
from stylolib.methods.verification import populations, verifiers
from stylolib.methods.verification.lines import INTERCEPT, RIDGE, Regression
from stylolib.methods.verification.populations import Populations
from stylolib.text.samples import Sample
from tests.building import documents, prose


def test_leaving_blocks_out_equals_a_ridge_regression_fitted_without_them():
    random = np.random.default_rng(0)
    counts = random.poisson(random.exponential(0.5, 300), (40, 300)).astype(np.float32)
    table = HashedCounts(np.arange(300, dtype=np.int32), sparse.csr_array(counts))
    regression = Regression.fit(table, np.arange(36), np.arange(36, 40))
    own, pool = np.array([3, 4, 5]), np.arange(10, 30)
    duals = regression.duals(own, pool)

    rows = np.where(counts > 0, np.rint(4 + 4 * np.log(np.maximum(counts, 1))), 0).astype(float)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    rows = np.column_stack([rows / np.sqrt(rows[:36].var(axis=0).sum()), np.full(40, INTERCEPT**0.5)])
    oracle = Ridge(alpha=RIDGE, fit_intercept=False).fit(rows[np.r_[own, pool]], [1] * 3 + [0] * 20)
    assert (regression.likeness + INTERCEPT) @ duals == pytest.approx(oracle.predict(rows[36:]), abs=1e-6)


def test_the_tokens_terms_add_up_to_the_score():
    *known, text = documents(4, 2, questioned=[0])
    tested, levelling = [Sample.whole(text)], Levelling(known, EditionOptions())
    model = verifiers.fit("lines", list(map(Sample.whole, known)), tested, levelling=levelling, tagged=False)
    own, pool = np.arange(2), np.arange(2, 6)
    masked, terms = model.terms(tested, [(own, pool)])
    assert len(terms) == len(masked.tokens) == len(text.words)
    assert terms.sum() == pytest.approx(model.scores(own, pool, [0], None).sum(), rel=1e-4)


def test_too_many_writers_are_divided_into_those_most_alike(monkeypatch):
    monkeypatch.setattr(populations, "MOST_WRITERS", 6)
    add = documents(1, 1)[0].store.add
    known = [add(prose(n % 2, n), name=str(n), author=f"{n:02}") for n in range(12)]
    assert Populations(dict.fromkeys(known, ())).around("03", frozenset()) == (
        "01",
        "03",
        "05",
        "07",
        "09",
        "11",
    )


def test_a_text_of_another_genre_brings_that_genres_writers_in():
    add = documents(1, 1)[0].store.add
    known = {add(prose(n % 2, n), name=str(n), author=f"{n:02}"): (str(n % 2),) for n in range(20)}
    found = Populations(known)
    sizes = [len(found.around("00", found.kind_of(add(prose(style, 99), name="q")))) for style in (0, 1)]
    assert sizes == [10, 20]
