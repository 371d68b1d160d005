import pytest
from django.urls import reverse

from corpora.curating import labelling, pooling
from corpora.curating.removal import delete_texts
from corpora.models import Text, Version
from stylolib.errors import Refusal
from tests.building import add_files, corpus_of, finished_run, prose


@pytest.fixture
def change(client, editor, corpus):
    client.force_login(editor)

    def post(names, query="", **data):
        ticked = list(corpus.texts.filter(name__in=names).values_list("pk", flat=True))
        url = reverse("change-texts", args=[corpus.pk]) + query
        return client.post(url, {"texts": ticked, **data}, follow=True).text

    return post


def test_bulk_changes(change, corpus, project):
    both = ["A_One.txt", "A_Two.txt"]
    change(both, change="author", value="Zola")
    change(both, change="work", value="Letters")
    change(both, change="language", value="French")
    change(both, change="field", field="Genre", value="letter")
    change(["A_Two.txt"], change="field", field="genre", value="")
    one, two = corpus.texts.filter(name__in=both)
    assert (one.author_name, one.work, one.work.title, one.language) == ("Zola", two.work, "Letters", "fr")
    assert (one.fields, two.fields) == ({"genre": "letter"}, {})
    assert project.activities.filter(did="gave 2 texts to Zola in").exists()
    change([], "?author=B", all="on", change="author", value="Anonymous")
    assert [author.name for author in corpus.authors.all()] == ["Zola"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"change": "author"}, "Type the author"),
        ({"change": "language", "value": "Elvish"}, "not a known language"),
        ({"change": "field", "field": "Author", "value": "X"}, "not a free field"),
        ({"change": "pool", "value": "many"}, "words in a sample"),
    ],
)
def test_a_bad_change_says_why(change, data, cause):
    assert cause in change(["A_One.txt"], **data)


def test_texts_of_another_corpus_cannot_be_slipped_in(change, project):
    other = corpus_of(project, {"Z_One.txt": "Some words."}).texts.get()
    assert "nothing was changed" in change([], texts=[other.pk], change="questioned")
    assert Text.objects.get(pk=other.pk).author_name == "Z"


def test_deleting_asks_first_and_names_the_runs(change, corpus, owner):
    finished_run(corpus, owner)
    assert "1 run" in change(["A_One.txt"], change="delete")
    assert corpus.texts.count() == 5
    change(["A_One.txt"], change="delete", confirmed="")
    assert corpus.texts.count() == 4


def test_spellings_are_offered_and_merged(project, owner, client):
    corpus = corpus_of(
        project, {"Jane Austen_Emma.txt": "One text.", "Austen, J._Persuasion.txt": "Another."}
    )
    client.force_login(owner)
    [group] = client.get(reverse("corpus-checks", args=[corpus.pk])).context["spellings"]
    client.post(
        reverse("merge-authors", args=[corpus.pk]), {"authors": list(dict(group)), "name": "Jane Austen"}
    )
    assert {text.author_name for text in corpus.texts.all()} == {"Jane Austen"}


def test_the_second_of_two_editors_is_told(corpus, owner, client):
    client.force_login(owner)
    text = corpus.texts.first()
    url = reverse("edit-text", args=[text.pk])
    form = {"seen": client.get(url).context["form"]["seen"].value(), "work": "One", "language": "en"}
    client.post(url, form | {"author": "First", "new_field": "Year", "new_value": "1850"})
    assert "Someone else changed this" in client.post(url, form | {"author": "Second"}).text
    text.refresh_from_db()
    assert (text.author_name, text.fields) == ("First", {"year": "1850"})


LETTERS = {f"A_Letter {n}.txt": prose(0, n, 60) for n in range(7)}
CHAPTERS = {f"A_Novel_{n}.txt": prose(0, 10 + n, 60) for n in range(6)}
OTHERS = {"Unknown_X.txt": prose(1, 0, 60), "Unknown_Y.txt": prose(1, 1, 60), "A_Long.txt": prose(0, 99)}


@pytest.fixture
def pooled(project):
    corpus = corpus_of(project, LETTERS | CHAPTERS | OTHERS)
    pooling.pool(corpus=corpus, texts=corpus.texts.all(), words=180)
    return corpus


def test_samples_take_the_place_of_their_parts_and_respect_works(pooled):
    texts = list(pooled.texts.with_labels())
    assert sorted((text.work.title[:6], text.version.word_count) for text in texts) == [
        ("Long", 600),
        ("Novel", 180),
        ("Novel", 180),
        ("Pooled", 180),
        ("Pooled", 240),
        ("X", 60),
        ("Y", 60),
    ]
    for content in (LETTERS | CHAPTERS).values():
        assert sum(content in text.version.content for text in texts) == 1
    with pytest.raises(Refusal, match="nothing to pool"):
        pooling.pool(corpus=pooled, texts=texts, words=180)


def test_parts_cannot_come_back_beside_their_sample(pooled):
    batch = add_files(pooled, LETTERS | {"A_Letter 0.txt": "Corrected."})
    assert sorted(batch.uploads.values_list("outcome", flat=True)) == ["refused"] + ["unchanged"] * 6
    assert pooled.texts.count() == 7


def test_undoing_brings_the_parts_back_under_the_samples_author(pooled, owner, client):
    sample = pooled.texts.get(version__word_count=240)
    labelling.set_author(corpus=pooled, texts=[sample], author="B")
    client.force_login(owner)
    client.post(reverse("unpool", args=[sample.pk]))
    assert [text.name for text in pooled.texts.filter(work__author__name="B")] == list(LETTERS)[3:]


def test_purging_a_text_reaches_a_runs_copy_of_the_sample_that_held_it(pooled, owner, client):
    finished_run(pooled, owner, "describe")
    sample = pooled.texts.get(version__word_count=240)
    client.force_login(owner)
    client.post(reverse("unpool", args=[sample.pk]))
    name, content = list(LETTERS.items())[3]
    delete_texts(corpus=pooled, user=owner, texts=[pooled.texts.get(name=name)], purge=True)
    assert not Version.objects.filter(content__contains=content).exists()
