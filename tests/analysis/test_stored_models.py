"""`auto` keeps what it learned for the next question on the same known texts."""

import pytest

from analysis.models import FeatureVector
from analysis.runs.actions import delete_run
from analysis.storage.store import TOGETHER
from corpora.curating import removal
from corpora.curating.labelling import set_author
from corpora.models import Annotation
from stylolib.methods.auto import learned, streams
from stylolib.methods.auto.known import Known
from tests.building import add_files, corpus_of, finished_run, prose
from tests.projects.test_purging import tables_holding

PAIRS = [
    (word, word.replace("our", "or")) for word in ("colour", "honour", "labour", "favour", "rumour", "vigour")
]


def files(edit=lambda text, author: text, words=1700):
    known = {
        f"{author}_Work {'xy'[work]}.txt": edit(prose(style, work, words), author)
        for style, author in enumerate("ABC")
        for work in range(2)
    }
    return known | {"Unknown_One.txt": edit(prose(1, 50), "B")}


def respelt(text, author):
    return text.replace(". ", f" {' '.join(pair[author == 'A'] for pair in PAIRS)}. ")


def typed(text, author):
    return text.replace(". ", {"A": "!! ", "B": "… :) ", "C": " :) "}[author])


@pytest.fixture
def readings(monkeypatch):
    """One item for each time that a model was learned."""
    calls, read = [], Known.read
    monkeypatch.setattr(Known, "read", lambda *given: calls.append(1) or read(*given))
    return calls


def ask(corpus, owner, kind="attribute", **options):
    return finished_run(corpus, owner, kind, **{"method": "auto", "use_tags": False, **options})


def stored():
    return FeatureVector.objects.filter(key=TOGETHER)


@pytest.mark.parametrize(
    ("texts", "options", "sign"),
    [
        (files(), {"use_tags": True}, "Syntax"),
        (files(), {"use_tags": True, "most_tagged": 5000, "stop_list": "river"}, "Grammar"),
        (files(respelt), {}, "Differences between the editions"),
        (files(typed), {}, "an ellipsis in one character"),
    ],
    ids=["tagged", "word classes", "levelled", "typed"],
)
def test_a_stored_model_gives_the_very_report_of_a_fresh_one(
    project, owner, readings, monkeypatch, texts, options, sign
):
    monkeypatch.setattr(streams, "FEWEST_WORDS_FOR_LEXICON", 5000)
    corpus = corpus_of(project, texts)
    ask(corpus, owner, **options)
    # Its name comes first, so every known text changes its place in the run.
    add_files(corpus, {"0.txt": prose(2, 51)}, questioned=True)
    again = ask(corpus, owner, **options)
    assert len(readings) == 1
    stored().delete()
    assert again.result == ask(corpus, owner, **options).result
    assert len(readings) == 2
    assert sign in again.result


def test_whatever_could_change_the_model_has_it_learned_again(project, owner, readings, monkeypatch):
    corpus = corpus_of(project, files())
    texts = corpus.texts.order_by("name")
    changes = [
        lambda: None,
        lambda: set_author(corpus=corpus, texts=list(texts[:2]), author="D"),
        lambda: add_files(corpus, {texts[1].name: prose(0, 9, 1700)}),
        lambda: texts.filter(name__startswith="B").update(fields={"device": "phone"}),
        lambda: monkeypatch.setattr(learned, "CODE_VERSION", "the next"),
    ]
    for change in changes:
        change()
        ask(corpus, owner)
    for options in ({"seed": 1}, {"names": "River"}, {"replacements": "whilst, while"}):
        ask(corpus, owner, **options)
    assert len(readings) == len(changes) + 3
    ask(corpus, owner, closed_set=True, only_text="Unknown_One.txt")
    assert len(readings) == len(changes) + 3


def test_a_model_too_large_to_store_is_learned_each_time(project, owner, readings, monkeypatch):
    monkeypatch.setattr(learned, "MOST_BYTES_STORED", 100)
    corpus = corpus_of(project, files())
    assert ask(corpus, owner).result == ask(corpus, owner).result
    assert len(readings) == 2


@pytest.mark.parametrize("purge", [True, False])
def test_a_model_does_not_outlast_any_of_its_texts(project, owner, purge):
    corpus = corpus_of(project, files() | {"C_Diary.txt": f"{prose(2, 9)} Quagga."})
    run = ask(corpus, owner)
    assert b"quagga" in bytes(stored().get().data)
    removal.delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.get(name="C_Diary.txt")], purge=purge)
    if not purge:
        delete_run(run=run, user=owner)
    assert "FeatureVector" not in tables_holding("quagga")


def test_no_fold_wants_tags_that_the_job_did_not_wait_for(project, owner):
    run = ask(corpus_of(project, files()), owner, "evaluate", use_tags=True, most_tagged=10_000)
    assert run.report.data["total"] == 6
    assert not Annotation.objects.filter(layer="tagged").exists()
