import re

import pytest

import stylosite
from tests.building import prose
from tests.servers import free_port

TEXTS = [prose(style, seed) for style in range(2) for seed in range(3)]


@pytest.fixture
def server(site, token):
    return stylosite.Client(f"{site.url}/", token)


@pytest.fixture
def project(server, request):
    return server.project(request.node.name)


def test_a_server_gives_the_report_that_the_library_gives(server, project, tmp_path, request):
    (tmp_path / "Brontë").mkdir()
    for number, text in enumerate(TEXTS):
        (tmp_path / "Brontë" / f"{'AB'[number // 3]}_Work{number}.txt").write_text(text)
    (tmp_path / "Unknown_Letter.txt").write_text(prose(1, 9, 1200))
    (tmp_path / "empty.txt").touch()
    method = stylosite.Svm(block=200)
    with pytest.warns(UserWarning, match="empty.txt: The file is empty"):
        corpora, local = (
            [project.upload(tmp_path) for _ in range(2)],
            stylosite.attribute(tmp_path, method=method),
        )
    assert corpora[0] == corpora[1]
    assert server.project(request.node.name) == server.project(project.id) == project

    remote = project.attribute(method=method)
    assert (remote.options, str(remote)) == (local.options, str(local))
    assert remote.data["results"][0]["scores"] == pytest.approx(local.data["results"][0]["scores"])
    # On a server, an author has the project's colour.
    assert len({re.sub("#[0-9A-F]{8}", "", own._repr_html_()) for own in (remote, local)}) == 1
    assert prose(1, 9, 1200)[:50] in remote._repr_html_()


def test_strings_are_uploaded_with_their_labels(server, project):
    known = project.upload(TEXTS, ["Doe, J."] * 3 + [7] * 3, groups=list("aabccd"))
    asked = project.upload([prose(1, 9)], corpus="Letters")
    texts = server.call("GET", f"corpora/{known}/texts")["items"]
    assert [(text["author"], text["work"]) for text in texts][2:4] == [("Doe, J.", "b"), ("7", "c")]
    run = project.submit("attribute", known, asked, method="delta")
    assert server.result(run).tables[0]["Candidate"].tolist() == ["7", "Doe, J."]
    with pytest.raises(stylosite.Refusal, match="no questioned text"):
        project.attribute(known)


def test_failures_say_why(site, token, server, project, tmp_path):
    for client, reason in (
        (stylosite.Client(site.url, "wrong"), "does not accept this token"),
        (stylosite.Client(f"{site.url}/elsewhere", token), "not as the API"),
        (stylosite.Client(f"http://127.0.0.1:{free_port()}", token), "cannot be reached"),
    ):
        with pytest.raises(stylosite.Refusal, match=reason):
            client.project("Any")
    with pytest.raises(stylosite.Refusal, match="holds no text"):
        project.upload(tmp_path)
    project.upload(["same words", "same words", "other words"], ["A", "B", None])
    with pytest.raises(stylosite.Refusal, match="do not differ"):
        project.attribute(method="delta")
