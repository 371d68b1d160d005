import random
import re
from collections import Counter

import pytest
from django.urls import reverse

from corpora.curating import editing, removal
from corpora.models import Postings, Segment
from corpora.search import indexing, segments
from corpora.search.concordance import concordance
from corpora.search.frequencies import frequencies
from corpora.search.phrases import Phrase
from projects.jobs.runner import work_once
from stylolib.errors import Refusal
from tests.building import add_files, corpus_of, prose

TEXTS = {f"{'ABC'[n % 3]}_Text {n}.txt": prose(n % 3, n, 240) + f" Rare{'x' * n}, he said." for n in range(9)}
PATTERNS = {
    "the": "the",
    "OF the": "of the",
    "while|whilst": "while|whilst",
    "wh*": r"wh\w*",
    "r*": r"r\w*",
    "rarexx*": r"rarexx\w*",
    "it * it": r"it \S+ it",
    ", he": ", he",
    "said. *": r"said \. \S+",
    "absent": "absent",
}


def index(corpus):
    indexing.request_index(corpus.pk)
    while work_once(job__kind="index_corpus"):
        pass


def spaced(text):
    return " ".join(re.findall(r"\w+|\S", text.lower()))


@pytest.fixture(params=["loose", "indexed", "partly"])
def searched(request, project, monkeypatch):
    monkeypatch.setattr(indexing, "WORDS_A_SEGMENT", 700)
    early = 5 if request.param == "partly" else len(TEXTS)
    corpus = corpus_of(project, dict(list(TEXTS.items())[:early]))
    if request.param != "loose":
        index(corpus)
        assert Segment.objects.count() > 1
    add_files(corpus, TEXTS)
    return corpus


def test_the_concordance_finds_what_a_regular_expression_does(searched):
    for typed, pattern in PATTERNS.items():
        expected = [
            (name, found[1].replace(" ", ""))
            for name, text in sorted(TEXTS.items())
            for found in re.finditer(rf"(?<!\S)(?=({pattern})(?!\S))", spaced(text))
        ]
        found = concordance(searched.texts.all(), Phrase.parse(typed))
        lines = [*found[0:7], *found[7:5000]]
        assert [(entry.name, line.found.lower().replace(" ", "")) for entry, line in lines] == expected
        assert all(line.before + line.found + line.after in TEXTS[entry.name] for entry, line in lines)


def test_frequencies_are_those_of_a_plain_count(searched):
    for authors in ("ABC", "B"):
        words = [re.findall(r"\w+", text.lower()) for name, text in TEXTS.items() if name[0] in authors]
        counts = Counter(word for own in words for word in own)
        found = frequencies(
            searched.texts.filter(work__author__name__in=list(authors)), "form", slice(0, 100)
        )
        assert [(row.term, row.occurrences) for row in found.rows] == sorted(
            counts.items(), key=lambda c: (-c[1], c)
        )
        assert all(row.texts == sum(row.term in own for own in words) for row in found.rows)
        assert found.rows[0].per_cent == pytest.approx(100 * max(counts.values()) / counts.total())


def test_the_index_forgets_what_is_cut_or_deleted(project, owner):
    corpus = corpus_of(project, {"A_One.txt": "A secret stays.", "A_Two.txt": "One private word."})
    index(corpus)
    one, two = corpus.texts.all()
    editing.cut(text=one, seen=one.version_id, start=2, end=8)
    assert concordance(corpus.texts.all(), Phrase.parse("secret|private")).total == 1
    index(corpus)
    removal.delete_texts(corpus=corpus, user=owner, texts=[two])
    assert not Postings.objects.filter(terms__contains="private").exists()
    assert concordance(corpus.texts.all(), Phrase.parse("stays")).total == 1


def test_many_tiny_texts_fill_segments_and_newcomers_join_the_last(project, monkeypatch):
    monkeypatch.setattr(indexing, "LAYERS_A_SEGMENT", 8)
    corpus = corpus_of(project, {f"A_Note {n}.txt": "A note." for n in range(17)})
    index(corpus)
    add_files(corpus, {"A_Late.txt": "A note."})
    index(corpus)
    assert sorted(segment.shelvings.count() for segment in Segment.objects.all()) == [2, 8, 8]


