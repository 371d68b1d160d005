import hashlib
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from corpora import tagging
from corpora.curating import editing, labelling, removal
from corpora.intake.columns import change_columns
from corpora.intake.importing import receive
from corpora.models import Annotation, Batch, Corpus, Upload, Version
from projects.models import Job
from stylolib.errors import Refusal
from stylolib.public.client import _zipped
from stylolib.reading.batches import Entry, entries
from tests.building import add_files, corpus_of, work_off
from tests.stylolib.reading.messages.reading import mail, mailbox
from tests.stylolib.reading.samples import zipped

SHEET = "ref,who,user,text\nx,A,u1,we came down late\ny,B,u2,the inn was shut\nz,B,u2,👍\n"


@pytest.fixture
def empty(project):
    return Corpus.objects.create(project=project, name="Empty")


def authors(corpus):
    return {text.name: text.author_name for text in corpus.texts.with_labels()}


def receipts(corpus):
    return set(corpus.texts.values_list("version__upload__received_name", "version__upload__received_digest"))


def test_each_text_knows_the_file_as_it_was_received_even_after_an_archive(empty, owner, client):
    files = {
        "case.zip": zipped({"a.csv": SHEET, "A_One.txt": "Some words."}),
        "b.eml": mail("Hello").encode(),
    }
    client.force_login(owner)
    client.post(
        reverse("upload", args=[empty.pk]), {"uploads": [SimpleUploadedFile(*f) for f in files.items()]}
    )
    work_off()
    expected = {(name, hashlib.sha256(data).hexdigest()) for name, data in files.items()}
    assert empty.texts.count() == 5
    assert receipts(empty) == expected

    export_project(project=empty.project, user=owner, to=(archive := io.BytesIO()))
    copy = import_project(data=archive.getvalue(), user=owner).corpora.get()
    assert receipts(copy) == expected
    original = client.get(reverse("text-original", args=[copy.texts.get(name="a.csv#2").pk]))
    assert original.getvalue() == SHEET.encode()


def test_the_clients_own_archive_is_not_what_was_received(empty):
    envelope, _, _ = _zipped([Entry("mail/a.csv", SHEET.encode())])
    receive(corpus=empty, entries=entries("upload.zip", envelope), tag=False)
    work_off()
    assert receipts(empty) == {("mail/a.csv", hashlib.sha256(SHEET.encode()).hexdigest())}


def test_changing_the_columns_reads_the_kept_file_again(empty, owner):
    first = add_files(empty, {"a.csv": SHEET})
    assert authors(empty) == {"a.csv#1": "u1", "a.csv#2": "u2", "a.csv#3": "u2"}
    second = change_columns(batch=first, name="a.csv", choices={"author": "who"}, user=owner)
    work_off()
    assert authors(empty) == {"a.csv#1": "A", "a.csv#2": "B", "a.csv#3": "B"}
    with pytest.raises(Refusal, match="read again"):
        change_columns(batch=first, name="a.csv", choices={}, user=owner)

    change_columns(batch=Batch.objects.get(pk=second.pk), name="a.csv", choices={"id": "ref"}, user=owner)
    work_off()
    assert authors(empty) == {"a.csv#x": "A", "a.csv#y": "B", "a.csv#z": "B"}
    assert empty.texts.first().fields == {"user": "u1"}
    assert receipts(empty) == {("a.csv", hashlib.sha256(SHEET.encode()).hexdigest())}
    assert Upload.objects.filter(outcome="messages").exclude(data=b"").count() == 1


def test_a_longer_copy_adds_its_messages_and_a_namesake_replaces_none(empty):
    add_files(empty, {"a.csv": SHEET})
    labelling.set_author(corpus=empty, texts=[empty.texts.get(name="a.csv#1")], author=None)
    add_files(empty, {"a.csv": SHEET.replace("u2,the", "u3,the") + "w,C,u4,and one more\n"})
    assert authors(empty) == {"a.csv#1": None, "a.csv#2": "u3", "a.csv#3": "u2", "a.csv#4": "u4"}
    for _ in range(2):
        add_files(empty, {"a.csv": "author,text\nD,quite another matter\n"})
        assert (empty.texts.count(), authors(empty)["a (2).csv#1"]) == (5, "D")


def test_an_address_keeps_its_author_from_one_upload_to_the_next(empty):
    add_files(empty, {"1.eml": mail("Hello there")})
    labelling.set_author(corpus=empty, texts=list(empty.texts.all()), author="The suspect")
    add_files(empty, {"2.eml": mail("Hello again", "Another name <A@example.org>")})
    assert set(authors(empty).values()) == {"The suspect"}


def test_a_forward_can_be_restored_and_cut_again(empty):
    add_files(empty, {"box": mailbox(mail("Begin forwarded message:\n\nOther words"))})
    text = empty.texts.get()
    assert (text.version.content, text.version.word_count) == ("", 0)
    editing.restore(text=text, seen=text.version_id, numbers={0})
    assert empty.texts.get().version.content.endswith("Other words")


def test_purging_a_message_takes_its_words_from_the_sheet_too(empty, owner, client):
    for _ in range(2):
        add_files(empty, {"a.csv": SHEET})
    removal.delete_texts(corpus=empty, user=owner, texts=[empty.texts.get(name="a.csv#1")], purge=True)
    kept = [*Upload.objects.values_list("data", "columns"), *Version.objects.values_list("content", "cuts")]
    assert "came down" not in repr(
        [[bytes(own) if isinstance(own, memoryview) else own for own in row] for row in kept]
    )
    client.force_login(owner)
    original = client.get(reverse("text-original", args=[empty.texts.get(name="a.csv#2").pk]))
    assert original.getvalue() == b"the inn was shut"


def test_short_texts_share_a_tagging_job_that_outlives_one_of_them(project, owner):
    corpus = corpus_of(project, {"a.csv": SHEET})
    (job,) = tagging.tag_in_background(corpus.texts.all())
    removal.delete_texts(corpus=corpus, user=owner, texts=[corpus.texts.first()])
    work_off()
    assert Job.objects.get(pk=job.pk).state == "done"
    layers = Annotation.objects.filter(layer="tagged").order_by("version__text__name")
    assert [layer.tokens()["lemma"].values() for layer in layers] == [["the", "inn", "be", "shut"], ["👍"]]


def test_every_page_shows_a_sender_who_wrote_no_words(empty, owner, client):
    batch = add_files(empty, {"a.csv": "author,text\nA,we came down late\nB,👍\nB,\n"}, tag=True)
    client.force_login(owner)
    tabs = ["", "texts/", "checks/", "export/", "frequencies/", "concordance/?q=late"]
    pages = [empty.get_absolute_url() + tab for tab in tabs] + [
        own.get_absolute_url() for own in empty.texts.all()
    ]
    assert {client.get(page).status_code for page in [*pages, batch.get_absolute_url()]} == {200}
    assert not Job.objects.exclude(state="done")
