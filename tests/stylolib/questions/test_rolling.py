from itertools import product

import numpy as np
import pytest

from stylolib.methods.segmentation import Segmenter, Track, Windows, held_out_test, likeliest_authors
from stylolib.questions import specs
from stylolib.questions.base import Study
from tests.building import documents, prose


def roll(text, works=2, **options):
    known = documents(works=works, words=1200)
    return specs.parse("rolling", options).run(Study([*known, known[0].store.add(text, name="q.txt")]))


@pytest.mark.parametrize("seed", range(5))
def test_the_path_is_the_best_of_all(seed):
    evidence = np.random.default_rng(seed).normal(size=(6, 3))
    paths = product(range(3), repeat=6)
    best = max(paths, key=lambda path: evidence[range(6), path].sum() - np.count_nonzero(np.diff(path)))
    assert tuple(likeliest_authors(evidence, 1)) == best


def test_a_change_costs_more_where_known_works_waver():
    steady = np.tile([1.0, 0], (300, 1))
    wavering = np.vstack([steady, steady[:40, ::-1], steady])
    segmenter = Segmenter.fit([Track(0, wavering), Track(1, wavering[:, ::-1])], Windows(250, 50))
    assert not segmenter.authors(wavering).any()
    assert segmenter.authors(np.vstack([steady, steady[:, ::-1]])).tolist() == [0] * 300 + [1] * 300


@pytest.mark.parametrize("method", ["auto", "delta", "svm"])
def test_boundaries_are_found_at_sentence_starts(method):
    text = " ".join([prose(0, 50, 1200), prose(2, 51, 1800), prose(0, 52, 900)])
    (result,) = roll(text, method=method).data["results"]
    assert [stretch["author"] for stretch in result["stretches"]] == ["A", "C", "A"]
    assert [boundary["word"] for boundary in result["boundaries"]] == pytest.approx([1200, 3000], abs=100)
    assert {text[boundary["character"] - 2] for boundary in result["boundaries"]} == {"."}
    assert "".join(text[stretch["start"] : stretch["end"]] for stretch in result["stretches"]) == text


@pytest.mark.parametrize("words", [36, 3000])
def test_one_hand_has_no_boundary(words):
    report = roll(prose(1, 50, words), method="delta")
    assert report.answer[0].startswith("No change of hand was found in “q”. It is closest to B")


def test_one_work_an_author_is_tested_by_halves_and_said_to_be():
    report = roll(f"{prose(0, 50, 1200)} {prose(1, 50, 1200)}", works=1, method="delta")
    assert len(report.data["results"][0]["boundaries"]) == 1
    assert "this test flatters" in report.answer[-1]


def test_false_boundaries_are_counted_on_works_that_did_not_set_the_cost():
    steady = np.tile([1.0, 0], (300, 1))
    wavering = np.vstack([steady, steady[:40, ::-1], steady])
    tracks = [
        Track(0, steady, 0),
        Track(1, steady[:, ::-1], 0),
        Track(0, wavering, 1),
        Track(1, wavering[:, ::-1], 1),
    ]
    assert Segmenter.fit(tracks, Windows(250, 50)).false_boundaries(tracks) == 0
    assert held_out_test(tracks, Windows(250, 50), seed=0)["false_boundaries"] == 4
