"""Makes what a release stores, for test_releases.py: a database, a backup, two archives, and what they hold.

Run it with that release's code, as in `PYTHONPATH=CHECKOUT python tests/releases/make.py tests/releases/0.2.0`.
"""

import gzip
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SECRET_KEY = "the public key of the fixtures in tests/releases"
PASSWORD = "a public password"
# Each occurs in one text only.
IN_OWN_TEXT, IN_CLOSED_TEXT = "zanzibar", "timbuktu"
NOUNS = "house river letter morning garden window doctor sister horse candle village stranger"
PATTERNS = (
    "The {} {} the {}.",
    "Upon the old {} she {} a very small {}.",
    "Whilst his {} slept, they never {} that {}.",
    "But a good {} had {} it with her {}, and I knew why.",
    "Perhaps this {} always {} the {} which we had lost.",
)
BLOCKS = {"blocks": [50], "folds": 2}
JOBS = [
    ("attribute", {}),
    ("attribute", {"method": "svm", "block": 50, "mfw": 60}),
    ("attribute", {"method": "pca", "mfw": 60}),
    ("verify", {}),
    ("rolling", {"method": "delta", "window": 100, "step": 100}),
    ("cluster", {"mfw": 60, "pictures": ["dendrogram", "pca", "network"]}),
    ("contrast", {}),
    ("evaluate", {"method": "delta"}),
    ("sweep", {"mfw": [10, 20], "distances": ["burrows"]}),
    ("vocabulary", {"min_texts": 1}),
    ("describe", {"top": 60}),
    ("feature-grid", BLOCKS | {"rows": ["tags"]}),
    ("telling-bigrams", BLOCKS),
    ("learning-curve", BLOCKS | {"rows": ["tags"]}),
    ("controls", BLOCKS | {"shuffles": 1}),
]


def prose(style, seed, *more_nouns):
    draw, nouns = random.Random(f"{style} {seed}").choices, [*NOUNS.split(), *more_nouns * 4]
    patterns = draw(PATTERNS, [6 if number == style else 1 for number in range(len(PATTERNS))], k=125)
    verbs = ["found", "opened", "watched", "left"]
    return " ".join(pattern.format(*draw(nouns), *draw(verbs), *draw(nouns)) for pattern in patterns)


def digest(data):
    return hashlib.sha256(bytes(data)).hexdigest()


def described(project):
    """What a project holds, in terms that no id, and no change of format, affects."""
    from corpora.models import Text

    def comments(subject):
        return [[comment.signed, comment.body] for comment in subject.comments.all()]

    def layers(version):
        found = {layer.layer: layer.tokens() for layer in version.annotations.exclude(data=None)}
        return {
            f"{name} {column}": digest(" ".join(values.values()).encode())
            for name, tokens in found.items()
            for column, values in tokens.columns.items()
        }

    texts = {
        f"{text.corpus}/{text}": {
            "labels": [text.author_name, text.work.title, text.language, text.fields],
            "content": digest(text.version.content.encode()),
            "file": digest(text.version.upload.data),
            "words": text.version.word_count,
            "layers": layers(text.version),
            "earlier": text.earlier_versions.count(),
            "comments": comments(text),
        }
        for text in Text.objects.filter(corpus__project=project)
    }
    return {
        "texts": texts,
        "selections": {one.name: [text.name for text in one.texts()] for one in project.selections.all()},
        "runs": {
            run.name: [run.kind, run.spec, run.tags, run.pinned, run.texts.count(), comments(run)]
            for run in project.runs.all()
        },
    }


class Site:
    """Filled through the API and the pages, which change least from release to release."""

    def __init__(self, user):
        from django.test import Client

        from stylosite.api.models import Token

        self.client = Client(
            headers={"Authorization": f"Bearer {Token.issue(user=user, name='A script')[1]}"}
        )
        self.client.defaults["SERVER_NAME"] = "localhost"
        self.results = {}

    def call(self, method, path, body=None, **files):
        from projects.jobs.runner import work_once

        while work_once():
            pass
        options = {"data": body, "content_type": "application/json"} if body else {"data": files}
        response = getattr(self.client, method)(f"/api/v1/{path}", **options)
        assert response.status_code < 300, (path, body, response.content)
        return (
            response.json()
            if "json" in response["Content-Type"] and response.content
            else response.getvalue()
        )

    def post(self, user, page, *arguments, **form):
        from django.urls import reverse

        self.client.force_login(user)
        assert self.client.post(reverse(page, args=arguments), form).status_code == 302
        self.client.logout()

    def corpus(self, project, name, files):
        from django.core.files.uploadedfile import SimpleUploadedFile

        corpus = self.call("post", f"projects/{project}/corpora", {"name": name})["id"]
        files = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
        self.call("post", f"corpora/{corpus}/uploads", files=files, language="en")
        return corpus

    def run(self, project, name, kind, options, corpora):
        body = {"name": name, "kind": kind, "options": options, "corpora": corpora}
        run = self.call("post", f"projects/{project}/runs", body)["id"]
        self.results[name] = self.call("get", f"runs/{run}/result")
        return run


