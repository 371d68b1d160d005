import io
from html import unescape

import pytest
from django.apps import apps
from django.urls import reverse

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.comments import add_comment
from analysis.models import FeatureVector, Run
from analysis.runs import actions
from analysis.runs.removal import delete_project
from analysis.runs.submitting import submit
from analysis.storage.store import DatabaseStore
from corpora.curating import editing, pooling, removal
from corpora.intake.importing import receive
from corpora.models import Annotation, Corpus, Segment, Text, Upload, Version
from corpora.search.indexing import request_index
from projects.models import Job, User
from projects.services import create_project
from stylolib.errors import Refusal
from stylolib.reading.batches import Entry
from tests.building import add_files, finished_run, prose, work_off

pytestmark = pytest.mark.django_db

SECRET = "zanzibar"
NAME = "B_Diary.txt"


def confiding(seed, words=600):
    return prose(1, seed, words).replace(". ", f". The {SECRET} came. ")


def tables_holding(word):
    """Of every table, in text or in bytes."""
    return {
        model.__name__
        for model in apps.get_models(include_auto_created=True)
        for row in model._base_manager.values_list()
        if word in str([bytes(cell) if isinstance(cell, memoryview) else cell for cell in row]).lower()
    }


def purge(corpus, user, name=NAME):
    removal.delete_texts(corpus=corpus, user=user, texts=[corpus.texts.get(name=name)], purge=True)


def test_a_purge_leaves_the_words_in_no_table_and_the_runs_say_so(client, corpus, owner):
    add_files(corpus, {NAME: confiding(7)})
    attribution = finished_run(corpus, owner)
    add_files(corpus, {NAME: confiding(8)})
    text = corpus.texts.get(name=NAME)
    editing.cut(text=text, seen=text.version_id, start=0, end=300)
    for kind in ("describe", "cluster", "contrast", "evaluate"):
        finished_run(corpus, owner, kind)
    request_index(corpus.pk)
    work_off()
    published = actions.publish(run=attribution, user=owner)
    waiting = submit(
        project=corpus.project, user=owner, kind="describe", options={}, texts=corpus.texts.with_labels()
    )
    versions = removal.versions_of(corpus, [text])
    assert len(versions) == 3
    assert {"Upload", "Version", "Run"} <= tables_holding(SECRET)
    assert FeatureVector.objects.filter(annotation__version__in=versions)
    assert Segment.objects.all()

    purge(corpus, owner)
    assert not Segment.objects.all()
    work_off()
    assert tables_holding(SECRET) == set()
    # These are compressed, so the search above cannot see into them.
    assert not Annotation.objects.filter(version__in=versions)
    assert Job.objects.get(run=waiting).error == "A text that this run needed has been purged."
    with pytest.raises(Refusal, match="purged"):
        actions.retry(run=waiting, user=owner)

    after = Run.objects.get(pk=attribution.pk).report
    assert after.answer == attribution.report.answer
    assert after.data["results"][0]["scores"] == attribution.report.data["results"][0]["scores"]
    assert after.sections[0].blocks[0].rows == attribution.report.sections[0].blocks[0].rows
    client.force_login(owner)
    for path in (published, *(run.get_absolute_url() for run in Run.objects.all())):
        assert "was purged on" in client.get(path).text
    assert corpus.texts.count() == Upload.objects.count() == 5


