"""What earlier releases stored opens whole. Each folder here was made by `make.py`, with that release's code."""

import gzip
import json
import re
from html import unescape
from pathlib import Path

import pytest
from django.contrib.auth import authenticate
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from analysis.archive.reading import import_project
from analysis.models import Run
from corpora.curating.removal import delete_texts
from corpora.models import Text
from projects.models import Project, User
from stylolib.reports import matrices
from stylosite.api.models import Token
from stylosite.operating.backups import restore
from tests.building import finished_run, work_off
from tests.releases.make import IN_CLOSED_TEXT, IN_OWN_TEXT, PASSWORD, SECRET_KEY, described

FILLED_BY_MIGRATING = ("auth_permission", "django_content_type", "account_emailaddress")

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def expected(release):
    return json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))


def load_database(release):
    dump = gzip.decompress((release / "database.sql.gz").read_bytes()).decode()
    connection.ensure_connection()
    connection.connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    # These lines are for psql.
    connection.connection.execute(re.sub(r"(?m)^\\(un)?restrict .*", "", dump))
    connection.close()


def load_backup(release):
    restore(release / "backup.zip", replace=True)


@each_release
@pytest.mark.parametrize("load", [load_database, load_backup])
def test_a_whole_site_opens(transactional_db, client, settings, release, expected, load):
    settings.SECRET_KEY = SECRET_KEY
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    load(release)
    call_command("migrate", verbosity=0)
    call_command("makemigrations", "projects", "corpora", "analysis", "api", check=True, verbosity=0)
    ContentType.objects.clear_cache()
    with connection.cursor() as cursor:
        for table, count in expected["rows"].items():
            cursor.execute(f"SELECT count(*) FROM {table}")
            assert cursor.fetchone() == (count,) or table in FILLED_BY_MIGRATING, table
    assert "Unknown_Note" in client.get(expected["published"]).text
    owner, project = authenticate(username="owner", password=PASSWORD), Project.objects.get(name="Letters")
    assert project.is_owner(owner)
    assert owner.emailaddress_set.get().verified
    assert project.role_of(User.objects.get(username="editor")) == "editor"
    client.force_login(owner)
    check_project(client, project, owner, expected)

    work_off()
    assert project.runs.get(name="Queued").report.data["results"][0]["author"] == "B"
    original, imported = Project.objects.filter(name="Borrower").order_by("pk")
    check_borrower(client, original, expected)
    assert "stayed behind" in check_borrower(client, imported, expected)
    check_purge(project, owner, expected)


@each_release
def test_an_archive_opens(db, client, owner, release, expected):
    project, borrower = (
        import_project(data=(release / name).read_bytes(), user=owner)
        for name in ("project.zip", "borrower.zip")
    )
    client.force_login(owner)
    check_project(client, project, owner, expected)
    for extension, opening in (("html", b"<!doctype"), ("pdf", b"%pdf")):
        page = client.get(reverse("run-report", args=[project.runs.get(name="attribute 0").pk, extension]))
        assert page.getvalue().lower().startswith(opening)
    assert project.runs.get(name="Queued").job.state == "cancelled"
    assert "stayed behind" in check_borrower(client, borrower, expected)
    check_purge(project, owner, expected)


def check_project(client, project, owner, expected):
    assert described(project) == expected["project"]
    bearer = {"Authorization": f"Bearer {Token.issue(user=owner, name='Test')[1]}"}
    for run in project.runs.exclude(name="Queued"):
        result = client.get(f"/api/v1/runs/{run.pk}/result", headers=bearer).json()
        assert result.items() >= expected["results"][run.name].items()
        page = client.get(run.get_absolute_url()).text
        assert result["answer"][0] in unescape(page)
        for link in set(re.findall(r'"(/runs/\d+/(?:files/|shading/|figures/[^"]*\.csv)[^"]*)"', page)):
            assert client.get(link).status_code == 200, link
    for text in Text.objects.filter(corpus__project=project):
        assert client.get(text.get_absolute_url()).status_code == 200
    table = project.corpora.get(name="Table")
    assert not table.texts.running()
    assert project.corpora.get(name="Letters").texts.running().count() == 10
    again = finished_run(table, owner, "cluster", pictures="dendrogram").report.data
    assert again["frequencies"] == expected["results"]["On the table"]["data"]["frequencies"]


def check_borrower(client, project, expected):
    """It has a run on overlapping windows of a text that is now for analysis only, and a purged run."""
    windows, purged = project.runs.get(name="Windows"), project.runs.get(name="Purged")
    assert IN_CLOSED_TEXT in expected["results"]["Windows"]["data"]["terms"]
    assert (windows.report.answer, windows.report.data) == (expected["results"]["Windows"]["answer"], {})
    assert "was purged" in client.get(purged.get_absolute_url()).text
    page = client.get(windows.get_absolute_url()).text
    assert "purged" not in page
    return page


def check_purge(project, owner, expected):
    """The reports' words go, and their figures stay."""
    runs, text = (
        project.runs.exclude(name="Queued"),
        Text.objects.get(corpus__project=project, name="B_0.txt"),
    )
    assert not runs.filter(result__contains='"holds":"anything"')
    assert runs.filter(result__contains=IN_OWN_TEXT).count() >= 4
    delete_texts(corpus=text.corpus, user=owner, texts=[text], purge=True)
    assert not runs.filter(result__icontains=IN_OWN_TEXT)
    for name in ("rolling 4", "evaluate 7", "sweep 8", "feature-grid 11", "learning-curve 13", "controls 14"):
        assert runs.get(name=name).report.data == expected["results"][name]["data"]
    grouped = Run.objects.get(project=project, name="cluster 5").report
    assert grouped.data["distances"] == expected["results"]["cluster 5"]["data"]["distances"]
    assert grouped.sections[0].blocks[0].title == "Dendrogram"


@pytest.mark.parametrize("release", RELEASES[:1])
def test_an_old_result_s_large_matrices_are_stored_apart(transactional_db, monkeypatch, release, expected):
    monkeypatch.setattr(matrices, "CELLS_A_BLOCK", 50)
    load_database(release)
    call_command("migrate", verbosity=0)
    ContentType.objects.clear_cache()
    run = Run.objects.get(project__name="Letters", name="cluster 5")
    assert run.blocks.count() > 1
    data = json.loads("".join(matrices.json_in_pieces(run.report.data)))
    assert data == expected["results"]["cluster 5"]["data"]
