from itertools import product

import numpy as np
import pytest

from stylolib.methods.auto.attributor import AutoAttributor
from stylolib.methods.segmentation import Segmenter, Track, Windows, held_out_test, likeliest_authors
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.reading.files import read
from stylolib.reports.schema import Chart, Table
from stylolib.text.documents import Content
from tests.building import documents, prose
from tests.plays import as_tei, scene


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


def test_a_change_is_drawn_at_a_division_where_the_evidence_leaves_it_open():
    scores = np.vstack([np.tile([1.0, 0], (100, 1)), np.zeros((20, 2)), np.tile([0, 1.0], (100, 1))])
    segmenter = Segmenter(Windows(250, 50), inverse_temperature=3, cost=5)
    assert [int(segmenter.authors(scores, [30, row]).argmax()) for row in (104, 117)] == [104, 117]


def test_a_play_is_judged_scene_by_scene():
    styles, known = [0, 0, 2, 2, 0], documents(works=4, words=1500)
    reading = read("play.xml", as_tei([scene(style, n, 22) for n, style in enumerate(styles)]).encode())
    play = known[0].store.add(Content(reading.text, spans=reading.spans), name="play.xml")
    report = specs.parse("rolling", {"closed_set": True}).run(Study([*known, play]))
    (result,) = report.data["results"]
    assert [boundary["word"] for boundary in result["boundaries"]] == [2 * 528, 4 * 528]
    assert [(part["author"], part["hands"]) for part in result["parts"]] == [(a, [a]) for a in "AACCA"]
    assert "A begins; C takes over with Act 2, scene 1; A with Act 3, scene 1." in report.answer[0]
    assert report.blocks(Table)[0].plain_rows()[1][:4] == ["Act 1, scene 2", 528, "A", "A"]
    assert "'label': '3.1'" in str(report.blocks(Chart)[0].spec)


def test_a_scene_in_two_hands_is_attributed_to_neither():
    known = documents(works=4, words=1500)
    text = f"CHAPTER I\n\n{prose(0, 50, 900)}\n\nCHAPTER II\n\n{prose(0, 51, 1800)} {prose(2, 52, 600)}"
    reading = read("q.txt", text.encode())
    novel = known[0].store.add(Content(reading.text, spans=reading.spans), name="q.txt")
    report = specs.parse("rolling", {"closed_set": True}).run(Study([*known, novel]))
    parts = report.data["results"][0]["parts"]
    assert [(part["hands"], part["verdict"]) for part in parts] == [
        (["A"], "attributed"),
        (["A", "C"], "inconclusive"),
    ]
    assert "C takes over inside Chapter 2" in report.answer[0]


@pytest.mark.parametrize(("window", "fits"), [(250, 1), (500, 1), (100, 4), (375, 4)])
def test_autos_own_test_serves_for_windows_of_whole_blocks(monkeypatch, window, fits):
    calls, fit = [], AutoAttributor.fit
    monkeypatch.setattr(AutoAttributor, "fit", lambda *given: calls.append(1) or fit(*given))
    texts = documents(works=3, words=1500, questioned=[0])
    test = specs.parse("rolling", {"window": window}).run(Study(texts)).data["validation"]
    assert (len(calls), test["share_right"], test["false_boundaries"]) == (fits, 1, 0)
    # Nine texts, each with a window every fifth of one for as long as it fits.
    assert test["words"] == 9 * ((1500 - window) // (window // 5) + 1) * (window // 5)


def test_the_first_sentence_speaks_of_every_text():
    known = documents(works=2, words=1200)
    texts = {"one.txt": prose(1, 50, 1200), "two.txt": f"{prose(2, 50, 1200)} {prose(0, 50, 1200)}"}
    asked = [known[0].store.add(text, name=name) for name, text in texts.items()]
    answer = specs.parse("rolling", {"method": "delta"}).run(Study([*known, *asked])).answer
    assert answer[0].endswith("in 1: “two” (C and A). No change was found in “one”.")
    assert "C begins; A takes over at word 1," in answer[2]
