"""What an attribution shows first: the picture, the remedies, the titles, and one text's evidence."""

from dataclasses import replace

import pytest

from stylolib.errors import Refusal
from stylolib.methods.auto import Auto
from stylolib.questions.attribute import Attribute
from stylolib.questions.base import Study
from stylolib.questions.titles import titled
from stylolib.reports.exports import pictures
from stylolib.text.documents import MemoryStore
from tests.building import documents, prose


@pytest.fixture(scope="module")
def texts():
    """A text by each candidate, one by an outsider, and a very short one."""
    own = documents(authors=4, works=3, words=1500, questioned=(0, 1, 2, 3, 9))
    return [*own, own[0].store.add(prose(0, 77, 12), name="short.txt")]


@pytest.fixture(scope="module")
def report(texts):
    return Attribute(method=Auto()).run(Study(texts))


def values(chart, key):
    return [value for layer in chart.spec["layer"] for value in layer["data"]["values"] if key in value]


def test_the_picture_comes_first_and_shows_why_a_text_is_firm(report):
    chart = report.sections[0].blocks[0]
    needed = {row["row"]: row["needed"] for row in values(chart, "needed")}
    points = values(chart, "fit")
    assert [point["firm"] for point in points] == [True] * 4 + [False]
    assert [point["fit"] >= needed[point["row"]] for point in points] == [True] * 4 + [False]
    # The texts are drawn as the known ones were, and so fit as they do.
    assert [point["fit"] for point in points[:4]] == pytest.approx([1] * 4, abs=0.45)
    assert "Not shown: 1 text with no probability" in chart.note
    assert "q4 → " in pictures.svg(chart.spec)


def test_each_doubt_has_a_remedy(report):
    remedies = {result["file"]: result.get("remedy") for result in report.data["results"]}
    assert remedies["short.txt"] == "A longer text."
    assert remedies["q4.txt"]
    assert remedies["q0.txt"] is None
    assert ["A longer text.", "short"] in report.sections[0].blocks[-1].rows


def test_a_closer_look_gives_the_same_answer_with_every_candidates_row(texts, report):
    closer = Attribute(method=Auto(), only_text="q2.txt").run(Study(texts))
    (result,) = closer.data["results"]
    assert result["scores"] == pytest.approx(report.data["results"][2]["scores"], abs=1e-5)
    assert sorted(point["row"] for point in values(closer.sections[0].blocks[0], "fit")) == list("ABCD")
    assert [section.folded for section in closer.sections if section.title == "Evidence for q2"] == [False]
    with pytest.raises(Refusal, match="No questioned text is named “A_0"):
        Attribute(method=Auto(), only_text="A_0.txt").check(Study(texts))


def test_a_given_title_replaces_a_files_name_where_it_tells_the_text_apart():
    text = MemoryStore().add("Some words.", name="scan1.txt", work="The Lost Letter")
    others = [
        replace(text, name="scan2.txt", work="Reply", author="A"),
        replace(text, name="A_Diary.txt", work="Diary", author="A"),
        replace(text, name="part1.txt", work="Essays", author="B"),
        replace(text, name="part2.txt", work="Essays", author="B"),
        replace(text, name="inbox.mbox#1", work="Re: lunch"),
    ]
    titles = [own.title for own in titled([text, *others])]
    assert titles == ["The Lost Letter", "A: Reply", "A_Diary", "part1", "part2", "inbox.mbox#1"]
