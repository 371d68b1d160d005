import json
import random

import pytest
from django.urls import reverse

from corpora.curating import cuts, editing
from corpora.models import Version
from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.reading import Cut, Reading, disjoint
from tests.building import corpus_of, finished_run, prose

BOOK = (
    "The Project Gutenberg EBook of Tale\n\n*** START OF THIS PROJECT GUTENBERG EBOOK TALE ***\n\n"
    '"Reader," says the editor [12] kindly, "begin here."\n\nIt was a dark 🌑 night. It was cold.\n\n'
    "*** END OF THIS PROJECT GUTENBERG EBOOK TALE ***\n\nLicence words."
)
STORY = "It was a dark 🌑 night. It was cold."


@pytest.fixture
def text(project):
    return corpus_of(project, {"A_Tale.txt": BOOK}).texts.get()


def test_seams_give_back_any_source_and_its_cuts():
    draw = random.Random(1)
    for _ in range(500):
        source = "".join(draw.choices(["a", "bc", " ", "\n", "\n\n", ",", "é"], k=30))
        ranges = (sorted(draw.sample(range(len(source) + 1), 2)) for _ in range(draw.randint(1, 4)))
        reading = Reading(source, disjoint(Cut(a, b, f"why {a}") for a, b in ranges))
        seams = json.loads(json.dumps(cuts.seams_of(reading)))
        assert cuts.reading_of(reading.text, seams) == reading


def test_a_cut_is_restored_without_reading_the_file_again(text, monkeypatch):
    monkeypatch.delattr(intake, "read")
    assert "[12]" not in text.version.content
    editing.restore(text=text, seen=text.version_id, reason="Note marker")
    assert "the editor [12] kindly" in text.version.content
    assert "Licence" not in text.version.content


def test_cutting_by_words_takes_their_quotation_marks_and_can_be_undone(text):
    before = text.version.content
    editing.cut_between(text=text, seen=text.version_id, opening="reader", closing="begin here")
    assert text.version.content == STORY
    editing.restore(text=text, seen=text.version_id, reason=cuts.BY_HAND)
    assert text.version.content == before


def test_a_selection_is_widened_to_whole_words(text):
    at = text.version.content.index("dark")
    editing.cut(text=text, seen=text.version_id, start=at + 1, end=at + 6)
    assert text.version.content.endswith("It was a night. It was cold.")


@pytest.mark.parametrize(
    ("opening", "closing", "cause"),
    [
        ("It was", "", "2 times"),
        ("absent", "", "not in the text"),
        ("cold", "dark", "after"),
        ("Reader", "", "whole"),
    ],
)
def test_an_unclear_cut_changes_nothing(text, opening, closing, cause):
    with pytest.raises(Refusal, match=cause):
        editing.cut_between(text=text, seen=text.version_id, opening=opening, closing=closing)
    assert Version.objects.count() == 1


def test_a_cut_made_on_an_outdated_page_is_refused(text):
    seen = text.version_id
    editing.cut(text=text, seen=seen, start=0, end=5)
    with pytest.raises(Refusal, match="changed since"):
        editing.cut(text=text, seen=seen, start=10, end=15)


def test_a_files_own_tags_survive_cutting_and_restoring(project):
    words = [("Dogs", "dog"), ("ran", "run"), ("home", "home")]
    rows = [f"{n}\t{form}\t{lemma}\tX\tT{n}\t_\t_\t_\t_\t_" for n, (form, lemma) in enumerate(words, 1)]
    text = corpus_of(project, {"A_One.conllu": "\n".join(rows) + "\n\n"}).texts.get()

    def lemmas():
        return text.version.annotations.get(layer="tagged").tokens()["lemma"].values()

    editing.cut(text=text, seen=text.version_id, start=5, end=8)
    assert lemmas() == ["dog", "home"]
    editing.restore(text=text, seen=text.version_id, numbers=[0])
    assert lemmas() == ["dog", "run", "home"]


def test_the_page_shows_the_words_before_and_after(text, owner, client):
    client.force_login(owner)
    # 15 words stay; the header has 6 + 7, and the footer 7 + 2.
    assert "37 before cuts, <strong>15 analysed" in client.get(text.get_absolute_url()).text
    assert "Licence words." in client.get(reverse("text-cuts", args=[text.pk])).text
    assert b"".join(client.get(reverse("text-original", args=[text.pk]))) == BOOK.encode()


def test_a_finished_run_keeps_its_text_through_cuts_and_deletion(corpus, owner, client):
    run, text = finished_run(corpus, owner), corpus.texts.get(name="A_One.txt")
    client.force_login(owner)
    client.post(reverse("cut-text", args=[text.pk]), {"seen": text.version_id, "start": 0, "end": 500})
    page = reverse("run-text", args=[run.pk, 0])
    assert "it has changed since" in client.get(page).text
    client.post(reverse("delete-corpus", args=[corpus.pk]))
    assert prose(0, 0) in client.get(page).text
    assert Version.objects.count() == 5
