import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from stylolib.reading import archives, limits
from tests.building import work_off

pytestmark = pytest.mark.django_db


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def upload(corpus, owner, client, monkeypatch):
    """Gives each file's problem, and the bytes that were unpacked."""
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    sizes, unpack = [], archives.Archive.unpack
    monkeypatch.setattr(
        archives.Archive, "unpack", lambda *given: sizes.append(given[1].file_size) or unpack(*given)
    )
    client.force_login(owner)

    def upload(files):
        sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
        client.post(reverse("upload", args=[corpus.pk]), {"uploads": sent})
        work_off()
        return dict(corpus.batches.latest("pk").uploads.values_list("name", "problem")), sum(sizes)

    return upload


def test_archives_that_are_too_large_together_are_refused_unopened(upload):
    archives = {f"{name}.zip": zipped(f"{name}_Long.txt", "word " * 1200) for name in "CD"}
    problems, unpacked = upload(archives | {"E_Short.txt": b"Some words."})
    assert ["one at a time" in problems[name] for name in ("C.zip", "D.zip", "E_Short.txt")] == [
        True,
        True,
        False,
    ]
    assert unpacked == 0


def test_archives_inside_archives_share_the_limit_too(upload):
    problems, unpacked = upload(
        {f"{name}.zip": zipped(f"{name}-inner.zip", zipped("Long.txt", "word " * 1200)) for name in "CD"}
    )
    assert (problems["C-inner.zip/Long.txt"], "too large" in problems["D-inner.zip"]) == ("", True)
    assert unpacked < 10_000


def test_one_bad_archive_costs_the_others_nothing(upload):
    files = {
        "C.zip": zipped("C_Long.txt", "word " * 3000),
        "D.zip": zipped("D_Short.txt", "word"),
        "E.zip": b"PK",
    }
    problems, _ = upload(files)
    assert (problems["D_Short.txt"], "too large" in problems["C.zip"]) == ("", True)
