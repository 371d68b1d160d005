import re
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from projects import members
from projects.models import Invitation, Membership, User
from stylolib.errors import Refusal

pytestmark = pytest.mark.django_db

ACCOUNT = {"username": "newcomer", "password1": "a long enough phrase", "password2": "a long enough phrase"}


def membership(user):
    return Membership.objects.get(user=user)


def at_once(*actions):
    """Each action on its own connection; gives the refusals."""
    refusals, start = [], threading.Barrier(len(actions))

    def attempt(action):
        start.wait()
        try:
            action()
        except Refusal as refusal:
            refusals.append(refusal)
        finally:
            connection.close()

    threads = [threading.Thread(target=attempt, args=[action]) for action in actions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return refusals


def test_an_invitation_makes_one_account_although_sign_up_is_closed(client, project, owner):
    client.force_login(owner)
    page = client.post(reverse("members", args=[project.pk]), {"role": "viewer"}).text
    path = re.search(r"/invitations/[\w-]+/(?=<)", page)[0]
    assert path.split("/")[2] not in str([*Invitation.objects.values(), dict(client.session)])

    guest = Client()
    assert "The letters" in guest.get(path).text
    assert "By invitation only" in guest.post(reverse("account_signup"), ACCOUNT).text
    assert guest.post(path, ACCOUNT, follow=True).request["PATH_INFO"] == project.get_absolute_url()
    assert project.role_of(User.objects.get(username="newcomer")) == "viewer"

    assert Client().post(path, ACCOUNT | {"username": "second"}).status_code == 404
    assert not User.objects.filter(username="second").exists()
    assert owner.notices.get().text == "newcomer joined “The letters”."


@pytest.mark.parametrize("wrong", [{"username": "Admin"}, {"username": "OWNER"}, {"password2": "another"}])
def test_a_refused_account_leaves_the_link_working(client, project, owner, wrong):
    _, path = members.invite(project=project, user=owner, role="editor")
    assert client.post(path, ACCOUNT | wrong).context["form"].errors
    assert client.post(path, ACCOUNT).status_code == 302


def test_someone_with_an_account_joins_only_by_saying_so(client, project, owner, outsider):
    _, path = members.invite(project=project, user=owner, role="editor")
    client.force_login(outsider)
    client.get(path)
    assert project.role_of(outsider) is None
    client.post(path)
    assert project.role_of(outsider) == "editor"


def test_an_owner_who_opens_their_own_link_keeps_their_role_and_the_link(client, project, owner):
    _, path = members.invite(project=project, user=owner, role="viewer")
    client.force_login(owner)
    client.post(path)
    assert project.is_owner(owner)
    assert Invitation.objects.count() == 1


@pytest.mark.parametrize(
    "ending", ["expired", "withdrawn", "inviter demoted", "inviter left", "inviter barred"]
)
def test_a_link_stops_working(client, project, owner, editor, ending):
    invitation, path = members.invite(project=project, user=owner, role="owner")
    members.set_role(membership=membership(editor), user=owner, role="owner")
    {
        "expired": lambda: Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1)),
        "withdrawn": lambda: members.withdraw(invitation=invitation, user=owner),
        "inviter demoted": lambda: members.set_role(membership=membership(owner), user=editor, role="viewer"),
        "inviter left": lambda: members.remove_member(membership=membership(owner), user=owner),
        "inviter barred": lambda: User.objects.filter(pk=owner.pk).update(is_active=False),
    }[ending]()
    response = client.post(path, ACCOUNT)
    assert response.status_code == 404
    assert "The letters" not in response.text


def test_the_last_owner_can_neither_leave_nor_step_down(project, owner, editor):
    with pytest.raises(Refusal, match="needs an owner"):
        members.remove_member(membership=membership(owner), user=owner)
    with pytest.raises(Refusal, match="needs an owner"):
        members.set_role(membership=membership(owner), user=owner, role="editor")
    with pytest.raises(PermissionDenied):
        members.set_role(membership=membership(editor), user=editor, role="owner")
    members.remove_member(membership=membership(editor), user=editor)
    assert [str(line) for line in project.activities.all()] == [
        "editor left the project",
        "owner started the project",
    ]


@pytest.mark.django_db(transaction=True)
def test_races_leave_one_owner_and_spend_a_link_once(project, owner, editor):
    invitation, _ = members.invite(project=project, user=owner, role="viewer")
    guests = [User.objects.create_user(name) for name in ("first", "second")]
    assert len(at_once(*(lambda u=u: members.accept(invitation=invitation, user=u) for u in guests))) == 1

    members.set_role(membership=membership(editor), user=owner, role="owner")
    leavings = [lambda u=u: members.remove_member(membership=membership(u), user=u) for u in (owner, editor)]
    assert len(at_once(*leavings)) == 1
    assert project.memberships.filter(role="owner").count() == 1


def test_the_second_of_two_editors_is_told_and_loses_nothing(client, project, owner):
    client.force_login(owner)
    url = reverse("project-settings", args=[project.pk])
    seen = client.get(url).context["form"]["seen"].value()
    client.post(url, {"seen": seen, "name": "The letters", "question": "First\r\nthought"})

    second = client.post(url, {"seen": seen, "name": "The letters", "question": "Second thought"})
    project.refresh_from_db()
    assert project.question == "First\r\nthought"
    assert "Someone else changed this" in second.text
    assert "First" in second.text
    assert "Second thought" in second.text

    client.post(url, second.context["form"].data.dict())
    project.refresh_from_db()
    assert project.question == "Second thought"
