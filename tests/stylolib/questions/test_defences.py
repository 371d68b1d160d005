"""Editions, subjects and outsiders must not make an answer firm and wrong."""

from dataclasses import replace

import pytest

from benchmarks import disputes
from benchmarks.novels import CORPORA, load
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.reading.files import read
from stylolib.reports.schema import Table
from tests.editions import asking, composed, corpus, old_spelling
from tests.shared import needs_shared


def run(kind, texts, **options):
    return specs.parse(kind, options).run(Study(texts))


def verdicts(report):
    return [(result["author"], result["verdict"]) for result in report.data["results"]]


def table(report, title):
    return next(block for block in report.blocks(Table) if block.title == title)


def test_a_text_in_a_rivals_edition_goes_to_its_own_author():
    asked = [old_spelling(composed(style, 50, 2000)) for style in range(4)]
    report = run("attribute", asking(corpus(old_spelling), *asked))
    assert verdicts(report) == [(author, "attributed") for author in "ABCD"]
    assert report.data["cautions"][0].startswith("Conventions of spelling divide the known texts")
    assert table(report, "Differences between the editions").rows[0][0] == "A"


def test_an_editors_commas_cannot_outweigh_the_words():
    def commas(text):
        return " ".join(f"{word}," if word[-2:] in ("an", "os") else word for word in text.split())

    report = run(
        "attribute", asking(corpus(commas), *(commas(composed(style, 50, 2000)) for style in (1, 2, 3)))
    )
    assert [author for author, _ in verdicts(report)] == list("BCD")
    assert {result["lines"]["punctuation"]["author"] for result in report.data["results"]} == {"A"}


def test_rolling_and_verify_level_editions_too():
    known = corpus(old_spelling)
    both = old_spelling(f"{composed(1, 50)} {composed(2, 50)}")
    (result,) = run("rolling", asking(known, both)).data["results"]
    assert [stretch["author"] for stretch in result["stretches"]] == ["B", "C"]
    results = run("verify", asking(known, old_spelling(composed(1, 51)))).data["results"]
    ratios = {result["candidate"]: result["likelihood_ratio"] for result in results}
    assert ratios["A"] < 1 < 2 < ratios["B"]


def test_editions_that_leave_too_little_get_no_verdict():
    def greek(text):
        return " ".join(word.translate(other_script) if word[0] < "n" else word for word in text.split())

    other_script = str.maketrans("aeioubdfgklm", "αειουβδφγκλμ")
    (result,) = run("attribute", asking(corpus(greek), greek(composed(1, 50)))).data["results"]
    assert result["verdict"] == "inconclusive"
    assert "too few words are left" in result["doubt"]


def test_an_outsider_on_one_candidates_subject_is_not_taken_for_that_candidate():
    texts = asking(corpus(subjects=True), composed(9, 50, 600, subject=0))
    report = run("attribute", texts)
    (result,) = report.data["results"]
    assert (result["author"], result["verdict"], result["outsider"]) == ("A", "inconclusive", "untested")
    assert "Only A writes on the text's subject" in result["doubt"]
    assert "add texts on that subject by other authors" in report.sections[0].blocks[1].text
    (finding,) = run("verify", texts, candidate="A").data["results"]
    assert (finding["likelihood_ratio"] or 1) < 2


@pytest.mark.parametrize("field", ["Genre", "translator"])
def test_a_field_that_only_the_best_candidate_shares_withholds_the_verdict(field):
    def verdict(holders):
        known = [replace(text, fields={field: "x" if text.author in holders else "y"}) for text in corpus()]
        texts = asking(known, composed(0, 50), fields={field: "X"})
        return run("attribute", texts, closed_set=True).data["results"][0]

    assert verdict("AB")["verdict"] == "attributed"
    assert verdict("A")["verdict"] == "inconclusive"
    assert f"add texts with that {field.lower()} by other authors" in verdict("A")["doubt"]


def test_a_genre_that_no_candidate_writes_in_is_named():
    known = [replace(text, fields={"genre": "comedy"}) for text in corpus()]
    cautions = run("attribute", asking(known, composed(0, 50), fields={"genre": "tragedy"})).data["cautions"]
    assert cautions[0].startswith(
        "No known text has the genre tragedy, so outsiders who write in it are untested"
    )


def test_every_verdict_short_of_an_attribution_has_its_reason():
    asked = [composed(style, 50, words) for style in (0, 7, 8, 9) for words in (10, 40, 2000)]
    report = run("attribute", asking(corpus(), *asked))
    results = report.data["results"]
    assert {result["verdict"] for result in results} >= {"attributed", "inconclusive"}
    assert all(("doubt" in result) == (result["verdict"] != "attributed") for result in results)
    lines = table(report, "Whom each line points to by itself")
    assert lines.columns == ["Text", "All together", "Vocabulary", "Grammar", "Punctuation"]


@needs_shared
@pytest.mark.parametrize("others", [("Jay",), ()])
def test_the_disputed_federalist_papers(others):
    papers = load("federalist", tagged=False)
    papers = [
        paper for paper in papers if paper.fields["label"] in ("Hamilton", "Madison", "Disputed", *others)
    ]
    assert verdicts(run("attribute", papers, closed_set=True)) == [("Madison", "attributed")] * 12
    headline = run("attribute", papers).answer[0]
    assert (
        "all 12 questioned texts point to Madison" in headline or "12 are attributed to Madison" in headline
    )


@needs_shared
@pytest.mark.parametrize(
    ("name", "first", "firm"), [("henry8", 14, 1), ("respelt-en", 43, 1), ("caesar", 3, 2), ("moliere", 8, 6)]
)
def test_no_literary_case_is_firm_and_wrong(name, first, firm):
    counts = disputes.tally(disputes.case(name))
    assert counts["firm and wrong"] == counts["of those, firm"] == 0
    assert counts["right author first"] >= first
    assert counts["firm and right"] >= firm


@needs_shared
def test_caesars_continuators_get_no_ratio_in_his_favour():
    results = run("verify", disputes.case("caesar"), candidate="Caesar").data["results"]
    ratios = {result["file"].removesuffix(".txt"): result["likelihood_ratio"] for result in results}
    assert ratios["afric"] is ratios["hispa"] is ratios["alex-words-4001-10000"] is None
    assert min(ratios["civ2"], ratios["gall3"]) > 5


@needs_shared
def test_rolling_finds_both_authors_of_henry_viii():
    known = [text for text in disputes.case("henry8", tagged=False) if text.author]
    play = read("play.xml", (CORPORA / "cases/henry8/whole/henry-viii.xml").read_bytes()).text
    (result,) = run("rolling", asking(known, play)).data["results"]
    fletchers = sum(
        part["end"] - part["start"] for part in result["stretches"] if part["author"] == "Fletcher"
    )
    # Spedding's division gives Fletcher three fifths of the words.
    assert 0.4 < fletchers / len(play) < 0.7
    assert result["stretches"][0]["author"] == "Shakespeare"


def test_a_text_without_punctuation_is_judged_once_punctuation_is_switched_off():
    texts = asking(corpus(), composed(1, 50).translate(str.maketrans("", "", ",;.")))
    assert verdicts(run("attribute", texts))[0][1] == "inconclusive"
    assert verdicts(run("attribute", texts, use_punctuation=False)) == [("B", "attributed")]


@pytest.mark.parametrize("kind", ["attribute", "verify"])
def test_frequency_tables_are_refused_by_name(kind):
    tables = [replace(text, is_running_text=False) for text in asking(corpus(), composed(1, 50))]
    with pytest.raises(Refusal, match="comes from a frequency table"):
        run(kind, tables)
