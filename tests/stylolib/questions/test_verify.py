from dataclasses import replace

import numpy as np
import pytest

from benchmarks import pan
from stylolib.errors import Refusal
from stylolib.questions.base import Study
from stylolib.questions.verify import Verify
from stylolib.reports.schema import Chart, Report, Shading, Table
from stylolib.text.documents import MemoryStore
from tests.building import documents, prose
from tests.shared import CORPORA, needs_shared


def verify(texts, **options):
    job, study = Verify(**options), Study(texts)
    job.check(study)
    return Report.model_validate_json(job.run(study).model_dump_json())


def ratios(report):
    return [result["likelihood_ratio"] for result in report.data["results"]]


@pytest.mark.parametrize("verifier", ["lines", "both", "lambdag", "imposters"])
def test_the_author_is_supported_and_others_are_not(verifier):
    report = verify(documents(6, 3, questioned=[0, 1, 20]), candidate="A", verifier=verifier)
    own, rival, outsider = ratios(report)
    assert 1 / 19 - 1e-9 <= rival < 0.5
    assert outsider < 1
    assert 5 < own <= 19 + 1e-9
    assert "support for A: it is about" in report.answer[0]
    assert "support for another writer" in report.answer[1]
    assert report.data["calibration"][0]["works"] == 18


@pytest.mark.parametrize("verifier", ["lines", "lambdag"])
def test_with_no_candidate_each_author_is_tested_and_the_best_is_shaded(verifier):
    texts = documents(5, 2, questioned=[2])
    report = verify(texts, verifier=verifier)
    assert [result["candidate"] for result in report.data["results"]][:1] == ["C"]
    assert len(ratios(report)) == 5
    [shading] = [
        block for section in report.sections for block in section.blocks if isinstance(block, Shading)
    ]
    assert " ".join(texts[-1].text[each.start : each.end] for each in shading.stretches) == texts[-1].text
    assert sum(each.label == "like C" for each in shading.stretches) > len(shading.stretches) / 2


def claiming(known, *claims):
    """A questioned text for each style, supposed author and number of words."""
    add = known[0].store.add
    return [
        add(prose(style, 200 + n, words), name=f"q{n}.txt", fields={"Claimed": claimed})
        for n, (style, claimed, words) in enumerate(claims)
    ]