def test_the_page_says_what_each_result_will_lose_and_the_rest_stays(client, corpus, owner, outsider):
    add_files(corpus, {NAME: confiding(7)})
    grouped, tested = finished_run(corpus, owner, "cluster"), finished_run(corpus, owner, "evaluate")
    attribution = finished_run(corpus, owner, method="auto", use_tags=False)
    corpus.shared_with.add(theirs := create_project(owner=outsider, name="Theirs"))
    texts = corpus.texts.with_labels()
    submit(project=theirs, user=outsider, kind="describe", options={}, texts=texts, name="Their own affair")
    work_off()
    client.force_login(owner)
    form = {"change": "delete", "texts": corpus.texts.get(name=NAME).pk}
    change = reverse("change-texts", args=[corpus.pk])
    for page in (client.post(change, form).text, client.get(reverse("delete-corpus", args=[corpus.pk])).text):
        page = unescape(page)
        assert (
            f"“{grouped}”, loses “Loadings: the terms behind the two axes”, table_with_frequencies.txt, wordlist.txt "
            "and the terms in its data, and keeps the rest."
        ) in page
        assert f"“{tested}”, keeps its whole result." in page
        assert "In 1 other result, every list of words" in page
        assert "Their own affair" not in page

    assert "Purged 1 text." in client.post(change, form | {"confirmed": "", "purge": "on"}, follow=True).text
    assert tables_holding(SECRET) == set()
    assert Run.objects.get(pk=tested.pk).report == tested.report
    after = Run.objects.get(pk=grouped.pk).report
    assert (after.answer, after.sections[0]) == (grouped.report.answer, grouped.report.sections[0])
    assert client.get(reverse("run-file", args=[grouped.pk, "distances.csv"])).status_code == 200
    assert client.get(reverse("run-file", args=[grouped.pk, "wordlist.txt"])).status_code == 404
    titles = {section.title for section in Run.objects.get(pk=attribution.pk).report.sections}
    assert titles >= {section.title for section in attribution.report.sections}


def test_purging_reaches_a_sample_that_the_text_was_once_pooled_into(corpus, owner):
    add_files(corpus, {NAME: confiding(7, 60), "B_Note.txt": prose(1, 9, 60)})
    (sample,) = pooling.pool(corpus=corpus, texts=list(corpus.texts.all()), words=200)
    finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    assert removal.dependants(corpus, [corpus.texts.get(name=NAME)]) == ["Read by 1 run in 1 project."]
    purge(corpus, owner)
    assert tables_holding(SECRET) == set()
    assert corpus.texts.filter(name="B_Note.txt")


def test_purging_a_sample_purges_its_parts(corpus, owner):
    add_files(corpus, {NAME: confiding(7, 60), "B_Note.txt": prose(1, 9, 60)})
    (sample,) = pooling.pool(corpus=corpus, texts=list(corpus.texts.all()), words=200)
    purge(corpus, owner, sample.name)
    assert tables_holding(SECRET) == set()


def test_deleting_says_what_depends_on_it_and_a_curator_can_still_purge_later(client, corpus, owner):
    add_files(corpus, {NAME: confiding(7)})
    text, run = corpus.texts.get(name=NAME), finished_run(corpus, owner)
    actions.publish(run=run, user=owner)
    add_comment(project=corpus.project, user=owner, on=text, body="Odd.")
    curator = User.objects.create_user("curator", is_staff=True)
    corpus.curators.add(curator)
    client.force_login(curator)

    deletion = reverse("admin:corpora_text_delete", args=[text.pk])
    page = client.get(deletion).text
    for sentence in ("Read by 1 run in 1 project.", "Part of 1 published result.", "Discussed in 1 comment"):
        assert sentence in page
    assert corpus.project.name not in page
    client.post(deletion, {"answered": "yes"})
    assert Run.objects.get().result == run.result
    assert "Version" in tables_holding(SECRET)

    kept = reverse("admin:corpora_version_changelist")
    assert NAME in client.get(kept).text
    client.post(kept, {"action": "purge", "_selected_action": text.version_id, "answered": "yes"})
    assert tables_holding(SECRET) == set()


def test_a_deleted_projects_texts_last_only_as_long_as_another_projects_run(corpus, owner, outsider):
    theirs = create_project(owner=outsider, name="Theirs")
    corpus.shared_with.add(theirs)
    finished_run(corpus, owner)
    texts = corpus.texts.with_labels()
    run = submit(project=theirs, user=outsider, kind="attribute", options={"method": "delta"}, texts=texts)
    work_off()
    delete_project(project=corpus.project, user=owner)
    assert Corpus.objects.count() == Text.objects.count() == Upload.objects.count() == 0
    assert "closest to B" in Run.objects.get().summary
    assert Version.objects.count() == 5

    actions.delete_run(run=Run.objects.get(pk=run.pk), user=outsider)
    assert Version.objects.count() == Annotation.objects.count() == 0