def fill(folder):
    from django.apps import apps
    from django.core.files.uploadedfile import SimpleUploadedFile

    from analysis.models import Run
    from corpora.models import Corpus, Text
    from projects.models import Project, User

    owner, editor = (User.objects.create_user(n, f"{n}@example.org", PASSWORD) for n in ("owner", "editor"))
    site = Site(owner)
    main, borrower = (site.call("post", "projects", {"name": name})["id"] for name in ("Letters", "Borrower"))
    project = Project.objects.get(pk=main)
    project.memberships.create(user=editor, role="editor")

    files = {f"{a}_{n}.txt": prose(style, n) for style, a in enumerate("ABC") for n in range(3)}
    files |= {"B_0.txt": prose(1, 0, IN_OWN_TEXT), "Unknown_Note.txt": prose(1, 9)}
    files["metadata.csv"] = "file,year\nA_0.txt,1847\nB_0.txt,1851\n"
    letters = site.corpus(main, "Letters", files)
    table = '"A_One" "A_Two" "B_One" "B_Two"\n"the" 30 28 12.5 10\n"and" 20 22 5 6\n"of" 2 4 37.5 36\n'
    tabled = site.corpus(main, "Table", {"table_with_frequencies.txt": table})
    site.call("get", "projects")
    text = Text.objects.get(name="A_0.txt")
    site.post(editor, "cut-text", text.pk, seen=text.version_id, start=0, end=20)
    site.post(editor, "comment-on-text", main, text.pk, body="The opening is an editor's.")
    project.selections.create(name="By A and B", criteria={"authors": ["A", "B"]}).corpora.add(letters)

    runs = [site.run(main, f"{kind} {n}", kind, options, [letters]) for n, (kind, options) in enumerate(JOBS)]
    site.run(main, "On the table", "cluster", {"pictures": ["dendrogram"]}, [tabled])
    site.call("patch", f"runs/{runs[0]}", {"tags": ["final"], "pinned": True})
    site.call("post", f"runs/{runs[0]}/comments", {"body": "@editor, see this."})
    site.post(owner, "publish-run", runs[0])

    closed = site.corpus(main, "In copyright", {"D_Poem.txt": prose(3, 0, IN_CLOSED_TEXT)[:400]})
    Corpus.objects.get(pk=closed).shared_with.add(borrower)
    windows = {"sampling": "overlapping", "sample_size": 50, "overlap": 49, "pictures": ["dendrogram"]}
    site.run(borrower, "Windows", "cluster", windows, [closed])
    Corpus.objects.filter(pk=closed).update(analyse_only=True)
    notes = site.corpus(borrower, "Notes", {f"{a}_Note.txt": prose(0, a)[:300] for a in "EFG"})
    site.run(borrower, "Purged", "describe", {}, [notes])
    site.call("delete", f"texts/{Text.objects.get(name='G_Note.txt').pk}?purge=true")
    (folder / "borrower.zip").write_bytes(archive := site.call("get", f"projects/{borrower}/archive"))
    site.call("post", "archives", archive=SimpleUploadedFile("borrower.zip", archive))

    queued = {"name": "Queued", "options": {"method": "delta"}, "corpora": [letters]}
    site.call("post", f"projects/{main}/runs", queued)
    (folder / "project.zip").write_bytes(site.client.get(f"/api/v1/projects/{main}/archive").getvalue())
    models = apps.get_models(include_auto_created=True)
    return {
        "rows": {model._meta.db_table: model._base_manager.count() for model in models},
        "project": described(project),
        "results": site.results,
        "published": Run.objects.get(pk=runs[0]).published_path,
    }


def main(folder):
    from stylosite.commands.session import session
    from stylosite.embedded.download import binaries

    with session(workers=False):
        from stylosite.operating.backups import back_up

        expected = json.dumps(fill(folder))
        back_up(folder / "backup.zip")
        command = [binaries() / "pg_dump", "--inserts", "--no-owner", "--no-acl", os.environ["DATABASE_URL"]]
        dump = subprocess.run(command, capture_output=True, check=True).stdout
    (folder / "database.sql.gz").write_bytes(gzip.compress(dump))
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected.encode()))


if __name__ == "__main__":
    (target := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        for server in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(server, None)
        os.environ.update(STYLOSITE_HOME=home, SECRET_KEY=SECRET_KEY)
        main(target)
