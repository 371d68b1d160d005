"""Downloads, imports and uploads that a worker carries out."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from corpora.curating.removal import delete_texts
from corpora.intake import unpacking
from projects.jobs import files, queue, transfers, watchdog
from projects.models import FilePart, Job, Membership, Project, Transfer, Unit
from projects.views import transfers as views
from tests.building import member, prose, work_off


@pytest.fixture
def browser(client, owner, monkeypatch):
    """It is sent to the page with the progress at once, and every file has several parts."""
    monkeypatch.setattr(views, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(files, "PART_BYTES", 1000)
    client.force_login(owner)
    client.defaults["HTTP_ACCEPT"] = "text/html,*/*"
    return client


def exporting(browser, project):
    return browser.get(reverse("export-project", args=[project.pk]))["Location"]


def saved(browser, page):
    return browser.get(f"{page}&save").getvalue()


def sent(browser, data):
    return browser.post(reverse("import-project"), {"archive": SimpleUploadedFile("a.zip", data)})["Location"]


def test_a_project_goes_out_and_comes_in_by_jobs(browser, corpus):
    page = exporting(browser, corpus.project)
    assert exporting(browser, corpus.project) == page
    assert "Waiting for a worker" in browser.get(page).text
    work_off()
    assert browser.get(page, headers={"HX-Request": "true"})["HX-Refresh"]
    assert "Your file is ready" in browser.get(page).text
    assert FilePart.objects.count() > 3

    page = sent(browser, saved(browser, page))
    assert "Importing the project" in browser.get(page).text
    work_off()
    copy = Project.objects.exclude(pk=corpus.project.pk).get()
    assert browser.get(page)["Location"] == copy.get_absolute_url()
    assert copy.corpora.get().texts.count() == 5
    assert not FilePart.objects.filter(job__kind="import_archive")


def test_a_unit_that_runs_twice_builds_and_imports_once(browser, corpus):
    page = exporting(browser, corpus.project)
    work_off()
    sent(browser, archive := saved(browser, page))
    work_off()
    Job.objects.exclude(transfer=None).update(finished=None, state="running")
    Unit.objects.exclude(job__transfer=None).update(done=False)
    work_off()
    assert (Project.objects.count(), saved(browser, page)) == (2, archive)


def test_a_failure_is_told_and_keeps_no_file(browser, corpus):
    page = sent(browser, b"Not a ZIP.")
    work_off()
    assert "damaged or incomplete" in browser.get(page).text
    page = browser.get(reverse("corpus-export", args=[corpus.pk]), {"format": "conllu"})["Location"]
    work_off()
    assert browser.get(page, headers={"HX-Request": "true"})["HX-Refresh"]
    assert "have no lemmas or tags" in browser.get(page).text
    assert not FilePart.objects.exists()


def test_a_file_is_only_for_its_asker_at_its_address_while_they_have_access(browser, corpus, owner):
    page = exporting(browser, corpus.project)
    work_off()
    table = f"{reverse('corpus-export', args=[corpus.pk])}?format=csv&{page.partition('?')[2]}"
    assert browser.get(f"{table}&save").status_code == 302

    browser.force_login(member(corpus.project, "editor"))
    Membership.objects.update(role="owner")
    assert browser.get(f"{page}&save")["Location"] != page

    browser.force_login(owner)
    Membership.objects.filter(user=owner).update(role="viewer")
    assert browser.get(f"{page}&save").status_code == 403


def test_a_purge_discards_downloads_and_they_are_built_afresh(browser, corpus, owner):
    built = exporting(browser, corpus.project)
    work_off()
    waiting = browser.get(reverse("corpus-export", args=[corpus.pk]), {"format": "texts"})["Location"]
    delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.get(name="A_One.txt")], purge=True)
    assert not FilePart.objects.exists()
    assert browser.get(f"{built}&save").status_code == 302
    again = browser.get(waiting)["Location"]
    work_off()
    assert len(zipfile.ZipFile(io.BytesIO(saved(browser, again))).namelist()) == 4 + 1


def test_downloads_are_bounded_in_number_and_age(browser, corpus, monkeypatch):
    monkeypatch.setattr(transfers, "MOST_TRANSFERS", 2)

    def ask(title):
        return browser.get(reverse("corpus-export", args=[corpus.pk]), {"format": "csv", "title": title})

    assert [ask(title).status_code for title in "ab"] == [302, 302]
    assert "2 downloads and imports under way" in ask("o").text
    for title in "oe":
        work_off()
        ask(title)
    assert FilePart.objects.values("job").distinct().count() == 2
    work_off()
    Job.objects.update(finished=timezone.now() - timedelta(hours=2))
    watchdog.tidy()
    assert (FilePart.objects.count(), Transfer.objects.count()) == (0, 0)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_large_upload_is_unpacked_by_its_job(browser, corpus, monkeypatch, cancelled):
    monkeypatch.setattr(unpacking, "MOST_BYTES_AT_ONCE", 100)
    monkeypatch.setattr("stylolib.reading.limits.FILE_BYTES", 5000)
    texts = {"C_Long.txt": prose(2, 0, 2000), "C_Empty.txt": "", "C_Été.txt": prose(2, 1, 300)}
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in texts.items()]
    browser.post(
        reverse("upload", args=[corpus.pk]), {"uploads": uploads, "paths": '{"C_Été.txt": "a/C_Été.txt"}'}
    )
    batch = corpus.batches.latest("pk")
    assert not batch.uploads.exists()
    if cancelled:
        queue.cancel(batch.job)
    work_off()
    outcomes = {"C_Long.txt": "refused", "C_Empty.txt": "refused", "a/C_Été.txt": "added"}
    assert dict(batch.uploads.values_list("name", "outcome")) == ({} if cancelled else outcomes)
    assert cancelled or batch.texts().get().version.content == texts["C_Été.txt"]
    assert not FilePart.objects.exists()
