import math

import numpy as np
import pytest

from stylolib.methods.verification.calibration import Calibration, assess, cllr, strength
from stylolib.methods.verification.imposters import share_won
from stylolib.methods.verification.trials import Trial, run_trials, trial_length
from tests.building import documents


def normal_trials(authors, works, distance, own=4, others=12):
    """Unit normal scores about ±distance/2, whose true natural log ratio is distance × score."""
    random = np.random.default_rng(0)
    return [
        Trial(str((author + step) % authors), str(author), str(work), random.normal([centre]))
        for author in range(authors)
        for work in range(works)
        for step, centre in [(0, distance / 2)] * own + [(1, -distance / 2)] * others
    ]


def test_cllr_by_hand():
    same = np.array([True, False, False])
    assert cllr(np.zeros(3), same) == pytest.approx(1)
    assert cllr(np.log10([3, 1, 7]), same) == pytest.approx((math.log2(4 / 3) + (1 + 3) / 2) / 2)


def test_the_verbal_scale():
    assert [strength(x) for x in (0.9, -1.5, 2, 3.2, 5.9, 9)] == [
        "weak",
        "moderate",
        "moderately strong",
        "strong",
        "very strong",
        "extremely strong",
    ]


def test_calibration_finds_the_true_ratio_whatever_the_mix_of_trials():
    found = Calibration(normal_trials(60, 5, 2)).log_ratios(np.array([[-1], [0], [1.5]]))
    assert found == pytest.approx(np.array([-2, 0, 3]) / math.log(10), abs=0.08)


@pytest.mark.parametrize(("authors", "works", "bound"), [(4, 2, 9), (12, 3, 37), (3, 50, 16)])
def test_ratios_are_bounded_by_works_however_many_passages(authors, works, bound):
    found = Calibration(normal_trials(authors, works, 20, own=30)).log_ratios(np.array([[1e3], [-1e3]]))
    assert 10**found == pytest.approx([bound, 1 / bound])


def test_useless_scores_cost_about_one_and_few_works_are_not_assessed():
    assert assess(normal_trials(8, 3, 0)).cllr == pytest.approx(1, abs=0.03)
    assert assess(normal_trials(3, 2, 5)) is None
    assert assess(normal_trials(2, 20, 5)) is None


def test_imposters_by_hand():
    # One of the two words is drawn in each round. The last text matches the candidate in the first only.
    texts = np.array([[1, 1], [4, 4], [1, 4]], np.float32)
    shares = share_won(texts, texts[:1], texts[1:2], np.random.default_rng(0))
    assert shares == pytest.approx([1, 0, 0.5], abs=0.12)
    assert share_won(texts, texts[:1], texts[:1], np.random.default_rng(0)).tolist() == [0, 0, 0]


@pytest.mark.parametrize(("authors", "works"), [(3, 3), (4, 2), (7, 5), (30, 2)])
def test_no_trial_sees_its_own_work_or_has_its_author_in_the_pool(authors, works):
    class Watchful:
        def __init__(self, training, tested):
            self.tested = tested
            assert not {sample.document for sample in training} & {sample.document for sample in tested}

        def scores(self, candidate, pool, rows, random):
            assert pool
            assert not set(pool) & {candidate, *(self.tested[row].document.author for row in rows)}
            return np.zeros(len(rows))

    *known, text = documents(authors, works, questioned=[0], words=240)
    outcome = run_trials(known, [text], ["A"], [Watchful], lengths=[120])
    for same in (True, False):
        tried = {(trial.author, trial.work) for trial in outcome.trials[120] if trial.same == same}
        assert len(tried) == min(authors, 24) * works
    assert list(outcome.scores) == [(text, "A")]


def test_trials_are_near_the_texts_length_and_within_the_known_texts():
    known = documents(words=2400)
    assert [trial_length(words, known) for words in (60, 260, 800, 1100, 90_000)] == [
        62,
        250,
        707,
        1000,
        2000,
    ]
