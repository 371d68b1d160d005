from dataclasses import replace

import numpy as np
import pytest

from stylolib.errors import Refusal
from stylolib.questions.base import Study
from stylolib.questions.verify import Verify
from stylolib.reports.schema import Report, Shading
from stylolib.text.documents import MemoryStore
from tests.building import documents, prose
from tests.shared import CORPORA, needs_shared


def verify(texts, **options):
    job, study = Verify(**options), Study(texts)
    job.check(study)
    return Report.model_validate_json(job.run(study).model_dump_json())


def ratios(report):
    return [result["likelihood_ratio"] for result in report.data["results"]]


@pytest.mark.parametrize("verifier", ["both", "lambdag", "imposters"])
def test_the_author_is_supported_and_others_are_not(verifier):
    report = verify(documents(6, 3, questioned=[0, 1, 20]), candidate="A", verifier=verifier)
    own, rival, outsider = ratios(report)
    assert 1 / 19 - 1e-9 <= rival < 0.5
    assert outsider < 1
    assert 5 < own <= 19 + 1e-9
    assert "support for A: it is about" in report.answer[0]
    assert "support for another writer" in report.answer[1]
    assert report.data["calibration"][0]["works"] == 18


def test_with_no_candidate_each_author_is_tested_and_the_best_is_shaded():
    texts = documents(5, 2, questioned=[2])
    report = verify(texts)
    assert [result["candidate"] for result in report.data["results"]][:1] == ["C"]
    assert len(ratios(report)) == 5
    [shading] = [
        block for section in report.sections for block in section.blocks if isinstance(block, Shading)
    ]
    assert " ".join(texts[-1].text[each.start : each.end] for each in shading.stretches) == texts[-1].text
    assert sum(each.label == "like C" for each in shading.stretches) > len(shading.stretches) / 2


def test_a_result_depends_on_the_seed_and_not_on_the_other_questioned_texts():
    texts = documents(4, 2, questioned=[0])
    other = texts[0].store.add(prose(3, 50, 120), name="other.txt")
    alone = verify(texts, candidate="A").data["results"][0]
    assert verify([other, *texts], candidate="A").data["results"][1] == alone
    assert verify(texts, candidate="A", seed=1).data["results"][0]["scores"] != alone["scores"]


@pytest.mark.parametrize(("authors", "works"), [(2, 1), (2, 9), (3, 2), (9, 1)])
def test_a_small_corpus_gets_scores_and_no_ratio(authors, works):
    report = verify(documents(authors, works, questioned=[0]), candidate="A")
    assert ratios(report) == [None]
    assert report.data["results"][0]["scores"]["lambdag"] > 0
    assert "too small to calibrate" in report.answer[0]


def test_a_candidate_with_one_work_is_calibrated_on_the_others():
    assert ratios(verify(documents(5, 3, questioned=[0])[2:], candidate="A"))[0] > 2


def test_authors_who_cannot_be_told_apart_give_no_ratio():
    store = MemoryStore()
    texts = [store.add(prose(0, n), name=str(n), author="ABCDEF"[n % 6] if n else None) for n in range(19)]
    report = verify(texts, candidate="A")
    assert ratios(report) == [None]
    assert "hardly better than none" in report.answer[0]


def test_copies_short_texts_and_other_languages_get_no_ratio():
    known = documents(4, 3)
    add = known[0].store.add
    foreign = add(prose(9, 0), name="Z_1.txt", author="Z", language="fr")
    texts = [
        add(known[0].text, name="copy"),
        add("?", name="mark"),
        add(prose(0, 9), name="fr", language="fr"),
    ]
    report = verify([*known, foreign, *texts], candidate="A")
    assert ratios(report) == [None] * 3
    assert "circular" in report.answer[0]
    assert report.answer[-1].startswith("Left out, as too short or in another language: Z_1. ")


def test_impossible_jobs_are_refused():
    *known, text = documents(2, 1, questioned=[0])
    for texts, candidate, reason in [
        ([*known, text], "Zola", "No known text is by “Zola”"),
        (known, "A", "no questioned text"),
        ([known[0], text], "A", "at least 2 authors"),
        ([known[0], replace(known[1], language="fr"), text], "A", "in one language"),
        ([*known, replace(text, word_count=10)], "", "No questioned text has 50 words"),
    ]:
        with pytest.raises(Refusal, match=reason):
            Verify(candidate=candidate).check(Study(texts))


def test_only_lambdag_waits_for_the_tagger_and_only_where_there_is_one():
    plain = documents(questioned=[0])
    taggable = [replace(text, taggable=True) for text in plain]
    assert Verify().needs_tags(taggable)
    assert not Verify().needs_tags(plain)
    assert not Verify(verifier="imposters").needs_tags(taggable)


def test_texts_imported_with_lemmas_alone_are_masked_by_frequency():
    plain, store = documents(questioned=[0]), MemoryStore()
    imported = [
        store.add(text.text, name=text.name, author=text.author, tagged=replace(words, columns=columns))
        for text in plain
        for words in [text.words]
        for columns in [{"form": words["form"], "lemma": words["form"]}]
    ]
    assert verify(imported, candidate="A").data == verify(plain, candidate="A").data


@needs_shared
def test_hamiltons_papers_are_not_taken_for_madisons():
    store = MemoryStore()
    files = {
        name: sorted((CORPORA / "federalist").glob(f"{name}_*.txt"))
        for name in ("Hamilton", "Madison", "Jay")
    }
    asked = files["Hamilton"][::3]
    texts = [
        store.add(file.read_text(), name=file.name, author=None if file in asked else author)
        for author, own in files.items()
        for file in own
    ]
    found = ratios(verify(texts, candidate="Madison"))
    assert len(found) == 17
    assert sum(ratio >= 2 for ratio in found) <= 1


@pytest.mark.parametrize("seed", range(8))
def test_any_shape_of_corpus_gets_a_finite_answer(seed):
    random, store = np.random.default_rng(seed), MemoryStore()

    def text(style, number):
        words = random.choice([60, 120, 900])
        odd = ["same " * words, "字 好" * words, prose(style, number, words).replace(".", "")]
        return random.choice(odd) if random.random() < 0.2 else prose(style, number, words)

    texts = [
        store.add(
            text(style, number), name=f"{style}_{number}", author=str(style), work=str(random.integers(5))
        )
        for style in range(random.integers(2, 7))
        for number in range(random.choice([1, 2, 3, 7]))
    ]
    texts += [store.add(text(0, 90 + number), name=f"q{number}") for number in range(random.integers(1, 6))]
    report = verify(texts, candidate=random.choice(["", "0"]))
    assert report.answer
    assert np.isfinite([list(result["scores"].values()) for result in report.data["results"]]).all()
    assert all(ratio is None or 1 / 31 <= ratio <= 31 for ratio in ratios(report))
