"""Selections, labels and texts stay what they were through merges, renames and new uploads."""

import pytest
from django.urls import reverse

from corpora.curating import labelling, removal
from corpora.intake import importing
from corpora.models import Corpus, Selection
from corpora.search.phrases import Phrase
from projects.models import User
from stylolib.errors import Refusal
from tests.building import add_files, corpus_of, finished_run, prose

pytestmark = pytest.mark.django_db


def merge(corpus, client):
    add_files(corpus, {"Anne_Six.txt": prose(0, 6)})
    labelling.merge_authors(corpus=corpus, authors=list(corpus.authors.exclude(name="B")), name="Anne")
    corpus.texts.get(name="Anne_Six.txt").delete()


def give(corpus, client):
    labelling.set_author(corpus=corpus, texts=list(corpus.texts.filter(name__startswith="A_")), author="Anne")


def send_a_sheet(corpus, client):
    add_files(corpus, {"metadata.csv": "file,author\nA_One.txt,Anne\nA_Two.txt,Anne"})


def rename_in_the_admin(corpus, client):
    client.force_login(User.objects.create_superuser("root"))
    client.post(
        reverse("admin:corpora_author_change", args=[corpus.authors.get(name="A").pk]), {"name": "Anne"}
    )


@pytest.mark.parametrize("rename", [merge, give, send_a_sheet, rename_in_the_admin])
def test_a_selection_follows_its_author(client, corpus, project, rename):
    other = corpus_of(project, {"A_Elsewhere.txt": prose(0, 9)}, name="Other")
    selection = Selection.objects.create(project=project, name="Hers", criteria={"authors": ["A"]})
    selection.corpora.set([corpus, other])
    rename(corpus, client)
    found = {(text.name, text.author_name) for text in Selection.objects.get().texts()}
    assert found == {("A_One.txt", "Anne"), ("A_Two.txt", "Anne"), ("A_Elsewhere.txt", "A")}


def test_a_selection_does_not_follow_texts_to_another_author(corpus, project):
    Selection.objects.create(project=project, name="Hers", criteria={"authors": ["A"]}).corpora.add(corpus)
    labelling.set_author(corpus=corpus, texts=list(corpus.texts.filter(name__startswith="A_")), author="B")
    assert not Selection.objects.get().texts()


def test_a_corrected_file_needs_no_folder_and_keeps_a_chosen_language(project):
    names = ("Anne/Essay.txt", "Anne/Tale.txt", "Anne/Note.txt", "Bea/Note.txt")
    files = {name: prose(0, seed) for seed, name in enumerate(names)}
    corpus = corpus_of(
        project, files | {"Anne/Tale.txt": "Il était une fois un roi qui avait trois filles."}, language=""
    )
    labelling.set_language(corpus=corpus, texts=[corpus.texts.get(name="Anne/Essay.txt")], language="la")
    add_files(
        corpus, {name: prose(1, 5) + name for name in ("Essay.txt", "Tale.txt", "Note.txt")}, language=""
    )
    languages = dict(corpus.texts.values_list("name", "language"))
    assert languages == dict.fromkeys([*names, "Note.txt"], "en") | {"Anne/Essay.txt": "la"}
    assert corpus.texts.get(name="Anne/Essay.txt").version.content.endswith("Essay.txt")


def test_texts_that_are_pasted_under_one_title_are_all_kept(client, corpus, owner):
    client.force_login(owner)
    for seed in (1, 2, 1):
        client.post(reverse("paste", args=[corpus.pk]), {"title": "Note", "text": prose(0, seed)})
    add_files(corpus, {})
    pasted = {text.name: text.version.content for text in corpus.texts.filter(name__contains="Note")}
    assert pasted == {"Unknown_Note.txt": prose(0, 1), "Unknown_Note (2).txt": prose(0, 2)}


def test_two_authors_texts_are_not_made_one_work(corpus):
    with pytest.raises(Refusal, match="the same author, and these are of A and B"):
        labelling.set_work(corpus=corpus, texts=list(corpus.texts.exclude(work__author=None)), title="Both")


def test_deleting_a_text_whose_file_is_being_read_spares_the_other_files(corpus, owner, monkeypatch):
    def read_and_delete(batch, upload, *rest, read=importing._draft):
        if upload.name == "A_One.txt":
            removal.delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.get(name=upload.name)])
        return read(batch, upload, *rest)

    monkeypatch.setattr(importing, "_draft", read_and_delete)
    add_files(corpus, {"A_One.txt": prose(0, 10), "A_Two.txt": prose(0, 11)})
    assert [text.version.content for text in corpus.texts.filter(name__startswith="A_")] == [prose(0, 11)]


def test_an_owner_purges_a_text_after_deleting_it(client, corpus, owner):
    run, text = finished_run(corpus, owner, "describe"), corpus.texts.get(name="A_One.txt")
    removal.delete_texts(corpus=corpus, user=owner, texts=[text])
    client.force_login(owner)
    page = reverse("deleted-texts", args=[corpus.pk])
    assert page in client.get(corpus.get_absolute_url()).text
    assert "loses “Corpus statistics”" in client.post(page, {"names": "A_One.txt"}).text
    client.post(page, {"names": "A_One.txt", "confirmed": ""})
    assert [one.name for one in run.texts.filter(version__content="")] == ["A_One.txt"]
    assert page not in client.get(corpus.get_absolute_url()).text


def test_a_shared_corpus_leads_back_to_the_project_that_it_was_opened_from(client, project, owner):
    shared = Corpus.objects.create(name="Everyone's", site_wide=True)
    add_files(shared, {"C_One.txt": prose(2, 0)})
    client.force_login(owner)
    link = f"{shared.get_absolute_url()}?project={project.pk}"
    assert link in client.get(project.get_absolute_url()).text
    for address in (link, reverse("corpus-texts", args=[shared.pk])):
        page = client.get(address).text
        assert f"{reverse('questions', args=[project.pk])}?corpora={shared.pk}" in page
        assert project.name in page
        assert "Rename or delete" not in page


def test_a_refused_cut_keeps_what_was_typed(client, corpus, owner):
    client.force_login(owner)
    text = corpus.texts.first()
    form = {"seen": text.version_id, "opening": "not in this text", "closing": ""}
    assert (
        'value="not in this text"' in client.post(reverse("cut-text", args=[text.pk]), form, follow=True).text
    )


def test_a_search_may_stand_in_quotation_marks_and_a_lemma_before_a_mark():
    assert Phrase.parse('"of the people"') == Phrase.parse("“of the people”") == Phrase.parse("of the people")
    assert Phrase.parse("be,", "lemma") == Phrase.parse("be ,", "lemma")
    assert len(Phrase.parse('" he said')) == 3
