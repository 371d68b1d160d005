import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from analysis.runs.submitting import submit
from corpora import tagging
from corpora.browsing import passages
from corpora.browsing.criteria import Criteria
from corpora.curating import labelling
from corpora.models import Corpus, Selection
from projects.services import create_project
from stylolib.errors import Refusal
from tests.building import add_files, corpus_of, finished_run, prose, work_off

TABS = [
    "corpus",
    "corpus-texts",
    "corpus-concordance",
    "corpus-frequencies",
    "corpus-export",
    "corpus-checks",
]
SHEET = "file,year,genre\nA_One,1847,novel\nA_Two,c. 1851,letter\nB_Three,1860-05-01,novel\nB_Four,?,novel"


def reader_of(response):
    return re.search(r'<div id="reader".*?>(.*?)</div>', response.text, re.S)[1]


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.fixture
def as_owner(client, owner):
    client.force_login(owner)
    return client


def test_the_pages_of_a_text_add_up_to_it(corpus, as_owner, monkeypatch):
    monkeypatch.setattr(passages, "PAGE_CHARACTERS", 500)
    monkeypatch.setattr(passages, "RUN_ON", 50)
    url = corpus.texts.get(name="A_One.txt").get_absolute_url()
    count = as_owner.get(url).context["reader"].passage.page_count
    pages = [plain(reader_of(as_owner.get(url, {"part": part + 1}))) for part in range(count)]
    assert count > 4
    assert "".join(pages) == prose(0, 0)
    for start in (499, 500, 501, 1400):
        marked = re.search(
            '<mark id="marked">(.*?)</mark>', as_owner.get(url, {"start": start, "end": start + 1}).text
        )
        assert marked[1] == prose(0, 0)[start]


def test_the_reader_has_tags_and_trees_and_keeps_markup_as_text(project, as_owner):
    content = "The old dogs ran into the garden. She wrote <b>x</b> & left."
    text = corpus_of(project, {"A_One.txt": content}, tag=True).texts.get()
    markup = reader_of(as_owner.get(text.get_absolute_url(), {"start": 9, "end": 14}))
    assert plain(markup) == content
    assert '<mark id="marked"><span data-note="dog · NOUN · NNS">dogs</span> <span' in markup
    first, _ = re.findall('class="tree" href="(.*?)"', markup)
    tree = as_owner.get(text.get_absolute_url() + first).context
    assert [form for form, *_ in tree["tokens"]] == [
        "The",
        "old",
        "dogs",
        "ran",
        "into",
        "the",
        "garden",
        ".",
    ]
    assert {"nx -> dt jj nns", "pp -> in nx:"} <= set(tree["rules"])
    assert "dt jj nns" in " ".join(tree["stream"])


def test_a_runs_text_lists_a_phrase(corpus, owner, as_owner):
    run = finished_run(corpus, owner)
    response = as_owner.get(reverse("run-text", args=[run.pk, 0]), {"search": ". the"})
    count = len(re.findall(r"\. The\b", prose(0, 0)))
    assert (
        response.context["reader"].search.page.paginator.count
        == reader_of(response).count("<mark")
        == count
        > 0
    )


def test_the_dashboard_explains_tagging_and_retags(corpus, as_owner, monkeypatch):
    def refuse(*_):
        raise Refusal("The model is away.")

    add_files(corpus, {"C_List.txt": "Litwo, ojczyzno moja."}, language="xx")
    with monkeypatch.context() as patch:
        patch.setattr(tagging, "tag", refuse)
        tagging.retag(corpus.texts.filter(name="A_One.txt"))
        work_off()
    page = as_owner.get(corpus.get_absolute_url())
    assert page.context["totals"] == {"texts": 6, "works": 6, "words": 3003}
    assert "The model is away." in page.text
    assert "no tagger for “xx”" in page.text
    as_owner.post(reverse("retag", args=[corpus.pk]))
    work_off()
    assert "5 tagged" in as_owner.get(corpus.get_absolute_url()).text


@pytest.mark.parametrize(
    ("criteria", "works"),
    [
        ({"authors": ["A", ""]}, {"One", "Two", "Five"}),
        ({"authors": [""]}, {"Five"}),
        ({"year_from": 1850}, {"Two", "Three"}),
        ({"year_to": 1851, "fields": {"genre": ["novel", "play"]}}, {"One"}),
        ({"fields": {"genre": ["letter"]}, "keep_questioned": True}, {"Two", "Five"}),
        ({"title": "_t"}, {"Two", "Three"}),
    ],
)
def test_filters(corpus, as_owner, criteria, works):
    add_files(corpus, {"m.csv": SHEET})
    page = as_owner.get(f"{reverse('corpus-texts', args=[corpus.pk])}?{Criteria(**criteria).to_query()}")
    assert {text.work.title for text in page.context["texts"]} == works


