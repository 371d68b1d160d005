import io
import time
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from corpora.curating import editing, history, labelling
from corpora.intake import importing
from corpora.models import Batch, Corpus, Upload, Version
from projects.jobs.runner import work_once
from projects.models import Job, Unit
from stylolib.reading import intake, limits
from stylolib.reading.batches import Entry
from tests.building import add_files, finished_run, member, prose, work_off


@pytest.fixture
def empty(project):
    return Corpus.objects.create(project=project, name="Empty")


def outcomes(batch):
    return dict(batch.uploads.values_list("name", "outcome"))


def labels(corpus):
    return {
        text.name: (text.author_name, text.work.title, text.fields) for text in corpus.texts.with_labels()
    }


def misread(monkeypatch, misbehave):
    read = intake.read
    monkeypatch.setattr(intake, "read", lambda name, data: misbehave() if "bad" in name else read(name, data))


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: time.sleep(30), "seconds"),
        (lambda: " " * 2**62, "memory"),
    ],
)
def test_a_reader_that_breaks_or_hangs_costs_only_its_file(empty, monkeypatch, misbehave, cause):
    add_files(empty, {"A_Warm.txt": prose(0, 1)})
    monkeypatch.setattr(limits, "READING_SECONDS", 1)
    misread(monkeypatch, misbehave)
    batch = add_files(empty, {"A_bad.txt": "Some words.", "A_Good.txt": prose(0, 0)})
    assert outcomes(batch) == {"A_bad.txt": "refused", "A_Good.txt": "added"}
    refused = batch.uploads.get(outcome="refused")
    assert cause in refused.problem
    assert not refused.data


def test_a_file_that_kills_its_worker_costs_only_itself(empty, monkeypatch):
    def die():
        raise SystemExit

    misread(monkeypatch, die)
    names = ["A_One.txt", "A_bad.txt", "A_Two.txt"]
    entries = [Entry(name, prose(0, n).encode()) for n, name in enumerate(names)]
    batch = importing.receive(corpus=empty, entries=entries, tag=False)
    for _ in range(20):
        try:
            work_once()
        except SystemExit:
            # As the runner counts it, when a child dies under a living worker.
            Unit.objects.filter(done=False, attempts__gt=0).update(crashes=F("crashes") + 1)
    assert Job.objects.get(batch=batch).state == "done"
    assert outcomes(batch) == {"A_One.txt": "added", "A_bad.txt": "refused", "A_Two.txt": "added"}


def test_control_characters_in_a_name_are_dropped(empty):
    add_files(empty, {"A_O\0ne\ud800.txt": prose(0, 0), "\0": prose(0, 1)})
    assert set(labels(empty)) == {"A_One.txt", "(no name)"}


def test_uploading_again_adds_nothing_even_from_another_folder(corpus):
    batch = add_files(corpus, {"A_One.txt": prose(0, 0), "novels/A_Two.txt": prose(0, 1)})
    assert outcomes(batch) == {"A_One.txt": "unchanged", "A_Two.txt": "unchanged"}
    assert corpus.texts.count() == Version.objects.count() == 5


def test_the_same_upload_twice_at_once_makes_one_version(empty):
    for _ in range(2):
        importing.receive(
            corpus=empty, entries=[Entry("A_One.txt", b"Some words.")], language="en", tag=False
        )
    work_off()
    assert sorted(Upload.objects.values_list("outcome", flat=True)) == ["added", "unchanged"]
    assert Version.objects.count() == 1


def test_a_replaced_text_keeps_its_labels_and_can_go_back(corpus, owner, client):
    text = corpus.texts.get(name="A_One.txt")
    first = text.version
    labelling.set_author(corpus=corpus, texts=[text], author="C")
    batch = add_files(corpus, {"A_One.txt": "A corrected text."})
    text.refresh_from_db()
    assert (text.author_name, text.version.content) == ("C", "A corrected text.")
    client.force_login(owner)
    assert "earlier version" in client.get(batch.get_absolute_url()).text
    editing.go_back(text=text, seen=text.version_id, version=first.pk)
    assert corpus.texts.get(name="A_One.txt").version.content == prose(0, 0)


