from dataclasses import replace

import pytest

from stylolib.methods.answers import Answer
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.questions.pitfalls import Pitfalls
from tests.building import documents, prose

CONFIDENT = Answer({"A": 1.0, "B": 0.0}, {"A": 0.99, "B": 0.01}, judges=True, outsider="unlikely")


def test_the_answer_comes_in_words_with_its_limits():
    report = specs.parse("attribute", {"method": "delta"}).run(Study(documents(authors=2, questioned=[1])))
    assert report.answer[0] == "“q0” is closest to B, ahead of A."
    assert "even if none of them is the author" in report.answer[1]
    assert "6 of 6 known texts" in report.answer[1]


def test_a_short_text_is_validated_at_its_own_length():
    known = documents(authors=2, words=1200)
    short = known[0].store.add(known[0].text[::-1][:1000], name="q.txt")
    data = specs.parse("attribute", {"method": "delta"}).run(Study([*known, short])).data
    assert data["validation"]["total"] == 6 * round(1200 / short.word_count)
    assert any("Too short" in caution for caution in data["cautions"])


def test_a_copy_of_a_known_text_gets_no_confidence():
    known = documents(authors=2, words=1200)
    copy = known[0].store.add(known[0].text[1000:4000], name="copy.txt")
    pitfalls = Pitfalls(Study([*known, copy]))
    assert "of copy is in A_0" in pitfalls.cautions[0]
    answer = pitfalls.tempered(copy, CONFIDENT)
    assert (answer.verdict, answer.probabilities) == ("inconclusive", None)


def test_a_text_in_another_language_gets_no_confidence():
    *known, french, english = documents(authors=2, questioned=[0, 0])
    french = replace(french, language="fr")
    pitfalls = Pitfalls(Study([*known, french, english]))
    assert "q0 (fr)" in pitfalls.cautions[0]
    assert pitfalls.tempered(french, CONFIDENT).verdict == "inconclusive"
    assert pitfalls.tempered(english, CONFIDENT) == CONFIDENT


def test_an_author_known_from_one_work_is_named():
    cautions = Pitfalls(Study(documents(authors=2, questioned=[0])[2:])).cautions
    assert cautions[0].startswith("Known from one work only")
    assert cautions[0].endswith(": A.")


@pytest.mark.parametrize(
    ("rewrite", "habit"),
    [(str.upper, "in capitals"), (lambda text: text.replace(".", ""), "without punctuation")],
)
def test_a_text_written_to_other_conventions_is_not_called_an_outsiders(rewrite, habit):
    known = documents(authors=2)
    letter = known[0].store.add(rewrite(prose(0, 9)), name="letter.txt")
    outsider = replace(CONFIDENT, outsider="likely")
    answer = Pitfalls(Study([*known, letter])).tempered(letter, outsider)
    assert answer.verdict == "inconclusive"
    assert habit in answer.doubt
    alike = known[0].store.add(rewrite(prose(1, 9)), name="B_9.txt", author="B")
    assert Pitfalls(Study([*known, alike, letter])).tempered(letter, outsider) == outsider
