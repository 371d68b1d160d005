"""What the team is told, by notices and in the activity feed."""

import pytest

from analysis.comments import add_comment, delete_comment
from analysis.runs import actions
from analysis.runs.removal import delete_project
from analysis.templatetags.discussion import with_mentions
from projects import members
from projects.models import User
from projects.services import create_project
from tests.building import finished_run

pytestmark = pytest.mark.django_db


def test_a_name_that_ends_in_a_full_stop_can_be_mentioned(corpus, project, owner, editor, viewer):
    User.objects.filter(pk=editor.pk).update(username="j.r.")
    body = "Ask @j.r., or @viewer. Not @viewers."
    add_comment(project=project, user=owner, on=corpus.texts.first(), body=body)
    assert editor.notices.count() == viewer.notices.count() == 1
    marked = 'Ask <b class="mention">@j.r.</b>, or <b class="mention">@viewer</b>. Not @viewers.'
    assert with_mentions(body, project) == marked


def test_recipients_learn_that_a_shared_corpus_is_gone(corpus, project, owner, outsider):
    corpus.shared_with.add(theirs := create_project(owner=outsider, name="Theirs"))
    delete_project(project=project, user=owner)
    assert str(theirs.activities.first()) == "owner deleted the corpus Letters"


def test_removals_are_recorded_and_leave_no_notice_that_leads_nowhere(corpus, project, owner, editor):
    run = finished_run(corpus, owner)
    delete_comment(comment=add_comment(project=project, user=editor, on=run, body="Hm."), user=owner)
    assert "owner deleted a comment by editor" in str(project.activities.first())
    members.withdraw(invitation=members.invite(project=project, user=owner, role="viewer")[0], user=owner)
    assert "owner withdrew the invitation" in str(project.activities.first())
    assert owner.notices.count() == 1
    actions.delete_run(run=run, user=owner)
    assert not owner.notices.all()