def test_old_versions_and_their_files_go_unless_a_run_holds_them(corpus, owner, monkeypatch):
    monkeypatch.setattr(history, "MOST_EARLIER_VERSIONS", 1)
    run = finished_run(corpus, owner)
    for number in range(4):
        add_files(corpus, {"A_One.txt": f"Draft number {number}."})
    assert set(Version.objects.filter(content__startswith="Draft").values_list("content", flat=True)) == {
        "Draft number 2.",
        "Draft number 3.",
    }
    assert run.texts.get(name="A_One.txt").version.content == prose(0, 0)
    assert Upload.objects.filter(name="A_One.txt").exclude(data=b"").count() == 2

    Job.objects.update(finished=timezone.now() - timedelta(days=31))
    add_files(corpus, {})
    assert Batch.objects.count() == 4  # the first, the last two drafts' and this one


def test_a_sheet_alone_changes_only_its_columns_and_reports(corpus):
    labelling.set_author(corpus=corpus, texts=corpus.texts.filter(name="A_One.txt"), author="By hand")
    batch = add_files(corpus, {"hands.csv": "File;Year\nA_One;1847\nLost.txt;1900\n"}, language="")
    batch.refresh_from_db()
    assert labels(corpus)["A_One.txt"] == ("By hand", "One", {"year": "1847"})
    assert (batch.changes, batch.unmatched) == ([["A_One.txt", "year", "", "1847"]], ["Lost.txt"])


def test_questioned_speaks_only_of_the_files_handed_in(corpus):
    add_files(corpus, {"C_New.txt": prose(2, 0), "m.csv": "file,genre\nA_One.txt,letter\n"}, questioned=True)
    assert labels(corpus)["A_One.txt"] == ("A", "One", {"genre": "letter"})
    assert labels(corpus)["C_New.txt"][0] is None


def test_lemmas_without_tags_still_make_a_whole_layer(empty):
    lines = [f"{n}\t{form}\t{form}\t_\t_\t_\t_\t_\t_\t_" for n, form in enumerate(["We", "went", "home"], 1)]
    add_files(empty, {"A_One.conllu": "\n".join(lines) + "\n\n"})
    tokens = empty.texts.get().version.annotations.get(layer="tagged").tokens()
    assert set(tokens.columns) == {"form", "lemma", "tag", "pos"}


def test_the_form_takes_folders_and_archives_and_lists_what_is_too_large(empty, owner, client, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("B_Two.txt", prose(1, 0))
    files = {"0": prose(0, 0).encode(), "1.zip": packed.getvalue(), "2": b"word " * 100_000, "3": b""}
    paths = '{"0": "novels/A_One.txt", "1.zip": "more.zip", "2": "big.txt", "3": "empty.txt"}'
    client.force_login(owner)
    uploads = [SimpleUploadedFile(*file) for file in files.items()]
    response = client.post(reverse("upload", args=[empty.pk]), {"uploads": uploads, "paths": paths})
    while work_once(job__kind="import_files"):
        pass
    assert set(labels(empty)) == {"novels/A_One.txt", "B_Two.txt"}
    review = client.get(response.url).text
    assert "too large" in review
    assert "is empty" in review


def test_the_form_refuses_too_much_and_a_missing_token(empty, owner, client, settings):
    url, strict = reverse("upload", args=[empty.pk]), Client(enforce_csrf_checks=True)
    for each in (client, strict):
        each.force_login(owner)
    uploads = [SimpleUploadedFile(f"{n}.txt", b"Words.") for n in range(3)]
    assert strict.post(url, {"uploads": uploads}).status_code == 403
    too_long = client.post(url, {}, CONTENT_LENGTH=str(3 * 10**9), headers={"Accept": "application/json"})
    assert "in parts" in too_long.json()["problem"]
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    assert "in parts" in client.post(url, {"uploads": uploads}, follow=True).text
    assert not empty.batches.exists()


def test_a_pasted_text_takes_the_labels_typed(empty, owner, client):
    client.force_login(owner)
    client.post(reverse("paste", args=[empty.pk]), {"title": "Note_1", "author": "Zoë", "text": prose(0, 0)})
    while work_once(job__kind="import_files"):
        pass
    assert list(labels(empty).values()) == [("Zoë", "Note 1", {})]


def test_the_review_tells_of_parts_that_were_not_read(empty):
    struck = f"<TEI><text><p>{prose(0, 0)}<del>Struck out</del></p></text></TEI>"
    files = {"A_One.xml": struck, "A_Two.txt": prose(0, 1), "hands.csv": "file,hand\nA_One.xml,Doe"}
    client = Client()
    client.force_login(member(empty.project, "editor"))
    for _ in ("added", "unchanged"):
        batch = add_files(empty, files)
        assert [name for name, _ in batch.notices()] == ["hands.csv", "A_One.xml"]
        page = client.get(batch.get_absolute_url()).text
        assert "<strong>A_One.xml</strong>: Not read: deleted words." in page