def test_a_selection_spans_corpora_while_they_are_shared(corpus, project, outsider, as_owner):
    elsewhere = create_project(owner=outsider, name="Elsewhere")
    shared, private = (corpus_of(elsewhere, {"A_Six.txt": prose(0, 6)}) for _ in range(2))
    shared.shared_with.add(project)
    url, form = reverse("new-selection", args=[project.pk]), {"name": "By A", "author": "A"}
    assert as_owner.post(url, form | {"corpora": [private.pk]}).context["form"].errors
    page = as_owner.post(url, form | {"corpora": [corpus.pk, shared.pk]}, follow=True)
    assert page.context["totals"]["texts"] == 3
    selection = Selection.objects.get()
    assert (
        "in 3 of 3 texts"
        in as_owner.get(reverse("selection-concordance", args=[selection.pk]), {"q": "the"}).text
    )
    as_owner.post(
        reverse("edit-selection", args=[selection.pk]), form | {"corpora": [shared.pk], "author": ["A", "B"]}
    )
    selection.refresh_from_db()
    assert (selection.rule.authors, selection.texts().count()) == (["A", "B"], 1)
    shared.shared_with.clear()
    assert not selection.texts().exists()


def test_analyse_only_gives_no_text_and_hides_the_owning_project(corpus, outsider, client):
    theirs = create_project(owner=outsider, name="Theirs")
    corpus.shared_with.add(theirs)
    Corpus.objects.update(analyse_only=True)
    run = submit(
        project=theirs, user=outsider, kind="attribute", options={"method": "delta"}, texts=corpus.texts.all()
    )
    text = corpus.texts.get(name="A_One.txt")
    client.force_login(outsider)
    query = {"q": "the", "search": "the", "start": 1, "end": 900}
    pages = [
        text.get_absolute_url(),
        reverse("run-text", args=[run.pk, 0]),
        *(reverse(t, args=[corpus.pk]) for t in TABS),
    ]
    for url in pages:
        page = client.get(url, query)
        assert page.status_code == 200
        assert "The letters" not in page.text
        assert not any(prose(0, 0)[at : at + 100] in plain(page.text) for at in range(0, 2000, 50))
    for url in (
        *(reverse(name, args=[text.pk]) for name in ("text-cuts", "text-original")),
        reverse("sentence", args=[text.pk, 0]),
        reverse("run-sentence", args=[run.pk, 0, 0]),
        reverse("corpus-export", args=[corpus.pk], query={"format": "csv"}),
        reverse("corpus-concordance", args=[corpus.pk], query={"q": "the", "download": "csv"}),
    ):
        assert client.get(url).status_code == 403


def test_a_corpus_without_a_project_serves_its_curator(outsider, client):
    corpus = corpus_of(None, {"A_One.txt": prose(0, 0)})
    outsider.is_staff = True
    outsider.save()
    client.force_login(outsider)
    urls = [corpus.texts.get().get_absolute_url(), *(reverse(tab, args=[corpus.pk]) for tab in TABS)]
    assert {client.get(url).status_code for url in urls} == {404}
    corpus.curators.add(outsider)
    assert {client.get(url).status_code for url in urls} == {200}


def test_odd_query_strings_break_no_page(corpus, as_owner):
    keys = [
        "q",
        "search",
        "by",
        "page",
        "part",
        "start",
        "end",
        "year_from",
        "author",
        "field:\0",
        "title",
        "reason",
    ]
    urls = [corpus.texts.first().get_absolute_url(), *(reverse(tab, args=[corpus.pk]) for tab in TABS)]
    for value in ("\0", "9" * 5000, "²", "%|"):
        assert {as_owner.get(url, dict.fromkeys(keys, value)).status_code for url in urls} == {200}
        assert as_owner.get(urls[3], {"q": value}).status_code == 200


def test_the_number_of_queries_does_not_grow_with_the_texts(corpus, as_owner):
    def counts():
        batch = add_files(corpus, {f"C{n}_T.txt": prose(n, n, 240) for n in range(corpus.texts.count() * 2)})
        labelling.set_field(corpus=corpus, texts=corpus.texts.all(), name="genre", value="letter")
        urls = [
            batch.get_absolute_url(),
            *(reverse(tab, args=[corpus.pk], query={"q": "the"}) for tab in TABS),
        ]
        as_owner.get(urls[-1])
        work_off()
        found = []
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                as_owner.get(url)
            found.append(len(queries))
        return found

    assert counts() == counts()


def test_seeing_the_review_clears_the_notice_of_the_upload(corpus, owner, as_owner):
    pasted = as_owner.post(reverse("paste", args=[corpus.pk]), {"title": "Note", "text": prose(1, 9)})
    work_off()
    notice = owner.notices.filter(path=pasted.url, read=False)
    assert notice.exists()
    as_owner.get(pasted.url)
    assert not notice.exists()


def test_a_text_says_what_its_state_is_the_state_of(corpus, as_owner):
    page = as_owner.get(corpus.texts.first().get_absolute_url())
    assert re.search("Lemmas and tags(waiting|tagged|untagged)", plain(page.text))
