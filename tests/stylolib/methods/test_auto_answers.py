"""`auto`'s probabilities, verdicts and evidence."""

import numpy as np
import pytest

from benchmarks.novels import load
from stylolib.methods.auto import Auto, evidence
from stylolib.methods.auto.model import Model
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from stylolib.text.tagging.tagger import tag
from tests.building import documents, prose
from tests.shared import needs_shared


def fitted(texts):
    samples = Samples.whole(texts)
    return Auto().estimator().fit(samples, samples.authors)


def explained(estimator, texts):
    return estimator.explain(texts, estimator.answers(texts))


def questioned(*texts):
    store = MemoryStore()
    return Samples.whole(store.add(text, name=f"q{n}.txt") for n, text in enumerate(texts))


@pytest.fixture(scope="module")
def six_authors():
    return fitted(documents(authors=6, works=3, words=2000))


def test_insiders_are_attributed_and_outsiders_are_not(six_authors):
    answers = six_authors.answers(questioned(*(prose(style, 50, 1000) for style in range(26))))
    assert [(answer.author, answer.verdict) for answer in answers[:6]] == [
        (a, "attributed") for a in "ABCDEF"
    ]
    verdicts = [answer.verdict for answer in answers[6:]]
    assert verdicts.count("attributed") <= 2
    assert "none-of-these" in verdicts
    assert all(sum(answer.probabilities.values()) == pytest.approx(1) for answer in answers)


def test_probabilities_match_accuracy_where_the_task_is_hard(six_authors):
    styles = np.arange(600) % 6
    answers = six_authors.answers(questioned(*(prose(style, 50 + n, 24) for n, style in enumerate(styles))))
    right = np.mean([answer.author == "ABCDEF"[style] for answer, style in zip(answers, styles, strict=True)])
    assert 0.5 < right < 0.95
    assert np.mean([answer.probabilities[answer.author] for answer in answers]) == pytest.approx(
        right, abs=0.07
    )


def test_authors_who_do_not_differ_get_even_odds():
    store = MemoryStore()
    texts = [store.add(prose(0, n, 1500), name=str(n), author=str(n % 3)) for n in range(18)]
    answers = fitted(texts).answers(questioned(*(prose(0, 50 + n, 500) for n in range(20))))
    assert {answer.verdict for answer in answers} == {"inconclusive"}
    assert max(max(answer.probabilities.values()) for answer in answers) < 0.7


def test_four_works_cannot_support_certainty():
    (answer,) = fitted(documents(authors=2, works=2, words=3000)).answers(questioned(prose(0, 50, 20_000)))
    assert answer.author == "A"
    assert answer.probabilities["A"] <= 1 - 0.5 / (4 + 1)


@pytest.mark.parametrize("corpus", [{"works": 1, "words": 6000}, {"works": 3, "words": 300}])
def test_a_corpus_too_small_to_calibrate_says_so(corpus):
    estimator = fitted(documents(**corpus))
    (answer,) = estimator.answers(questioned(prose(1, 50)))
    assert (answer.author, answer.probabilities, answer.verdict) == ("B", None, "inconclusive")
    assert "too few to calibrate" in answer.doubt
    assert estimator.held_out(500) is None


@pytest.mark.parametrize("text", ["It came.", "1 2 3", "…"])
def test_a_few_words_get_no_probability(six_authors, text):
    (answer,) = six_authors.answers(questioned(text))
    assert (answer.probabilities, answer.verdict) == (None, "inconclusive")
    assert "too short" in answer.doubt
    assert explained(six_authors, questioned(text))


@pytest.mark.parametrize("text", ["upon " * 1000, "lorem ipsum dolor sit amet " * 200])
def test_a_text_unlike_any_prose_is_not_attributed(six_authors, text):
    assert six_authors.answers(questioned(text))[0].verdict != "attributed"


def test_an_answer_is_the_same_alone_and_in_company(six_authors):
    texts = prose(3, 50, 700), prose(9, 51, 3000), prose(1, 52, 40)
    assert six_authors.answers(questioned(*texts)) == [six_authors.answers(questioned(t))[0] for t in texts]


def test_calibration_waits_until_asked_and_holds_out_whole_works(monkeypatch):
    learned_from, fit = [], Model.fit

    def recording(blocks, layout, rows):
        learned_from.append(np.bincount(layout.works[rows], minlength=9))
        return fit(blocks, layout, rows)

    monkeypatch.setattr(Model, "fit", recording)
    estimator = fitted(documents(words=1500))
    estimator.predict(questioned(prose(0, 50)))
    assert len(learned_from) == 1
    passages, answers = estimator.held_out(500)
    assert np.sort(learned_from[1:], axis=0).T.tolist() == [[0, 6, 6]] * 9
    assert [passage.word_count for passage in passages] == [500] * 27
    assert answers.tolist() == passages.authors.tolist()


