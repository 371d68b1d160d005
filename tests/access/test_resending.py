"""Sends every form twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from projects import members
from projects.models import Project, User
from tests.access import world as cast
from tests.access.routes import ROUTES
from tests.access.test_routes import filled, url_of
from tests.building import finished_run

WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|cache)(\w+)')
PAGE = {"csrfmiddlewaretoken": "as one page had it"}
PASSWORD = "a long enough phrase"


def send(visitor, route, ids):
    written = set()

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if (table := WRITE.match(sql)) and context["cursor"].rowcount:
            written.add(table[1])
        return result

    with connection.execute_wrapper(watch):
        return visitor.visit("POST", url_of(route, ids), filled(route.requests["post"], ids) | PAGE), written


def test_no_form_writes_again_when_it_comes_again(db):
    world, writers = cast.build(), set()
    for route in ROUTES:
        roles = [role for role in ("owner", "curator", "recipient") if role in route.who.may]
        if "post" not in route.requests or route.name.startswith("api:") or not roles:
            continue
        with transaction.atomic():
            visitor = world.visitors[roles[0]]
            (_, first), (again, second) = (send(visitor, route, world.ids) for _ in range(2))
            assert not second, route.name
            if first:
                writers.add(route.name)
                assert visitor.visit("GET", again.url).status_code in (200, 302), route.name
            transaction.set_rollback(True)
    assert {
        "new-project",
        "members",
        "api-tokens",
        "upload",
        "comment-on-run",
        "admin:corpora_corpus_upload",
    } < writers


def test_the_same_values_from_a_new_page_and_a_refused_form_are_carried_out(db, client, owner):
    client.force_login(owner)
    for page in ("one", "one", "another"):
        client.post(reverse("new-project"), {"name": "Twice", "csrfmiddlewaretoken": page})
    assert Project.objects.count() == 2
    assert all("required" in client.post(reverse("new-project"), PAGE).text for _ in range(2))


def test_a_double_click_on_join_makes_one_account(transactional_db, project, owner):
    _, path = members.invite(project=project, user=owner, role="viewer")

    def click(_):
        try:
            return Client().post(
                path, {"username": "new", "password1": PASSWORD, "password2": PASSWORD} | PAGE
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert {response.url for response in pool.map(click, range(4))} == {project.get_absolute_url()}
    assert User.objects.filter(username="new").count() == 1


@pytest.mark.django_db
def test_a_comment_outlasts_the_session(client, corpus, owner):
    run, body = finished_run(corpus, owner), 'Look at "upon" <here>.'
    owner.set_password(PASSWORD)
    owner.save()
    sign_in = client.post(reverse("comment-on-run", args=[run.pk]), {"body": body}).url
    page = client.post(sign_in, {"login": "owner", "password": PASSWORD}, follow=True).text
    assert not run.comments.all()
    form = page[page.index("<h1>") :]
    fields = {name: unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', form)}
    assert client.post(re.search('action="(.*?)"', form)[1], fields).url.startswith(run.get_absolute_url())
    assert run.comments.get().body == body
