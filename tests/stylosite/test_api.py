import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi import checks

from corpora.models import Corpus
from projects.services import create_project
from stylosite.api.models import Token
from tests.building import corpus_of, finished_run, prose, work_off
from tests.plays import as_tei


@pytest.fixture
def call(client, owner):
    secret = Token.issue(user=owner, name="tests")[1]

    def called(method, path, data=None, **options):
        options = {"content_type": "application/json", **options} if method != "get" else options
        return getattr(client, method)(
            f"/api/v1/{path}", data, headers={"Authorization": f"Bearer {secret}"}, **options
        )

    return called


def test_a_token_is_shown_once_stored_hashed_and_revocable(client, owner):
    client.force_login(owner)
    secret = client.post(reverse("api-tokens"), {"name": "laptop"}).context["secret"]
    assert secret not in client.get(reverse("api-tokens")).text + str(list(Token.objects.values()))
    bearer = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/projects").status_code == 401
    assert client.get("/api/v1/projects", headers=bearer).status_code == 200
    client.post(reverse("revoke-token", args=[Token.objects.get().pk]))
    assert client.get("/api/v1/projects", headers=bearer).status_code == 401


def test_every_error_is_json(call, client, project):
    for response, status in (
        (call("get", "nothing"), 404),
        (client.get("/", PATH_INFO="//api/v1/projects"), 404),
        (call("put", "projects"), 405),
        (call("post", "projects", {"name": " \t"}), 422),
    ):
        assert (response.status_code, list(response.json())) == (status, ["detail"])


def test_an_owner_deletes_a_project(call, corpus):
    assert call("delete", f"projects/{corpus.project_id}").status_code == 204
    assert call("get", "projects").json()["count"] == 0


def test_lists_are_paginated(call, corpus):
    page = call("get", f"corpora/{corpus.pk}/texts", {"limit": 2, "offset": 3}).json()
    assert page["count"] == 5
    assert [(text["name"], text["author"]) for text in page["items"]] == [
        ("B_Three.txt", "B"),
        ("Unknown_Five.txt", None),
    ]


def test_labels_change_only_as_far_as_given(call, corpus):
    path = f"texts/{corpus.texts.get(name='A_One.txt').pk}"
    changed = call("patch", path, {"fields": {"Year": "1847"}, "work": "Letters"}).json()
    assert (changed["author"], changed["work"], changed["fields"]) == ("A", "Letters", {"year": "1847"})
    assert call("patch", path, {"author": None}).json()["author"] is None


def test_an_upload_lists_what_it_refused(call, corpus):

    files = [SimpleUploadedFile("C_Six.txt", prose(2, 0).encode()), SimpleUploadedFile("C_Empty.txt", b"")]
    upload = call(
        "post", f"corpora/{corpus.pk}/uploads", {"files": files}, content_type=MULTIPART_CONTENT
    ).json()
    work_off()
    upload = call("get", f"uploads/{upload['id']}").json()
    assert (upload["progress"]["state"], [one["file"] for one in upload["refused"]]) == (
        "done",
        ["C_Empty.txt"],
    )
    assert corpus.texts.count() == 6


def test_searching(call, project):
    corpus = corpus_of(project, {"A_One.txt": "The cat saw the dog."})
    assert call("get", f"corpora/{corpus.pk}/frequencies").json()["items"][0]["term"] == "the"
    (line,) = call("get", f"corpora/{corpus.pk}/concordance", {"phrase": "the dog"}).json()["items"]
    assert line["found"] == "the dog"


def test_an_impossible_job_is_refused_with_the_reason(call, corpus, project):
    response = call("post", f"projects/{project.pk}/runs", {"options": {"method": "delta", "mfws": 5}})
    assert response.status_code == 409
    assert "did you mean mfw" in response.json()["detail"]


def test_another_projects_corpus_cannot_be_named_in_a_run(call, corpus, project, outsider):
    foreign = Corpus.objects.create(project=create_project(owner=outsider, name="Theirs"), name="Theirs")
    assert (
        call("post", f"projects/{project.pk}/runs", {"corpora": [corpus.pk, foreign.pk]}).status_code == 404
    )


def test_a_run_can_be_cancelled_retried_tagged_and_discussed(call, corpus, project):
    path = (
        f"runs/{call('post', f'projects/{project.pk}/runs', {'options': {'method': 'delta'}}).json()['id']}"
    )
    assert call("post", f"{path}/cancel").json()["state"] == "cancelled"
    assert call("get", f"{path}/result").status_code == 409
    call("post", f"{path}/retry")
    work_off()
    assert call("get", f"{path}/result").json()["tables"][0]["rows"][0][:2] == [1, "B"]
    call("patch", path, {"tags": ["Final"]})
    assert call("get", f"projects/{project.pk}/runs", {"tag": "final"}).json()["count"] == 1
    call("post", f"{path}/comments", {"body": "Agreed."})
    assert call("get", f"{path}/comments").json()["items"][0]["body"] == "Agreed."


