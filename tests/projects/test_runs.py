import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from analysis.comments import add_comment
from analysis.models import Run
from analysis.runs import actions
from analysis.runs.changes import changes
from analysis.runs.comparing import RunComparison
from analysis.runs.submitting import submit
from corpora.curating import labelling, removal
from corpora.models import Corpus
from projects import members
from projects.jobs.queue import end
from projects.models import Job, Membership, Notice
from projects.services import create_project
from stylolib.errors import Refusal
from tests.building import add_files, finished_run, prose, work_off

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(corpus, owner):
    return finished_run(corpus, owner)


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


def queued(project, user, corpus):
    options = {"method": "delta"}
    return submit(
        project=project, user=user, kind="attribute", options=options, texts=corpus.texts.with_labels()
    )


def differences(comparison):
    return {part.title: dict(part.rows) for part in comparison.parts() if part.rows}


def test_runs_are_named_tagged_and_filtered(client, run, corpus, editor):
    other = finished_run(corpus, editor, "evaluate")
    client.post(reverse("edit-run", args=[run.pk]), {"name": "First  try", "tags": "Pilot, ch. 3,,pilot"})
    run.refresh_from_db()
    assert (run.name, run.tags) == ("First try", ["ch. 3", "pilot"])

    def found(**query):
        return list(client.get(reverse("runs", args=[run.project_id]), query).context["page"])

    assert found() == found(state="done") == [other, run]
    assert found(tag="pilot") == found(q="try first") == found(by="owner") == [run]
    assert found(kind="evaluate") == [other]
    assert found(state="failed") == found(tag="\0") == found(q="\0") == []


def test_a_cancelled_run_is_retried_on_the_texts_that_it_had(run, corpus, owner):
    again = queued(corpus.project, owner, corpus)
    actions.cancel(run=again, user=owner)
    add_files(corpus, {"Unknown_Five.txt": prose(0, 77)})
    actions.retry(run=again, user=owner)
    work_off()
    assert Run.objects.get(pk=again.pk).report.data == run.report.data
    with pytest.raises(Refusal, match="failed or was cancelled"):
        actions.retry(run=again, user=owner)


def test_a_failure_leaves_a_notice_until_the_run_is_seen(client, corpus, owner):
    run = queued(corpus.project, owner, corpus)
    assert "Under way" in client.get(run.project.get_absolute_url()).text
    end(run.job, Job.State.FAILED, "Too little memory.")
    assert "failed. Too little memory." in client.get(reverse("notices")).text
    assert not owner.notices.get().read
    client.get(run.get_absolute_url())
    assert owner.notices.get().read


def test_comments_tell_those_mentioned_and_involved_and_no_outsider(run, owner, editor, viewer, outsider):
    Notice.objects.all().delete()
    add_comment(project=run.project, user=viewer, on=run, body="Ask @Editor. Not @outsider, or me@viewer.")
    assert sorted(Notice.objects.values_list("user__username", "text")) == [
        ("editor", f"viewer mentioned you on “{run}”."),
        ("owner", f"viewer commented on “{run}”."),
    ]
    members.remove_member(membership=Membership.objects.get(user=editor), user=owner)
    assert not Notice.objects.for_user(editor)
    with pytest.raises(Refusal, match="empty"):
        add_comment(project=run.project, user=viewer, on=run, body=" \n")


def test_each_project_has_its_own_discussion_of_a_shared_text(client, corpus, owner, outsider):
    theirs, text = create_project(owner=outsider, name="Theirs"), corpus.texts.first()
    with pytest.raises(PermissionDenied):
        add_comment(project=theirs, user=outsider, on=text, body="Too early")
    corpus.shared_with.add(theirs)
    add_comment(project=theirs, user=outsider, on=text, body="Their remark")
    add_comment(project=corpus.project, user=owner, on=text, body="Our remark")
    page = client.get(text.get_absolute_url()).text
    assert "Our remark" in page
    assert "Their remark" not in page


def test_a_run_keeps_its_result_and_says_how_its_texts_have_changed(run, corpus, owner):
    assert changes(run) == []
    text = {text.name: text for text in corpus.texts.with_labels()}
    add_files(corpus, {"A_One.txt": prose(0, 50), "C_New.txt": prose(2, 0)})
    labelling.set_author(corpus=corpus, texts=[text["A_Two.txt"]], author="C")
    removal.delete_texts(corpus=corpus, user=owner, texts=[text["B_Four.txt"]])
    corpus.texts.filter(name="B_Three.txt").update(fields={"year": "1800"})
    assert changes(run) == [
        "1 text has been edited or replaced: A_One.txt.",
        "1 text has had a change of author: A_Two.txt.",
        "1 text has been deleted: B_Four.txt.",
        "1 text has had a change of work, language or metadata: B_Three.txt.",
    ]
    assert Run.objects.get(pk=run.pk).result == run.result
    assert run.texts.get(name="B_Four.txt").version.content == prose(1, 3)


