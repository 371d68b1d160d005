"""One project with everything in it, and seven people who stand differently to it.

Beside the anonymous visitor, the outsider and the three members there are two members of staff: the curator of the
project's corpus, and a recipient, whose own project has that corpus for analysis only.
"""

from types import SimpleNamespace

from django.test import Client

from analysis.comments import add_comment
from analysis.models import FeatureVector, Run
from analysis.runs import actions
from analysis.runs.submitting import submit
from corpora.models import Annotation, Selection, Upload, Version
from corpora.search.indexing import request_index
from projects import members
from projects.accounts import sign_in_path
from projects.models import User
from projects.services import create_project
from stylolib.reports.schema import Chart, Files, Link, Report, Section, Shading, Stretch, Table
from stylosite.api.models import Token
from tests.building import add_files, corpus_of, member, prose, work_off

MARKUP = "<img src=x onerror=alert(1)>\"'"
FORMULA = "=1+2"
PROJECT, CORPUS = "Veiled", "Dossier"
STYLES = {"A_One": 0, "A_Two": 0, "B_Three": 1, "B_Four": 1, "Unknown_Five": 1}
FILES = {
    f"{name} {MARKUP}.txt": f"{prose(style, seed, 240)} {MARKUP}"
    for seed, (name, style) in enumerate(STYLES.items())
}
# Longer than any snippet.
FULL_TEXT = prose(0, 0, 240)[300:900]


def build():
    owner, outsider = (User.objects.create_user(name) for name in ("owner", "outsider"))
    curator, recipient = (User.objects.create_user(name, is_staff=True) for name in ("curator", "recipient"))
    project = create_project(owner=owner, name=f"{PROJECT} {MARKUP}", question=MARKUP)
    editor, viewer = member(project, "editor"), member(project, "viewer")
    corpus = corpus_of(project, dict.fromkeys(FILES, prose(2, 0, 60)), name=f"{CORPUS} {MARKUP}")
    batch = add_files(corpus, FILES)
    corpus.texts.update(fields={MARKUP: MARKUP})
    corpus.authors.filter(name="B").update(name=f"{FORMULA} {MARKUP}")
    corpus.analyse_only, corpus.description = True, MARKUP
    corpus.save()
    corpus.curators.add(curator)
    selection = Selection.objects.create(project=project, name=MARKUP)
    selection.corpora.add(corpus)

    receiving, elsewhere = (create_project(owner=user, name="Elsewhere") for user in (recipient, outsider))
    corpus.shared_with.add(receiving)
    other_corpus = corpus_of(
        elsewhere, {f"{a}_{n}.txt": prose(n, n, 60) for a in ("C", "D", "Unknown") for n in (1, 2)}
    )
    request_index(corpus.pk)

    text = corpus.texts.get(name__startswith="A_One")
    run, second_run = (_run(project, owner, corpus) for _ in range(2))
    other_run, borrowed_run = _run(elsewhere, outsider, other_corpus), _run(receiving, recipient, corpus)
    actions.set_tags(run=run, user=owner, tags=[MARKUP])
    actions.set_pinned(run=run, user=owner, pinned=True)
    add_comment(project=project, user=editor, on=text, body=f"@owner {PROJECT} {MARKUP}")
    invitation, invitation_path = members.invite(project=project, user=owner, role="viewer")
    users = {user.username: user for user in (outsider, viewer, editor, owner, curator, recipient)}
    tokens = {role: Token.issue(user=user, name=MARKUP) for role, user in users.items()}
    records = {
        "project": project,
        "corpus": corpus,
        "batch": batch,
        "selection": selection,
        "text": text,
        "work": text.work,
        "author": text.work.author,
        "upload": Upload.objects.get(versions=text.version_id),
        "version": Version.objects.get(former_text=text),
        "annotation": Annotation.objects.get(version=text.version_id, layer="words"),
        "featurevector": FeatureVector.objects.first(),
        "run": run,
        "second_run": second_run,
        "borrowed_run": borrowed_run,
        "job": run.job,
        "comment": add_comment(project=project, user=editor, on=run, body=f"@owner {MARKUP}"),
        "invitation": invitation,
        "user": owner,
        "viewer": viewer.memberships.get(),
        "editor": editor.memberships.get(),
        "token": tokens["owner"][0],
        "elsewhere": elsewhere,
        "receiving": receiving,
        "other_corpus": other_corpus,
        "other_text": other_corpus.texts.first(),
        "other_version": other_corpus.texts.first().version,
        "other_run": other_run,
    }
    links = {
        "invitation_token": invitation_path,
        "published_token": actions.publish(run=run, user=owner),
        "sign_in_token": sign_in_path(owner),
    }
    return SimpleNamespace(
        ids={name: record.pk for name, record in records.items()}
        | {name: path.split("/")[-2] for name, path in links.items()},
        visitors={"anonymous": Visitor()}
        | {role: Visitor(user, tokens[role][1]) for role, user in users.items()},
    )


def _run(project, user, corpus):
    """A real run, with a first section added that has one block of each kind."""
    texts = sorted(corpus.texts.with_labels(), key=lambda text: not text.name.startswith("A_One"))
    run = submit(
        project=project, user=user, kind="attribute", options={"method": "delta"}, texts=texts, name=MARKUP
    )
    work_off()
    run = Run.objects.get(pk=run.pk)
    bars = {"data": {"values": [{"name": MARKUP}]}, "mark": "bar", "encoding": {"y": {"field": "name"}}}
    blocks = [
        Table(title=MARKUP, columns=[FORMULA, MARKUP], rows=[[Link(text=FORMULA, document=0), -1.5]]),
        Chart(title=MARKUP, spec=bars),
        Shading(title=MARKUP, document=0, stretches=[Stretch(start=0, end=20, label=MARKUP)]),
        Files(title=MARKUP, files={"wordlist.txt": MARKUP}),
    ]
    sections = [Section(title=MARKUP, blocks=blocks), *run.report.sections]
    run.result = Report(
        answer=run.report.answer, sections=sections, data=run.report.data | {"terms": ["the"]}
    ).model_dump_json()
    run.save()
    return run


class Visitor(Client):
    """Pages get its session, and the API gets only its token."""

    def __init__(self, user=None, token=None):
        super().__init__(raise_request_exception=False)
        if user:
            self.force_login(user)
        self.signed_in = {name: cookie.value for name, cookie in self.cookies.items()}
        self.bearer = {"Authorization": f"Bearer {token}"} if token else {}

    def visit(self, method, url, data=None):
        self.cookies.clear()
        send = getattr(self, method.lower())
        if not url.startswith("/api/"):
            self.cookies.load(self.signed_in)
            return send(url, data)
        if method == "GET" or any(hasattr(value, "read") for value in (data or {}).values()):
            return send(url, data, headers=self.bearer)
        return send(url, data or "", content_type="application/json", headers=self.bearer)
