import re
import threading

import pytest
from django.urls import reverse

from projects import mail
from stylosite.mailers import mailers
from tests.processes import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def invite(inbox, settings, client, owner, project):
    settings.MAILERS = mailers(inbox.url)

    def invite(address):
        client.force_login(owner)
        page = client.post(reverse("members", args=[project.pk]), {"role": "editor", "email": address})
        for thread in threading.enumerate():
            if thread.name == mail.THREAD_NAME:
                thread.join()
        client.logout()
        return page

    return invite


def link_in(message):
    return re.search(r"http://[^/]+(/\S+)", message.get_content())[1]


def test_an_invitation_and_a_new_password_come_by_mail(
    invite, inbox, client, project, certificate, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", certificate.public)
    project.name = "Les lettres de Brontë"
    project.save()
    invite("scholar@example.org")
    (invitation,) = inbox
    assert (invitation["To"], project.name in invitation["Subject"]) == ("scholar@example.org", True)
    passwords = dict.fromkeys(("password1", "password2"), "a long enough phrase")
    joined = client.post(link_in(invitation), {"username": "scholar", "email": invitation["To"], **passwords})
    assert joined.url == project.get_absolute_url()

    client.logout()
    client.post(reverse("account_reset_password"), {"email": "scholar@example.org"})
    eventually(lambda: len(inbox) == 2)
    client.post(client.get(link_in(inbox[1])).url, dict.fromkeys(passwords, "another long phrase"))
    assert client.login(username="scholar", password="another long phrase")


def test_no_mail_goes_to_a_server_that_cannot_prove_its_name(invite, inbox, caplog):
    assert "/invitations/" in invite("scholar@example.org").text
    assert not inbox
    assert "certificate verify failed" in caplog.text