def test_a_large_corpus_answers_once_it_is_indexed(corpus, viewer, client, monkeypatch):
    monkeypatch.setattr(segments, "MOST_LOOSE_TEXTS", 1)
    client.force_login(viewer)
    url = reverse("corpus-concordance", args=[corpus.pk], query={"q": "the", "author": "A"})
    assert "being indexed" in client.get(url).text
    while work_once():
        pass
    assert "in 2 of 2 texts" in client.get(url).text


def test_lemmas_and_tags_are_searched_where_there_are_any(project):
    corpus = corpus_of(project, {"A_One.txt": "The old dogs ran home. She runs too."}, tag=True)
    add_files(corpus, {"A_Two.txt": "They run."})

    def found(typed, column):
        return [line.found for _, line in concordance(corpus.texts.all(), Phrase.parse(typed, column))[0:9]]

    assert found("run", "lemma") == ["ran", "runs"]
    assert found("DT JJ NN*", "tag") == found("det adj noun", "pos") == ["The old dogs"]


def test_phrases_are_read_as_the_texts_are(project):
    corpus = corpus_of(project, {"A_One.txt": "“Don’t go,” Zoë said—twice. 天下大乱"})
    for typed in ("don’t go,”", "ZOË SAID--twice", "下大"):
        assert concordance(corpus.texts.all(), Phrase.parse(typed)).total == 1


@pytest.mark.parametrize("typed", ["", "* *", "*ly", "word " * 41])
def test_a_search_that_cannot_be_made_says_why(typed):
    with pytest.raises(Refusal):
        Phrase.parse(typed)


def test_duplicates_and_overlaps_are_found(corpus, owner, client):
    add_files(corpus, {"C_Copy.txt": prose(0, 0).upper(), "C_Longer.txt": f"{prose(1, 2)} {prose(2, 9)}"})
    client.force_login(owner)
    url = reverse("corpus-checks", args=[corpus.pk])
    assert "Comparing the texts" in client.get(url).text
    index(corpus)
    pairs = client.get(url).context["duplicates"]
    assert {(frozenset([pair.text.name, pair.other.name]), pair.is_same) for pair in pairs} == {
        (frozenset(["A_One.txt", "C_Copy.txt"]), True),
        (frozenset(["B_Three.txt", "C_Longer.txt"]), False),
    }


def test_snippets_uncover_little_however_one_searches(project):
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefgh", k=4)) for _ in range(4000)]
    corpus = corpus_of(project, {"A_One.txt": " ".join(words)})
    shown = set()
    for first in "abcdefgh":
        for second in "abcdefgh":
            found = concordance(corpus.texts.all(), Phrase.parse(f"{first}{second}*"), closed={corpus.pk})
            assert (len(found), found.total) == (0, sum(word.startswith(first + second) for word in words))
            shown |= {at for _, line in found.snippets() for at in range(line.span.left, line.span.right)}
    assert 0 < len(shown) <= 20_000 / 40
    assert not concordance(corpus.texts.all(), Phrase.parse(" ".join(words[:2])), closed={corpus.pk}).searched


@pytest.mark.parametrize("indexed", [False, True])
def test_a_word_is_found_whether_or_not_the_text_is_segmented(project, owner, client, indexed):
    spaced = "我 去 图书馆 看 书 。 他 也 在 图书馆 。 图 很 大 。"
    corpus = corpus_of(
        project, {"A_Spaced.txt": spaced, "B_Plain.txt": spaced.replace(" ", "")}, language="zh"
    )
    if indexed:
        index(corpus)
    # The dictionary takes 去图 for a word here, and a hit is shown in whole words.
    for typed, times in {"图书馆": 4, "去 图书馆": 2, "图": 1 + 3, "书。他": 2}.items():
        found = concordance(corpus.texts.all(), Phrase.parse(typed))
        lines = [line.found.replace(" ", "") for _, line in [*found[0:1], *found[1:9]]]
        assert ([typed.replace(" ", "") in line for line in lines], found.text_count) == ([True] * times, 2)
    client.force_login(owner)
    for text in corpus.texts.all():
        page = client.get(text.get_absolute_url(), {"search": "图书馆"}).text
        assert page.count("图书馆</mark>") >= 2
    # In a closed text it is counted as one word, and never as a run of characters.
    assert concordance(corpus.texts.all(), Phrase.parse("图书馆"), closed={corpus.pk}).total == 2
    assert not concordance(corpus.texts.all(), Phrase.parse("馆看"), closed={corpus.pk}).searched