def test_specs_describe_flat_options(call):
    specs = call("get", "specs").json()
    assert "delta" in specs["job_types"]["attribute"]["properties"]["method"]["enum"]
    assert specs["methods"]["delta"]["properties"]["mfw"]["default"] == 150


def test_the_reference_page_needs_no_network(client, db):
    assert not re.search(r"""(src|href)=["'](https?:)?//""", client.get("/api/v1/docs").text)


def test_the_docs_example(site, token, tmp_path):
    (tmp_path / "texts").mkdir()
    for seed, name in enumerate(["A_One", "A_Two", "B_Three", "B_Four", "Unknown_Five"]):
        (tmp_path / "texts" / f"{name}.txt").write_text(prose(int(name[0] != "A"), seed))
    example = re.search(
        r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/reference/api.md").read_text(), re.S
    )[1]
    environment = os.environ | {"STYLOSITE_URL": f"{site.url}/", "STYLOSITE_TOKEN": token}
    printed = subprocess.check_output(
        [sys.executable, "-c", example], cwd=tmp_path, env=environment, text=True
    )
    assert printed.split()[:5] == ["file", "author", "verdict", "Unknown_Five.txt", "B"]


def test_the_api_keeps_to_its_schema(call, corpus, owner, project):

    run, text = finished_run(corpus, owner), corpus.texts.first()
    known = {"projects": project.pk, "corpora": corpus.pk, "runs": run.pk, "texts": text.pk}
    known["uploads"] = corpus.batches.get().pk
    headers = {"Authorization": f"Bearer {Token.issue(user=owner, name='fuzz')[1]}", "Host": "localhost"}
    wanted = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    statuses = set()

    def fuzz(operation, mode):
        @settings(
            max_examples=8,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def conforms(case):
            if case.path_parameters:
                case.path_parameters["pk"] = known.get(case.path.split("/")[3], 1)
            with transaction.atomic():
                statuses.add(case.call_and_validate(headers=headers, checks=wanted).status_code)
                transaction.set_rollback(True)

        conforms()

    schema = schemathesis.openapi.from_dict(call("get", "openapi.json").json())
    schema.app = get_wsgi_application()
    # As Django's own test client does, keep requests from closing the test's connection.
    signals = (request_started, request_finished)
    for signal in signals:
        signal.disconnect(close_old_connections)
    try:
        for operation in (result.ok() for result in schema.get_all_operations()):
            fuzz(operation, schemathesis.GenerationMode.POSITIVE)
            if operation.body or operation.query:
                fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
    finally:
        for signal in signals:
            signal.connect(close_old_connections)
    assert statuses >= {200, 201, 204, 409, 422}


@pytest.mark.parametrize(("kind", "key"), [("projects", "name"), ("texts", "author"), ("runs", "name")])
def test_a_change_to_what_someone_else_has_changed_is_refused_on_request(call, corpus, owner, kind, key):
    records = {"projects": corpus.project, "texts": corpus.texts.first(), "runs": finished_run(corpus, owner)}
    path = f"{kind}/{records[kind].pk}"

    def change(value, tag):
        return call("patch", path, {key: value}, HTTP_IF_MATCH=tag)

    seen = call("get", path)["ETag"]
    theirs = change("Theirs", seen)
    assert theirs["ETag"] == call("get", path)["ETag"] != seen
    stale = change("Mine", seen)
    assert (stale.status_code, call("get", path).json()[key]) == (412, "Theirs")
    assert "Someone else" in stale.json()["detail"]
    assert change("Mine", "unquoted").status_code == 412
    for tag in (f"{seen}, {theirs['ETag']}", f"W/{theirs['ETag']}", "*"):
        assert change("Theirs", tag).status_code == 200
    assert call("patch", path, {key: "Mine"}).json()[key] == "Mine"


def test_a_play_is_described_split_and_made_whole_again(call, project):
    play = corpus_of(project, {"A; B_Mill.xml": as_tei()}).texts.get()
    assert call("get", f"texts/{play.pk}").json()["authors"] == ["A", "B"]
    scenes = call("get", f"texts/{play.pk}/structure").json()["divisions"]["scenes"]
    assert call("post", f"texts/{play.pk}/split", {"into": "poems"}).status_code == 409
    parts = call("post", f"texts/{play.pk}/split", {"into": "marks", "at": [scenes[2]["start"]]}).json()
    assert [(part["work"], part["words"]) for part in parts] == [("Mill", 324), ("Mill", 144)]
    assert call("get", f"texts/{play.pk}").status_code == 404
    assert call("post", f"texts/{parts[1]['id']}/undo-split").json()["id"] == play.pk
