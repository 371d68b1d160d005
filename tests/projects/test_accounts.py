import json
import re
import socket
import subprocess
import sys
import threading

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from analysis.comments import add_comment
from analysis.runs import notices
from projects import mail, members
from projects.accounts import local_user
from projects.models import User
from stylosite.mailers import mailers
from tests.building import finished_run
from tests.servers import environment_for

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"
NEW_PASSWORD = {"password1": "another long phrase", "password2": "another long phrase"}


@pytest.fixture
def sent(django_capture_on_commit_callbacks, mailoutbox):
    """Does something, and gives the mail that it caused."""

    def after(action):
        with django_capture_on_commit_callbacks(execute=True):
            action()
        for thread in mail_threads():
            thread.join()
        return mailoutbox

    return after


def mail_threads():
    return [thread for thread in threading.enumerate() if thread.name == mail.THREAD_NAME]


def sign_in(name, password, **headers):
    client = Client(headers=headers)
    client.post(reverse("account_login"), {"login": name, "password": password})
    return get_user(client).is_authenticated


def test_guessing_at_one_account_is_throttled_from_any_address(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    User.objects.create_user("scholar", password=PASSWORD)
    for number in range(5):
        assert not sign_in("scholar", "wrong", x_forwarded_for=f"192.0.2.{number}")
    assert not sign_in("Scholar", PASSWORD, x_forwarded_for="192.0.2.99")


def test_behind_a_proxy_one_guesser_is_throttled_and_others_are_not(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    User.objects.create_user("scholar", password=PASSWORD)
    for number in range(10):
        sign_in(f"name{number}", "wrong", x_forwarded_for=f"198.51.100.{number}, 192.0.2.1")
    assert not sign_in("scholar", PASSWORD, x_forwarded_for="192.0.2.1")
    assert sign_in("scholar", PASSWORD, x_forwarded_for="192.0.2.2")


def test_the_admin_has_no_unthrottled_sign_in_of_its_own(client):
    User.objects.create_superuser("root", password=PASSWORD)
    response = client.post(reverse("admin:login"), {"username": "root", "password": PASSWORD})
    assert response.url.startswith(reverse("account_login"))
    assert not get_user(client).is_authenticated


def test_the_local_user_sets_a_first_password(client):
    client.force_login(local_user())
    assert client.get(reverse("account_change_password")).url == reverse("account_set_password")
    client.post(reverse("account_set_password"), NEW_PASSWORD)
    assert sign_in("admin", NEW_PASSWORD["password1"])


def test_a_password_is_reset_by_mail(client, sent):
    User.objects.create_user("scholar", "scholar@example.org", PASSWORD)
    reset = reverse("account_reset_password")
    assert sent(lambda: client.post(reset, {"email": "nobody@example.org"})) == []
    (message,) = sent(lambda: client.post(reset, {"email": "scholar@example.org"}))
    link = re.search(r"http://\S+/key/\S+", message.body)[0]
    client.post(client.get(link).url, NEW_PASSWORD)
    assert sign_in("scholar", NEW_PASSWORD["password1"])
    assert "Bad Token" in Client().get(link, follow=True).text


def test_a_new_address_takes_effect_once_confirmed(client, sent, owner):
    client.force_login(owner)
    change = {"email": "owner@example.org", "action_add": ""}
    (message,) = sent(lambda: client.post(reverse("account_email"), change))
    client.post(re.search(r"http://\S+/confirm-email/\S+", message.body)[0])
    assert User.objects.get(pk=owner.pk).email == "owner@example.org"


def joined(client, project, owner, *, invited, typed):
    _, path = members.invite(project=project, user=owner, role="viewer", email=invited)
    client.post(path, {"username": "scholar", "email": typed, "password1": PASSWORD, "password2": PASSWORD})
    return User.objects.get(username="scholar")


def can_reset(sent, address):
    before = len(sent(lambda: None))
    return len(sent(lambda: Client().post(reverse("account_reset_password"), {"email": address}))) > before


def confirmation_link(message):
    return re.search(r"http://\S+/confirm-email/\S+", message.body)[0]


@pytest.mark.parametrize("invited", ["", "old@example.org"])
def test_a_mistyped_new_address_opens_nothing_and_the_old_one_stays(client, sent, project, owner, invited):
    user = joined(client, project, owner, invited=invited, typed="old@example.org")
    change = {"email": "stranger@example.org", "action_add": ""}
    link = confirmation_link(sent(lambda: client.post(reverse("account_email"), change))[-1])
    assert "stranger@example.org is not confirmed" in client.get(reverse("account_email")).text
    stranger = Client()
    assert stranger.post(link).url.startswith(reverse("account_login"))
    stranger.force_login(owner)
    assert stranger.post(link).status_code == 404
    assert User.objects.get(pk=user.pk).email == "old@example.org"
    assert not can_reset(sent, "stranger@example.org")
    assert can_reset(sent, "old@example.org") == bool(invited)

    client.post(link)
    assert can_reset(sent, "stranger@example.org")
    assert not can_reset(sent, "old@example.org")


@pytest.mark.parametrize("by_invitation", [True, False])
def test_an_address_typed_at_sign_up_resets_only_once_confirmed(
    client, sent, project, owner, settings, by_invitation
):
    settings.OPEN_SIGN_UP = True
    path = (
        members.invite(project=project, user=owner, role="viewer")[1]
        if by_invitation
        else reverse("account_signup")
    )
    (message,) = sent(
        lambda: client.post(path, {"username": "new", "email": "new@example.org", **NEW_PASSWORD})
    )
    assert not can_reset(sent, "new@example.org")
    client.post(confirmation_link(message))
    assert can_reset(sent, "new@example.org")


def test_an_address_that_a_superuser_replaces_resets_no_more(client, sent):
    user = User.objects.create_user("scholar", "lost@example.org", PASSWORD)
    client.force_login(local_user())
    form = {"username": "scholar", "email": "Found@example.org", "is_active": "on"}
    client.post(reverse("admin:projects_user_change", args=[user.pk]), form)
    assert not can_reset(sent, "lost@example.org")
    assert can_reset(sent, "found@example.org")


def test_without_a_mail_server_the_reset_page_says_what_to_do(client, settings):
    settings.MAILERS = mailers("dummymail://")
    page = client.get(reverse("account_reset_password")).text
    assert "stylosite manage changepassword" in page
    assert 'name="email"' not in page


def test_names_stay_text_in_mail(project, owner, sent):
    project.name = "<b>Letters</b>\r\nBcc: spy@example.org"
    (message,) = sent(
        lambda: members.invite(project=project, user=owner, role="viewer", email="a@example.org")
    )
    assert message.message().get_content_type() == "text/plain"
    assert message.recipients() == ["a@example.org"]
    assert message.subject == "owner invites you to “<b>Letters</b> Bcc: spy@example.org” on Stylosite"
    assert members.invitation_for(re.search(r"/invitations/([\w-]+)/", message.body)[1])


def test_a_mention_is_mailed_and_a_quick_run_is_not(corpus, owner, editor, sent):
    User.objects.update(email="both@example.org")
    owner.refresh_from_db()
    assert sent(lambda: finished_run(corpus, owner)) == []
    run = corpus.project.runs.get()
    (message,) = sent(lambda: add_comment(project=run.project, user=editor, on=run, body="Look, @owner."))
    assert f"http://127.0.0.1:8000/runs/{run.pk}/#comment-" in message.body


def test_a_mail_server_that_hangs_and_then_fails_holds_up_no_job(
    corpus, owner, settings, monkeypatch, caplog, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(notices, "WORTH_A_MAIL", notices.timedelta())
    User.objects.update(email="owner@example.org")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.MAILERS = mailers(f"smtp://127.0.0.1:{silent.getsockname()[1]}")
        with django_capture_on_commit_callbacks(execute=True):
            run = finished_run(corpus, owner)
        (still_sending,) = mail_threads()
        assert run.job.state == "done"
        assert owner.notices.get().text == f"“{run}” has finished."
    still_sending.join()
    assert "Mail to owner@example.org was not sent" in caplog.text


def test_the_team_set_up_passes_the_deployment_checks(tmp_path):
    env = environment_for(
        tmp_path,
        DJANGO_SETTINGS_MODULE="stylosite.settings",
        STYLOSITE_HTTPS="true",
        ALLOWED_HOSTS="stylosite.example.org",
        EMAIL_URL="smtp+tls://mail.example.org:587",
        OIDC_ISSUER="",
        STYLOSITE_OPEN_SIGN_UP="",
    )
    script = """
import django, json
from django.conf import settings as s
from django.core.management import call_command
django.setup()
call_command("check", deploy=True, fail_level="DEBUG")
print(json.dumps([s.SITE_URL, s.ALLAUTH_TRUSTED_PROXY_COUNT, s.OPEN_SIGN_UP]))
"""
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    checked, values = done.stdout.splitlines()
    assert checked == "System check identified no issues (0 silenced)."
    assert json.loads(values) == ["https://stylosite.example.org", 1, False]
