import math
from dataclasses import replace

import numpy as np
import pytest

from stylolib.methods.verification.bounds import empirical_bounds, within
from stylolib.methods.verification.calibration import auc, calibrate, cllr, discounted, strength
from stylolib.methods.verification.imposters import share_won
from stylolib.methods.verification.known import Known
from stylolib.methods.verification.trials import Claim, Trial, Trials, trial_length
from stylolib.text.documents import authors_of
from tests.building import documents


def normal_trials(authors, works, distance, own=4, others=12):
    """Unit normal scores about ±distance/2, whose true natural log ratio is distance × score."""
    random = np.random.default_rng(0)
    return [
        Trial(str((author + step) % authors), str(author), author * works + work, random.normal([centre]))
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


def test_auc_by_hand():
    assert auc(np.array([3, 1, 1, 0, 2]), np.array([True, True, False, False, False])) == (3 + 1.5) / 6


def log_ratios(calibration, *scores):
    return np.array([calibration.log_ratio(np.array([score]))[0] for score in scores])


def test_calibration_finds_the_true_ratio_whatever_the_mix_of_trials():
    calibration = calibrate(normal_trials(60, 5, 1.5))
    assert log_ratios(calibration, -1, 0, 1) == pytest.approx(
        np.array([-1.5, 0, 1.5]) / math.log(10), abs=0.06
    )


def test_one_outsider_in_a_hundred_at_most_gets_ten_however_heavy_their_tail():
    trials = normal_trials(60, 5, 4)
    trials[4::32] = [replace(trial, scores=trial.scores + 4) for trial in trials[4::32]]
    calibration = calibrate(trials)
    assert np.mean(calibration.log_ratios[~calibration.same] >= 1) <= 0.01


@pytest.mark.parametrize(("authors", "works", "bound"), [(4, 2, 9), (12, 3, 37), (3, 50, 16)])
def test_ratios_are_bounded_by_works_however_many_passages(authors, works, bound):
    calibration = calibrate(normal_trials(authors, works, 20, own=30))
    assert (10 ** np.abs(log_ratios(calibration, 1e3, -1e3)) < bound).all()
    assert 10**calibration.highest > 0.7 * bound


# From lir.algorithms.bayeserror.elub of the package lir 1.3.1, on the same draws.
@pytest.mark.parametrize(
    ("seed", "same", "different", "mean", "deviation", "bounds"),
    [
        (0, 50, 500, 1, 0.9, (-1.09, 2.03)),
        (1, 300, 1500, 2, 1.3, (-2.13, 2.23)),
        (2, 10, 12, 3, 1, (-0.96, 1.02)),
        (3, 200, 200, 0.2, 0.4, (-0.81, 0.39)),
        (4, 100, 800, 1, 2, (-0.4, 0.39)),
        (5, 60, 60, 0, 1, (-0.01, 0)),
    ],
)
def test_empirical_bounds_are_those_of_lir(seed, same, different, mean, deviation, bounds):
    random = np.random.RandomState(seed)
    drawn = random.normal(mean, deviation, same), random.normal(-mean, deviation, different)
    assert empirical_bounds(*drawn) == pytest.approx(bounds)


def test_bounding_keeps_the_order_and_leaves_modest_ratios_alone():
    free = np.linspace(-40, 40, 801)
    bounded = within(free, -1, 2)
    assert (np.diff(bounded) > 0).all()
    assert -1 < bounded[0] < -0.99
    assert 1.99 < bounded[-1] < 2
    assert bounded[393:416] == pytest.approx(free[393:416])


def test_halves_keep_three_tenths_of_their_lead():
    trials = [replace(trial, is_half=trial.same) for trial in normal_trials(40, 1, 10, own=20)]
    lowered = discounted(trials)
    assert np.mean([trial.scores for trial in lowered if trial.same]) == pytest.approx(-5 + 3, abs=0.1)
    assert [trial for trial in lowered if not trial.same] == [trial for trial in trials if not trial.same]


def test_useless_scores_cost_about_one_and_few_works_are_not_calibrated():
    useless = calibrate(normal_trials(8, 3, 0))
    assert (useless.cllr, useless.is_useful) == (pytest.approx(1, abs=0.03), False)
    assert calibrate(normal_trials(3, 2, 5)) is None
    assert calibrate(normal_trials(2, 20, 5)) is None


def test_imposters_by_hand():
    # One of the two words is drawn in each round. The last text matches the candidate in the first only.
    texts = np.array([[1, 1], [4, 4], [1, 4]], np.float32)
    shares = share_won(texts, texts[:1], texts[1:2], np.random.default_rng(0))
    assert shares == pytest.approx([1, 0, 0.5], abs=0.12)
    assert share_won(texts, texts[:1], texts[:1], np.random.default_rng(0)).tolist() == [0, 0, 0]


@pytest.mark.parametrize(("authors", "works"), [(3, 3), (4, 2), (7, 5), (30, 2), (9, 1)])
def test_no_trial_sees_its_own_words_or_has_its_author_in_the_pool(authors, works):
    class Watchful:
        def __init__(self, blocks, tested):
            self.blocks, self.tested = blocks, tested

        def scores(self, own, pool, rows, random):
            mine, others = ([self.blocks[row] for row in each] for each in (own, pool))
            [candidate] = {block.document.author for block in mine}
            for passage in (self.tested[row] for row in rows):
                assert not {candidate, passage.document.author} & {block.document.author for block in others}
                for block in (block for block in mine if block.document is passage.document):
                    assert works == 1
                    assert block.end <= passage.start or passage.end <= block.start
            return np.zeros((len(rows), 1))

    *known, text = documents(authors, works, questioned=[0], words=240)
    trials = Trials(Known(known, most_parts=5), lambda _: authors_of(known), most_tried=24, seed=0)
    _, by_length, scores = trials.run([Claim(text, "A")], Watchful)
    [made] = by_length.values()
    for same in (True, False):
        assert len({trial.work for trial in made if trial.same == same}) >= min(authors, 24) * works * 0.8
    assert list(scores) == [Claim(text, "A")]


def test_trials_are_near_the_texts_length_and_within_the_known_texts():
    lengths = [trial_length(words, 2100) for words in (60, 260, 800, 1100, 90_000)]
    assert lengths == [62, 250, 707, 1000, 2000]
