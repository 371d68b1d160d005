import pickle
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stylosite
from stylolib.editions.levelling import Levelling
from stylolib.editions.options import EditionOptions, SpellingOptions
from stylolib.editions.respelling import Respelling
from stylolib.editions.tables import TableName, spelling_table
from stylolib.features.terms import Terms
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.questions.registry import METHODS
from stylolib.reading.formats.frequency_tables import Frequencies
from stylolib.reports.schema import Paragraph, Table
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Sample, Samples
from tests.editions import composed, corpus, old_spelling

# An early print's words, then a modern edition's.
EDITIONS = {
    "early-modern-english": (
        "Vpon my selfe, hee lou'd the Queenes Maiestie, & neuer shew'd vs ioy againe vntill wee were happie.",
        "Upon myself, he loved the Queen's Majesty, and never showed us joy again until we were happy.",
    ),
    "latin": (
        "Arma virumque canō, Trojæ quum conloquium adferret, nunquam volt.",
        "Arma uirumque cano, Troiae cum colloquium afferret, numquam uult.",
    ),
    "polytonic-greek": (
        "καὶ ὁ λόγοϲ οὐκ ἔστιν ἐν τῶι Πύῤῥωι, πᾶσιν ἄνθρωπός τις",
        "καί ὁ λόγος οὐ ἐστι ἐν τῷ Πύρρῳ, πᾶσι ἄνθρωπος τις",
    ),
    "older-french": (
        "Le Roy estoit tousiours auec ses enfans, & i'ay faict vne aultre chose, pour estre aimez de luy mesme.",
        "Le Roi était toujours avec ses enfants, et j'ai fait une autre chose, pour être aimés de lui même.",
    ),
    "older-german": (
        "Es giebt bey der Thür zwey Theile, vnd daß die Kenntniß gantz roth sey, regirte ſie.",
        "Es gibt bei der Tür zwei Teile, und dass die Kenntnis ganz rot sei, regierte sie.",
    ),
}
UNTOUCHED = {
    "early-modern-english": "hath has doth does ye you thou thou'rt he'd she the these since true value our you're",
    "latin": "atque neque quoque quisque itaque quinque plerumque quicumque ratione omne aeque",
    "polytonic-greek": "ἡ ἤ τις τίς εἰς εἷς οὐ οὗ ἐν",
    "older-french": "est esprit reste fois trois soit doit voit endroit pays feuille nous vous parfois il y a",
    "older-german": "theater thron enthalten gottheit wir mir gewinn etwas entzwei nahmen",
}


def respelt(*texts, **options):
    store = MemoryStore()
    printed = [store.add(text, name=str(number)) for number, text in enumerate(texts)]
    return Respelling(SpellingOptions(**options)).documents(printed)


@pytest.mark.parametrize("name", get_args(TableName))
def test_an_old_edition_reads_as_a_modern_one(name):
    old, modern = respelt(*EDITIONS[name], spelling=name)
    assert " ".join(old.words["form"].values()) == " ".join(modern.words["form"].values())
    assert old.text == EDITIONS[name][0]
    assert spelling_table(name).respelt(UNTOUCHED[name].split()) == UNTOUCHED[name].split()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text() | st.text("uvijyeqſ'’-& \u0301\u0303ςι\n"), st.sampled_from(get_args(TableName)))
def test_tokens_keep_their_places_and_none_is_lost(text, name):
    (own,) = respelt(text, spelling=name)
    assert np.array_equal(own.words.starts, own.original.words.starts)
    assert all(map(str.strip, own.words["form"].values()))
    assert len(own.word_starts) == own.word_count


def test_an_enclitic_is_counted_as_a_word():
    counts = Samples.whole(respelt("Senatus populusque, estne", spelling="latin")).counts(Terms())
    assert sorted(counts.terms) == ["est", "ne", "populus", "que", "senatus"]


