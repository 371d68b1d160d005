import pytest
from django.urls import reverse

from analysis.models import FeatureVector, Run
from analysis.runs.submitting import submit
from corpora.curating.labelling import set_author
from corpora.models import Annotation
from projects.models import Job
from stylolib.errors import Refusal
from stylolib.features.terms import Terms
from tests.building import add_files, corpus_of, finished_run, prose, work_off


def queued(corpus, user, texts=None, kind="attribute", **options):
    texts = corpus.texts.with_labels() if texts is None else texts
    return submit(
        project=corpus.project, user=user, kind=kind, options={"method": "delta", **options}, texts=texts
    )


def test_a_run_on_forms_neither_waits_for_nor_starts_the_tagger(corpus, owner):
    run = finished_run(corpus, owner)
    assert run.report.data["results"][0]["author"] == "B"
    assert run.libraries.keys() >= {"stylosite", "numpy"}
    assert not Annotation.objects.filter(layer="tagged").exists()


def test_a_run_on_lemmas_waits_for_tagging_which_happens_once(corpus, owner):
    first, second = (queued(corpus, owner, unit="lemma") for _ in range(2))
    assert first.job.progress() == (0, "Tagging the texts: 0 of 5 done")
    work_off()
    assert Job.objects.filter(kind="tag_text").count() == 5
    second = Run.objects.get(pk=second.pk)
    assert second.report.data["results"][0]["author"] == "B"
    assert second.libraries["tagger"].startswith("en_core_web_sm")


def test_a_runs_address_is_its_route():
    assert Run(pk=7).get_absolute_url() == reverse("run", args=[7])


def test_counts_are_stored_and_reused(corpus, owner, monkeypatch):
    first = finished_run(corpus, owner)
    stored = FeatureVector.objects.count()
    monkeypatch.delattr(Terms, "count")
    assert finished_run(corpus, owner).result == first.result
    assert FeatureVector.objects.count() == stored > 0


def test_a_queued_run_keeps_the_texts_and_labels_that_it_was_given(corpus, owner):
    expected = finished_run(corpus, owner).result
    run = queued(corpus, owner)
    Job.objects.filter(pk=run.job_id).update(priority=Job.Priority.BACKGROUND)
    set_author(corpus=corpus, texts=list(corpus.texts.filter(name__startswith="B")), author="Z")
    add_files(corpus, {"Unknown_Five.txt": prose(0, 50)})
    assert Run.objects.get(pk=run.pk).result == expected


@pytest.mark.parametrize(
    ("names", "options", "reason"),
    [
        ("^$", {}, "no texts"),
        ("^[AU]", {}, "at least 2 authors, and the texts have only A"),
        ("^[AB]", {}, "no questioned text"),
        (".", {"mfws": 1}, "no option “mfws” here: did you mean mfw"),
        (".", {"mfw": 0}, "mfw cannot be “0”: it should be greater than or equal to 1"),
        (".", {"method": "tarot"}, "no method “tarot”"),
        (".", {"kind": "tarot"}, "no job type “tarot”"),
    ],
)
def test_an_impossible_job_is_refused_before_it_is_queued(corpus, owner, names, options, reason):
    with pytest.raises(Refusal, match=reason):
        queued(corpus, owner, corpus.texts.filter(name__regex=names), **options)
    assert not Job.objects.filter(finished=None).exists()


def test_a_language_with_no_tagger_has_forms_but_no_lemmas(project, owner):
    files = {"A_1.txt": prose(0, 0), "B_1.txt": prose(1, 0), "Unknown_1.txt": prose(1, 1)}
    corpus = corpus_of(project, files, language="la")
    assert finished_run(corpus, owner).report.data["results"][0]["author"] == "B"
    with pytest.raises(Refusal, match="none for the language la"):
        queued(corpus, owner, unit="lemma")


def test_one_book_under_two_titles_is_held_out_as_one_work(corpus, owner):
    add_files(
        corpus, {"C_First edition.txt": prose(2, 0), "C_Reprint.txt": f"{prose(2, 1, 60)} {prose(2, 0)}"}
    )
    data = finished_run(corpus, owner, "evaluate").report.data
    assert (data["total"], data["untested_authors"]) == (4, ["C"])