def pooled(corpus):
    """The diary, with a note, in one sample."""
    add_files(corpus, {NAME: confiding(7, 60), "B_Note.txt": prose(1, 9, 60)})
    (sample,) = pooling.pool(corpus=corpus, texts=list(corpus.texts.all()), words=200)
    return sample


def cut_opening(text):
    editing.cut(text=text, seen=text.version_id, start=0, end=20)


@pytest.mark.parametrize("goes_back", [False, True])
def test_purging_reaches_a_sample_that_was_edited_and_undone(corpus, owner, goes_back):
    sample = pooled(corpus)
    first = sample.version_id
    cut_opening(sample)
    finished_run(corpus, owner)
    if goes_back:
        editing.go_back(text=sample, seen=sample.version_id, version=first)
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    purge(corpus, owner)
    assert tables_holding(SECRET) == set()


@pytest.mark.parametrize("names_only", [False, True])
def test_purging_a_deleted_text_reaches_the_edited_sample_that_it_was_in(corpus, owner, names_only):
    sample = pooled(corpus)
    if names_only:
        Version.objects.filter(text=sample).update(header=dict.fromkeys(sample.version.header, ""))
    part = Text.including_parts.get(name=NAME)
    cut_opening(sample)
    finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[part])
    removal.purge_versions([part.version_id])
    assert tables_holding(SECRET) == set()


def test_purging_a_sample_reaches_an_earlier_sample_of_its_parts(corpus, owner):
    first = pooled(corpus)
    finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[first])
    purge(corpus, owner, pooled(corpus).name)
    assert tables_holding(SECRET) == set()


def test_purging_a_sample_spares_an_earlier_one_that_only_had_its_name(corpus, owner):
    first = pooled(corpus)
    run = finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[first])
    add_files(corpus, {"B_Card.txt": prose(1, 10, 60), "B_Slip.txt": prose(1, 11, 60)})
    others = corpus.texts.filter(name__in=["B_Card.txt", "B_Slip.txt"])
    (second,) = pooling.pool(corpus=corpus, texts=list(others), words=200)
    assert second.name == first.name
    purge(corpus, owner, second.name)
    assert Run.objects.get().result == run.result


def test_a_text_that_is_pooled_meanwhile_is_not_purged_from_under_its_sample(corpus, owner):
    add_files(corpus, {NAME: confiding(7, 60)})
    seen = corpus.texts.get(name=NAME)
    pooled(corpus)
    with pytest.raises(Refusal, match="pooled"):
        removal.delete_texts(corpus=corpus, user=owner, texts=[seen], purge=True)


def test_purging_reaches_a_sample_whose_corpus_is_deleted(corpus, owner):
    sample = pooled(corpus)
    finished_run(corpus, owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    finished_run(corpus, owner)
    version = corpus.texts.get(name=NAME).version_id
    removal.delete_corpus(corpus=corpus, user=owner)
    removal.purge_versions([version])
    assert tables_holding(SECRET) == set()


def test_purging_reaches_a_file_that_is_waiting_under_the_name(corpus, owner):
    add_files(corpus, {NAME: confiding(7)})
    receive(corpus=corpus, entries=[Entry(NAME, confiding(8).encode())], language="en", tag=False)
    purge(corpus, owner)
    work_off()
    assert tables_holding(SECRET) == set()


def test_purging_an_imported_projects_text_reaches_its_samples_and_runs(corpus, owner):
    sample = pooled(corpus)
    cut_opening(sample)
    finished_run(corpus, owner, "describe")
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    file = io.BytesIO()
    export_project(project=corpus.project, user=owner, to=file)
    delete_project(project=corpus.project, user=owner)
    purge(import_project(data=file.getvalue(), user=owner).corpora.get(), owner)
    assert tables_holding(SECRET) == set()


def test_a_run_that_races_a_purge_leaves_no_joined_counts(corpus, owner):
    add_files(corpus, {NAME: confiding(7)} | {f"C_{n}.txt": prose(2, n, 60) for n in range(20)})
    store = DatabaseStore(list(finished_run(corpus, owner).texts.all()))

    def joining():
        purge(corpus, owner)
        return SECRET.encode()

    store.remember_together("words", dict.fromkeys(store.documents, "key"), joining)
    assert tables_holding(SECRET) == set()
