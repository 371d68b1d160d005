import html
import re

import pytest
from django.urls import reverse

from corpora.curating import removal
from corpora.editions import surveying
from corpora.models import Author, EditionSurvey, Work
from tests.building import add_files, corpus_of, finished_run, work_off
from tests.editions import composed, old_spelling

pytestmark = pytest.mark.django_db


def files(edit=str, authors="ABCD"):
    return {
        f"{name}_{title}.txt": (edit if name == authors[0] else str)(composed(style, work))
        for style, name in enumerate(authors)
        for work, title in enumerate(["One", "Two", "Three"])
    }


@pytest.fixture
def checks(client, owner):
    def surveyed(corpus):
        client.force_login(owner)
        url = reverse("corpus-checks", args=[corpus.pk])
        assert "Comparing the editions" in client.get(url).text
        work_off()
        return html.unescape(client.get(url).text.partition('id="editions"')[2])

    return surveyed


def test_the_page_has_a_runs_findings_and_each_link_finds_its_word(project, owner, client, checks):
    texts = files(lambda text: old_spelling(text).replace(";", ",").replace("ss", "ß"))
    corpus = corpus_of(project, texts | {"Unknown_Letter.txt": composed(1, 9)})
    page = checks(corpus)
    report = finished_run(corpus, owner, method="auto", use_tags=False).report
    [table] = (
        block
        for section in report.sections
        for block in section.blocks
        if getattr(block, "title", "") == "Differences between the editions"
    )
    cells = [re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", page)]
    assert cells == [cell for row in table.rows for cell in row]
    assert {"“u” for “v”", "next to no “;”"} <= {cell.partition(",")[0] for cell in cells}
    links = re.findall(r'<a href="([^"]*concordance[^"]*)"', page)
    assert len(links) > 8
    assert all(client.get(link).context["found"].total for link in links)


def test_the_findings_follow_labels_and_keep_languages_apart(project, checks):
    corpus = corpus_of(project, files())
    add_files(corpus, files(old_spelling, "E"), language="fr")
    page = checks(corpus)
    assert "No convention of spelling" in page
    assert "once there are known texts by two authors" in page
    corpus.texts.update(language="en")
    assert "<td>E</td>" in checks(corpus)
    Author.objects.filter(name="E").update(name="Printer")
    assert "<td>Printer</td>" in checks(corpus)
    Work.objects.filter(author__name="Printer").update(author=None)
    assert "No convention of spelling" in checks(corpus)


def test_texts_without_punctuation_are_named(project, checks):
    corpus = corpus_of(project, files() | {"Unknown_Bare.txt": re.sub("[,;.]", "", composed(0, 8))})
    page = checks(corpus)
    assert "1 text has lost its punctuation: Unknown_Bare.txt." in page
    assert "ignore it in every text" not in page
    add_files(corpus, {"B_Bare.txt": re.sub("[,;.]", "", composed(1, 8))})
    assert "ignore it in every text" in checks(corpus)


def test_a_purge_takes_the_findings_even_while_they_are_being_made(project, owner, checks, monkeypatch):
    def purge(name):
        removal.delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.get(name=name)], purge=True)

    corpus = corpus_of(project, files(old_spelling))
    checks(corpus)
    purge("A_One.txt")
    assert not EditionSurvey.objects.all()

    surveyed = surveying.surveyed
    monkeypatch.setattr(surveying, "surveyed", lambda *given: (surveyed(*given), purge("A_Two.txt"))[0])
    assert "Comparing the editions" in checks(corpus)
    assert not EditionSurvey.objects.all()