def test_unsharing_leaves_the_result_and_stops_reading_and_retrying(corpus, outsider):
    theirs = create_project(owner=outsider, name="Theirs")
    corpus.shared_with.add(theirs)
    done, stopped = queued(theirs, outsider, corpus), queued(theirs, outsider, corpus)
    actions.cancel(run=stopped, user=outsider)
    work_off()
    corpus.shared_with.clear()
    client = Client()
    client.force_login(outsider)
    page = client.get(done.get_absolute_url()).text
    assert "5 texts have ceased to be shared" in page
    assert "is closest to B" in page
    assert prose(0, 0)[:80] not in client.get(reverse("run-text", args=[done.pk, 0])).text
    with pytest.raises(Refusal, match="unshared"):
        actions.retry(run=stopped, user=outsider)


def test_a_comparison_shows_only_what_differs(run, corpus, owner):
    assert differences(RunComparison([run, finished_run(corpus, owner)])) == {}
    comparison = RunComparison([run, finished_run(corpus, owner, mfw=30)])
    ((name, values),) = differences(comparison)["Settings"].items()
    assert name.endswith("(mfw)")
    assert values == [str(run.spec["mfw"]), "30"]
    assert comparison.cautions() == []


def test_a_comparison_says_when_the_texts_differ(run, corpus, owner):
    add_files(corpus, {"Unknown_Five.txt": prose(0, 60)})
    comparison = RunComparison([run, finished_run(corpus, owner)])
    assert differences(comparison)["Answers"]["Unknown_Five.txt"] == ["B", "A"]
    assert list(differences(comparison)["Texts"]) == ["Unknown_Five.txt"]
    assert ["questioned text changed" in caution for caution in comparison.cautions()] == [True]

    add_files(corpus, {"A_More.txt": prose(0, 61)})
    comparison = RunComparison([run, finished_run(corpus, owner)])
    assert differences(comparison)["Texts"]["A_More.txt"] == ["not included", "A, “More”, en"]
    assert "known texts" in comparison.cautions()[0]


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ({}, {"protocol": "leave-one-out"}, "protocol"),
        ({"protocol": "k-fold"}, {"protocol": "k-fold", "seed": 1}, "the seed"),
        ({"protocol": "k-fold"}, {"protocol": "k-fold", "folds": 2}, "the number of folds"),
        ({}, {"passage": 100}, "the length of the passages"),
        ({}, {"seed": 1, "method": "cosine-delta"}, None),
    ],
)
def test_a_comparison_says_when_the_folds_differ(corpus, owner, first, second, reason):
    cautions = RunComparison(
        [finished_run(corpus, owner, "evaluate", **own) for own in (first, second)]
    ).cautions()
    assert [f"the tests differ in {reason}" in caution for caution in cautions] == ([True] if reason else [])


def test_a_published_link_shows_one_result_and_nothing_else_until_revoked(run, owner):
    add_comment(project=run.project, user=owner, on=run, body="A private doubt")
    actions.set_tags(run=run, user=owner, tags=["private"])
    path = actions.publish(run=run, user=owner)
    assert actions.publish(run=run, user=owner) == path
    page = Client().get(path).text
    assert "is closest to B" in page
    for hidden in ("The letters", "private", "owner", "/runs/", "/projects/", "/texts/", prose(1, 4)[:60]):
        assert hidden not in page
    for forged in (run.publication.hex, f"{run.publication.hex}.x"):
        assert Client().get(reverse("published", args=[forged])).status_code == 404

    actions.unpublish(run=run, user=owner)
    assert actions.publish(run=run, user=owner) != path
    assert Client().get(path).status_code == 404


def test_pages_need_no_more_queries_for_more_rows(client, run, corpus, owner, editor):
    project = run.project

    def grow(number):
        add_files(corpus, {f"A_More {number}.txt": prose(0, 20 + number), "A_One.txt": prose(0, 40 + number)})
        Corpus.objects.create(project=project, name=f"Empty {number}")
        new = finished_run(corpus, editor)
        actions.set_pinned(run=new, user=owner, pinned=True)
        actions.set_tags(run=new, user=owner, tags=[f"tag {number}"])
        for subject in (run, new):
            add_comment(project=project, user=editor, on=subject, body="Well, @owner?")
        members.invite(project=project, user=owner, role="viewer")
        queued(project, editor, corpus)

    def counts():
        compared = {"runs": list(project.runs.exclude(result="").values_list("pk", flat=True)[:2])}
        urls = [reverse(name, args=[project.pk]) for name in ("project", "runs", "members", "activity")]
        urls += [reverse("compare-runs", args=[project.pk], query=compared), run.get_absolute_url()]
        found = []
        for url in [*urls, reverse("home"), reverse("notices")]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found.append(len(queries))
        return found

    grow(0)
    before = counts()
    for number in (1, 2, 3):
        grow(number)
    assert counts() == before


def test_runs_of_different_questions_are_compared_in_words(run, corpus, owner):
    other = finished_run(corpus, owner, "describe")
    comparison = RunComparison([run, other])
    assert differences(comparison)["Answers"] == {
        "In words": [" ".join(own.report.answer) for own in (run, other)]
    }
    assert "different questions" in comparison.cautions()[0]