@pytest.mark.parametrize(("verifier", "works"), [("lines", 2), ("lines", 1), ("both", 2)])
def test_a_result_does_not_depend_on_the_other_questioned_texts(verifier, works):
    known = documents(8 // works, works)
    asked = claiming(known, (0, "A", 600), (3, "B", 120), (1, "A", 240))
    asked.append(known[0].store.add(known[-1].text, name="copy", fields={"claimed": "A"}))
    together = verify([*known, *asked], verifier=verifier).data["results"]
    for number in (0, 3):
        assert verify([*known, asked[number]], verifier=verifier).data["results"] == [together[number]]


def test_each_text_is_tested_against_its_own_claimant():
    known = documents(6, 3)
    asked = claiming(known, (0, "A", 600), (0, " b ", 600), (2, "C", 600), (2, "Zola", 600), (4, "", 600))
    report = verify([*known, *asked])
    first, second, third, unknown, *unclaimed = report.data["results"]
    assert [each["candidate"] for each in (first, second, third, unknown)] == ["A", "B", "C", "Zola"]
    assert second["likelihood_ratio"] < 0.5 < 5 < min(first["likelihood_ratio"], third["likelihood_ratio"])
    assert unknown["likelihood_ratio"] is None
    assert "claimed for “Zola”, but no known text" in unknown["doubt"]
    assert (len(unclaimed), unclaimed[0]["candidate"]) == (6, "E")
    assert "support for the supposed author" in report.answer[0]
    assert "Zola" in report.answer[1]
    assert {each["candidate"] for each in verify([*known, *asked], candidate="D").data["results"]} == {"D"}


def test_any_texts_evidence_can_be_asked_for():
    known = documents(6, 3)
    texts = [*known, *claiming(known, *[(1, "B", 120)] * 14)]
    whole, closer = verify(texts), verify(texts, only_text="q13.txt")
    assert closer.data["results"] == whole.data["results"][13:]
    assert texts[-1].id not in [shading.document for shading in whole.blocks(Shading)]
    assert [shading.document for shading in closer.blocks(Shading)] == [texts[-1].id]


def test_one_text_a_writer_is_enough_and_the_answer_says_what_that_rests_on():
    report = verify(documents(12, 1, questioned=[0, 20]), candidate="A")
    own, stranger = ratios(report)
    assert stranger < 2 < own
    assert report.data["calibration"][0]["halved_works"] == 12
    assert "halves of single works" in report.answer[-1]


def test_a_copy_of_the_text_among_the_reference_writers_is_dropped():
    *known, text = documents(6, 3, questioned=[0])
    copy = text.store.add(text.text, name="Z_copy.txt", author="Z")
    report = verify([*known, copy, text], candidate="A")
    [result] = report.data["results"]
    [without] = verify([*known, text], candidate="A").data["results"]
    assert result["scores"] == pytest.approx(without["scores"], rel=0.02)
    # The copy still stands trial as an outsider, which makes the ratio more cautious.
    assert 10 < result["likelihood_ratio"] <= without["likelihood_ratio"]
    assert sorted(result["reference"]) == list("BCDEF")
    assert report.data["cautions"][-1].endswith("left out of that text's reference: Z_copy.")


def test_a_copy_of_the_candidates_text_is_no_reference_writer():
    *known, text = documents(6, 3, questioned=[0])
    copy = text.store.add(known[0].text, name="Z_copy.txt", author="Z")
    [result] = verify([*known, copy, text], candidate="A").data["results"]
    assert sorted(result["reference"]) == list("BCDEF")
    assert result["likelihood_ratio"] > 5


def test_a_text_with_nothing_but_copies_for_reference_gets_a_reason():
    own, other = documents(2, 1)
    [result] = verify([own, other, own.store.add(other.text, name="q")], candidate="A").data["results"]
    assert (result["likelihood_ratio"], result["reference"]) == (None, [])
    assert "all copies" in result["doubt"]


def test_reference_writers_come_from_the_corpora_that_are_near():
    *letters, text = documents(9, 2, questioned=[0])
    case = [replace(each, corpus="case" if each.author == "A" else "letters") for each in letters]
    far = [
        replace(
            text.store.add(
                prose(30 + n // 2, n).translate(str.maketrans("eo", "ëø")), name=f"x{n}", author=f"X{n // 2}"
            ),
            corpus="far",
        )
        for n in range(20)
    ]
    report = verify([*case, *far, text], candidate="A")
    assert ratios(report) == pytest.approx(ratios(verify([*letters, text], candidate="A")), rel=0.1)
    assert sorted(report.data["results"][0]["reference"]) == list("BCDEFGHI")
    assert "less near in kind: X0" in report.answer[-1]
    [table] = [table for table in report.blocks(Table) if table.columns[0] == "Writer"]
    assert [row[:2] for row in table.rows] == [
        [name, "letters"] for name in report.data["results"][0]["reference"]
    ]


def test_a_thinly_known_candidate_is_calibrated_on_as_little_text():
    known = documents(8, 3, words=1200)
    thin = known[0].store.add(prose(10, 0, 240), name="Z_0.txt", author="Z")
    report = verify([*known, thin, *claiming(known, (10, "Z", 240), (20, "Z", 240), (21, "Z", 240))])
    own, *strangers = ratios(report)
    assert max(strangers) < 2 < own
    assert [each["known_words"] for each in report.data["calibration"]] == [250]


def test_messages_are_joined():
    known = documents(6, 60, words=12)
    own, stranger = ratios(verify([*known, *claiming(known, (0, "A", 120), (20, "A", 120))]))
    assert stranger < 1 < 2 < own


def test_the_page_keeps_numbers_as_numbers_and_explains_each_figure():
    report = verify(documents(6, 3, questioned=[0]), candidate="A")
    tables = {table.title: table for table in report.blocks(Table)}
    assert tables["Each text against its candidates"].rows[0][3] == ratios(report)[0]
    trials = tables["Trials on known passages"]
    assert all(f"{column}: " in trials.note for column in trials.columns)
    [calibration], [chart] = report.data["calibration"], report.blocks(Chart)
    assert calibration["id"] == report.data["results"][0]["calibration_id"]
    assert len(calibration["same_author"]) + len(calibration["different_author"]) == calibration["trials"]
    assert chart.spec["layer"][1]["data"]["values"] == [{"ratio": ratios(report)[0]}]


def test_too_many_pairs_are_refused():
    known, text = documents(2, 1, questioned=[0], words=48)[1:]
    texts = [replace(known, author=str(n)) for n in range(400)] + [
        replace(text, name=str(n)) for n in range(300)
    ]
    with pytest.raises(Refusal, match="120,000 pairs"):
        Verify().check(Study(texts))
    Verify(candidate="0").check(Study(texts))


@needs_shared
def test_pan_2014s_dutch_essays():
    figures = pan.measure(*pan.case("pan14-du-essays"), Verify())
    assert figures["AUC"] > 0.9
    assert figures["AUC × c@1"] > 0.75
    assert figures["strangers given 10+"] <= 0.02


@pytest.mark.parametrize(("authors", "works"), [(2, 1), (2, 9), (3, 2), (7, 1)])
def test_a_small_corpus_gets_scores_and_no_ratio(authors, works):
    report = verify(documents(authors, works, questioned=[0]), candidate="A")
    assert ratios(report) == [None]
    assert report.data["results"][0]["scores"]["grammar"] > 0
    assert "too few to calibrate" in report.answer[0]


def test_a_candidate_with_one_work_is_calibrated_on_the_others():
    assert ratios(verify(documents(5, 3, questioned=[0])[2:], candidate="A"))[0] > 2


def test_authors_who_cannot_be_told_apart_give_no_ratio():
    store = MemoryStore()
    texts = [
        store.add(prose(0, 100 + n), name=str(n), author="ABCDEF"[n % 6] if n else None) for n in range(19)
    ]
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
    for result, reason in zip(report.data["results"], ["circular", "under 30 words", "(fr)"], strict=True):
        assert reason in result["doubt"]
    assert report.answer[-1].endswith("in another language or less near in kind: Z.")


def test_impossible_jobs_are_refused():
    *known, text = documents(2, 1, questioned=[0])
    for texts, candidate, reason in [
        ([*known, text], "Zola", "No known text is by “Zola”"),
        (known, "A", "no questioned text"),
        ([known[0], text], "A", "at least 2 authors"),
        ([known[0], replace(known[1], language="fr"), text], "A", "in one language"),
        ([*known, replace(text, word_count=10)], "", "No questioned text has 30 words"),
    ]:
        with pytest.raises(Refusal, match=reason):
            Verify(candidate=candidate).check(Study(texts))


def test_only_lambdag_waits_for_the_tagger_and_only_where_there_is_one():
    plain = documents(questioned=[0])
    taggable = [replace(text, taggable=True) for text in plain]
    assert Verify(verifier="both").needs_tags(taggable)
    assert not Verify(verifier="both").needs_tags(plain)
    assert not Verify().needs_tags(taggable)
    assert not Verify(verifier="imposters").needs_tags(taggable)


def test_texts_imported_with_lemmas_alone_are_masked_by_frequency():
    plain, store = documents(questioned=[0]), MemoryStore()
    options = {"candidate": "A", "verifier": "lambdag"}
    imported = [
        store.add(text.text, name=text.name, author=text.author, tagged=replace(words, columns=columns))
        for text in plain
        for words in [text.words]
        for columns in [{"form": words["form"], "lemma": words["form"]}]
    ]
    assert verify(imported, **options).data == verify(plain, **options).data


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
        words = random.choice([3, 60, 120, 900])
        odd = ["same " * words, "字 好" * words, prose(style, number, words).replace(".", "")]
        return random.choice(odd) if random.random() < 0.2 else prose(style, number, words)

    texts = [
        store.add(
            text(style, number), name=f"{style}_{number}", author=str(style), work=str(random.integers(5))
        )
        for style in range(random.integers(3, 11))
        for number in range(random.choice([1, 2, 3, 7]))
    ]
    texts += [store.add(text(0, 90 + number), name=f"q{number}") for number in range(random.integers(1, 6))]
    texts += [store.add(prose(n, 77, 48), name=f"{n}_77", author=str(n)) for n in (0, 1)]
    texts.append(store.add(prose(0, 78, 48), name="last"))
    report = verify(texts, candidate=random.choice(["", "0"]), verifier="both" if seed % 4 == 0 else "lines")
    assert report.answer
    assert np.isfinite([score for each in report.data["results"] for score in each["scores"].values()]).all()
    assert all(ratio is None or 1 / 51 <= ratio <= 51 for ratio in ratios(report))