def test_evidence_names_telling_words_and_shades_each_hand():
    store = MemoryStore()
    marks = {"A": " thereupon.", "B": " heretofore."}
    texts = [
        store.add(prose(0, n, 2500).replace(".", marks["AB"[n % 2]]), name=str(n), author="AB"[n % 2])
        for n in range(6)
    ]
    first, second = prose(0, 50, 924).replace(".", marks["A"]), prose(0, 51, 228).replace(".", marks["B"])
    pure, mixed = store.add(first, name="pure.txt"), store.add(f"{first} {second}", name="mixed.txt")
    of_pure, of_mixed, _ = explained(fitted(texts), Samples.whole([pure, mixed]))

    rows = {link.text: (link, *rest) for link, *rest in of_pure.blocks[1].rows}
    assert rows["thereupon"][1:3] == ("more", "A")
    assert rows["heretofore"][1:3] == ("never", "A")
    # One word in 13, here and in A's texts.
    assert rows["thereupon"][5:] == pytest.approx((1000 / 13, 1000 / 13, 0), rel=0.01)
    assert "«thereupon». " in rows["thereupon"][4].text
    by_id = {text.id: text for text in [*texts, pure]}
    assert all(link.search in by_id[link.document].text.lower() for link, *_ in rows.values())
    assert by_id[rows["heretofore"][0].document].author == "B"
    stretches = of_mixed.blocks[-1].stretches
    assert [stretch.label for stretch in stretches] == list("AAAAB")
    assert (stretches[0].start, stretches[-1].end) == (0, mixed.characters)


def test_second_opinions_cover_a_text_that_cannot_be_tagged():
    store = MemoryStore()

    def tagged(style, seed, author=None):
        text = prose(style, seed, 2400)
        return store.add(text, name=f"{style}{seed}", author=author, tagged=tag(text, "en"))

    estimator = fitted([tagged(style, seed, "AB"[style]) for style in range(2) for seed in range(2)])
    texts = [tagged(1, 50), store.add(prose(0, 51, 2400), name="untagged", language="pl")]
    (table,) = explained(estimator, Samples.whole(texts))[-1].blocks
    assert table.columns == ["Text", "Auto", "Delta", "Z-score", "Agree"]
    assert [row[1:] for row in table.rows] == [[*"BBB", "2 of 2"], [*"AAA", "2 of 2"]]


def test_evidence_for_many_texts_is_folded_and_bounded(six_authors, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_TEXTS", 4)
    *sections, _ = explained(six_authors, questioned(*(prose(0, n, 100) for n in range(50, 56))))
    assert [section.folded for section in sections] == [True] * 4


def test_a_construction_is_described_and_linked_to_its_place():
    store = MemoryStore()
    sentences = {"A": "The man who came late was sorry. ", "B": "Quickly he ran into the garden. "}

    def text(author, seed, known=True):
        own = prose(0, seed, 360).replace(". ", f". {sentences[author]}")
        return store.add(own, name=f"{author}{seed}", author=author if known else None, tagged=tag(own, "en"))

    asked = text("A", 50, known=False)
    section, _ = explained(fitted([text(a, n) for n, a in enumerate("ABAB")]), Samples.whole([asked]))
    rows = section.blocks[2].rows
    assert {row[1] for row in rows} == {"grammar", "syntax", "punctuation"}
    term, _, author, _, example, here, own, rival = max(
        (row for row in rows if row[1] == "syntax"), key=lambda row: row[5]
    )
    assert " followed by " in term.text or " starting with " in term.text
    assert f"«{asked.text[term.start : term.end]}»" in example.text
    assert author == "A"
    assert min(here, own) > 2 * rival


@needs_shared
def test_the_federalist():
    papers = load("federalist", tagged=False)

    def answers(label):
        estimator = fitted([paper for paper in papers if paper.author not in (None, label)])
        return estimator.answers(Samples.whole(paper for paper in papers if paper.fields["label"] == label))

    assert [answer.author for answer in answers("Disputed")].count("Madison") >= 11
    assert [answer.verdict != "attributed" for answer in answers("Jay")] == [True] * 5


def test_part_of_a_word_links_to_a_word_that_a_search_finds():
    store = MemoryStore()
    endings = {"A": " don't.", "B": " perhaps."}
    texts = [
        store.add(prose(0, n).replace(".", endings[a]), name=str(n), author=a) for n, a in enumerate("ABAB")
    ]
    section, _ = explained(fitted(texts), questioned(prose(0, 50).replace(".", endings["A"])))
    assert ("t (as in don't)", "don't") in [(link.text, link.search) for link, *_ in section.blocks[1].rows]
