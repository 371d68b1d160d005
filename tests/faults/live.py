"""A running site seen from outside: its API, its database and its processes."""

import json
import os
import signal
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psycopg
import requests

from projects.jobs.roster import HELD_UNITS
from projects.models import Job
from stylosite.embedded.servers import Postgres
from tests.processes import eventually, family, living, parents, service_pid
from tests.servers import environment_for, serving

TO_DO = "FROM projects_unit unit JOIN projects_job job ON job.id = job_id WHERE NOT done AND finished IS NULL"
NEW_USERS = """
import json
from projects.accounts import sign_in_path
from projects.models import User
from stylosite.api.models import Token
users = [User.objects.create_user(f"user{{User.objects.count()}}") for _ in range({count})]
print(json.dumps([(Token.issue(user=user, name="Test")[1], sign_in_path(user)) for user in users]))
"""


def patiently(condition, seconds=60):
    """For conditions that cost the server something to check."""
    return eventually(lambda: condition() or time.sleep(0.1), seconds)


class User:
    """Signed in to the pages and the API, with a project."""

    def __init__(self, url, token, sign_in_path):
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.http.headers.update({"Authorization": f"Bearer {token}", "Connection": "close"})
        self.request("GET", sign_in_path).raise_for_status()
        self.project = self.api("POST", "/projects", json={"name": "Letters"})["id"]

    def request(self, method, path, **options):
        return self.http.request(method, self.url + path, timeout=300, **options)

    def api(self, method, path, **options):
        response = self.request(method, f"/api/v1{path}", **options)
        assert response.ok, (response.status_code, response.text)
        return response.json()

    def new_corpus(self):
        return self.api("POST", f"/projects/{self.project}/corpora", json={"name": "Letters"})["id"]

    def upload(self, corpus, texts, language="en"):
        files = [("files", file) for file in texts.items()]
        made = self.api("POST", f"/corpora/{corpus}/uploads", params={"language": language}, files=files)
        return f"/uploads/{made['id']}"

    def submit(self, corpus, kind="attribute", **options):
        question = {"kind": kind, "corpora": [corpus], "options": options}
        return f"/runs/{self.api('POST', f'/projects/{self.project}/runs', json=question)['id']}"

    def finish(self, path, seconds=120):
        def ended():
            progress = self.api("GET", path)["progress"]
            return progress["state"] not in ("queued", "running") and progress

        progress = patiently(ended, seconds)
        assert progress["state"] == "done", progress


class Live:
    def __init__(self, site):
        self.site, self.home = site, Path(site.env["STYLOSITE_HOME"])
        with patch.dict(os.environ, STYLOSITE_HOME=str(self.home)):
            self.database_url = Postgres().url
        self._database = None

    def users(self, count):
        made = self.site.stylosite("manage", "shell", "--no-imports", "-c", NEW_USERS.format(count=count))
        assert made.returncode == 0, made.stderr
        return [User(self.site.url, *keys) for keys in json.loads(made.stdout)]

    def sql(self, statement, *parameters):
        """The rows, as soon as the database answers."""

        def answer():
            with suppress(psycopg.OperationalError):
                if self._database is None or self._database.closed:
                    self._database = psycopg.connect(self.database_url, autocommit=True)
                cursor = self._database.execute(statement, parameters or None)
                return [cursor.fetchall() if cursor.description is not None else []]

        return eventually(answer)[0]

    def value(self, statement, *parameters):
        return self.sql(statement, *parameters)[0][0]

    def wait_until_idle(self, seconds=120):
        patiently(lambda: not self.unfinished(), seconds)

    def unfinished(self):
        """The actions still to be done. Background jobs are aged, so that they do not wait for a lull."""
        self.sql(
            "UPDATE projects_job SET created = created - interval '1 hour' WHERE priority = %s"
            " AND state = 'queued' AND created > now() - interval '1 hour'",
            int(Job.Priority.BACKGROUND),
        )
        return {action for (action,) in self.sql(f"SELECT DISTINCT action {TO_DO}")}

    def running(self):
        """The action and the process id of each unit that is running."""
        return self.sql(
            "SELECT action, split_part(application_name, ' ', 4)::int FROM projects_unit"
            " JOIN pg_locks ON objid = id AND objsubid = 1 JOIN pg_stat_activity USING (pid)"
            f" WHERE id IN ({HELD_UNITS}) AND attempts > 0 AND application_name ^@ 'stylosite process'"
        )

    def health(self):
        with requests.Session() as http, suppress(requests.ConnectionError):
            http.trust_env = False
            return http.get(f"{self.site.url}/health", timeout=60).json()
        return {}

    def is_healthy(self):
        return bool(health := self.health()) and all(health.values())

    def pid(self, name):
        """Of "postgres", "valkey", "worker", "child" (a busy one, if any is) or "web"."""
        if name == "child":
            return [*(pid for _, pid in self.running()), *_children(self.pid("worker"))][0]
        if name == "web":
            mine = _children(self.site.process.pid)
            return next(pid for pid in mine if b"gunicorn" in Path(f"/proc/{pid}/cmdline").read_bytes())
        return service_pid(self.home, name)

    def kill(self, name):
        os.kill(pid := self.pid(name), signal.SIGKILL)
        eventually(lambda: not living([pid]))

    @contextmanager
    def database_down(self):
        """Its keeper is paused, so that it stays down during the block."""
        processes = family(server := self.pid("postgres"))
        os.kill(keeper := parents()[server], signal.SIGSTOP)
        try:
            self.kill("postgres")
            eventually(lambda: not living(processes))
            yield
        finally:
            os.kill(keeper, signal.SIGCONT)


@contextmanager
def live_site(folder=None, **variables):
    with (
        tempfile.TemporaryDirectory(prefix="stylosite-live-", dir=folder) as home,
        serving(environment_for(home, **{"STYLOSITE_WORKERS": "2"} | variables)) as site,
    ):
        live = Live(site)
        patiently(live.is_healthy)
        yield live


def _children(parent):
    return sorted(pid for pid, its_parent in parents().items() if its_parent == parent)


def ending(live, job):
    ended = "SELECT state, error FROM projects_job WHERE id = %s AND finished IS NOT NULL"
    return eventually(lambda: live.sql(ended, job))[0]
