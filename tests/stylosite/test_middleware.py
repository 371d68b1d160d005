import pytest

from corpora.intake.spooling import REQUEST_BYTES


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/accounts/login/", 413),
        ("/projects/import/", 413),
        ("/corpora/1/upload/", 413),
        ("/admin/corpora/corpus/1/upload/", 413),
        ("/api/v1/archives", 409),
        ("/api/v1/corpora/1/uploads", 409),
    ],
)
def test_too_large_a_body_is_refused_unread(client, db, path, status):
    # The test client raises an error if more is read than was really sent.
    answer = client.post(path, {"name": "x"}, CONTENT_LENGTH=str(REQUEST_BYTES + 1))
    assert answer.status_code == status
    assert "2,000 MB" in answer.text