def test_the_users_table_comes_before_the_ready_made_one():
    (text,) = respelt(
        "Vertue; don’t LOUE & goe",
        replacements="; -> ,\ndon’t\tdo not\ngoe, leaue",
        spelling="early-modern-english",
    )
    assert text.words["form"].values() == ["Virtue", ",", "do not", "LOVE", "and", "leave"]
    assert Sample.whole(text).words(2, 3).text == "LOUE & "


def test_counts_of_one_spelling_are_never_reused_for_another():
    printed = [MemoryStore().add("haue have hath", name="a")]
    found = [
        sorted(Samples.whole(Respelling(SpellingOptions(**options)).documents(printed)).counts(Terms()).terms)
        for options in ({}, {"spelling": "early-modern-english"}, {"replacements": "hath, has"}, {})
    ]
    as_printed = ["hath", "haue", "have"]
    assert found == [as_printed, ["hath", "have"], ["has", "haue", "have"], as_printed]


def test_a_frequency_table_is_respelt_like_a_text():
    table = Frequencies(100, {"haue": 3, "have": 2, "myself": 1, "my": 4}).to_text()
    printed = [MemoryStore().add(table, name="a", is_running_text=False)]
    texts = Respelling(SpellingOptions(spelling="early-modern-english")).documents(printed)
    assert Samples.whole(texts).counts(Terms()).frequencies(["have", "my", "self"]).tolist() == [
        [0.05, 0.05, 0.01]
    ]


def own_table(texts):
    words = {word for text in texts for word in text.split() if word.isalpha()}
    return "\n".join(f"{old_spelling(word)}, {word}" for word in sorted(words) if old_spelling(word) != word)


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"auto", "knn"}))
def test_with_a_whole_table_every_method_scores_as_on_one_edition(method):
    def scores(edit, **options):
        known = corpus(edit, authors=2)
        asked = known[0].store.add(edit(composed(1, 9, 1500)), name="asked", language="xx")
        report = specs.parse("attribute", {"method": method, **options}).run(Study([*known, asked]))
        return report.data["results"][0]["scores"]

    def respelling(text):
        return text.replace(f" {commonest} ", " zzz ")

    commonest = Samples.whole(corpus()).counts(Terms()).most_frequent(1)[0]
    table = f"zzz, {commonest}"
    assert scores(respelling) != pytest.approx(scores(respelling, replacements=table))
    assert scores(str, replacements=table) == pytest.approx(scores(respelling, replacements=table))


def test_editions_that_differed_as_printed_keep_their_marks_and_tags_out():
    table = own_table(text.text for text in corpus())
    known = Respelling(SpellingOptions(replacements=table)).documents(corpus(old_spelling))
    levelling = Levelling(known, EditionOptions())
    assert levelling.pervasive
    assert not levelling.punctuation
    assert "(A)" in levelling.survey.summary()
    assert not Levelling(
        Respelling(SpellingOptions(replacements=table)).documents(corpus()), EditionOptions()
    ).pervasive


def test_the_result_says_what_was_done():
    store = MemoryStore()
    texts = [store.add("I haue loue, and haue it", name=name, author=name, language="la") for name in "ab"]
    report = specs.parse("describe", {"spelling": "early-modern-english"}).run(Study(texts))
    said = " ".join(paragraph.text for paragraph in report.blocks(Paragraph))
    assert "table for early modern English" in said
    assert "42.9% of the words and marks" in said
    assert "some texts are in la" in said
    assert report.blocks(Table)[-1].rows == [["haue", "have", 4], ["loue", "love", 2]]


def test_the_library_respells_in_fitting_and_in_predicting():
    known = ["We haue loue and we haue it. " * 20, "They go and they do so there. " * 20]
    classifier = stylosite.CosineDelta(spelling="early-modern-english", language="en").fit(known, ["A", "B"])
    asked = ["They goe and they doe soe. " * 9, "They go and they do so. " * 9]
    old, modern = pickle.loads(pickle.dumps(classifier)).decision_function(asked)
    assert old == modern > 0
    names = stylosite.WordFrequencies(spelling="early-modern-english").fit(known).get_feature_names_out()
    assert {"have", "love"} <= set(names)
