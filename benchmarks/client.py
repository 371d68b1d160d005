"""A running site, used through its API and its pages as a person or a script would."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from lxml import html

from tests.servers import Site, environment_for, serving

ISSUE_TOKEN = (
    "from projects.accounts import local_user; from stylosite.api.models import Token;"
    "print(Token.issue(user=local_user(), name='benchmark')[1])"
)
POLL_SECONDS = 0.1


class Client:
    # The API's `wait`. With 0, the client polls.
    patience = 30

    def __init__(self, site: Site) -> None:
        token = site.stylosite("manage", "shell", "--no-imports", "-c", ISSUE_TOKEN).stdout.strip()
        self.site, self.session = site, requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"
        self.session.get(site.sign_in_url).raise_for_status()
        self.start_project()

    def start_project(self) -> None:
        self.project = self.call("POST", "projects", json={"name": "Benchmark"})["id"]

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.session.request(method, f"{self.site.url}/api/v1/{path}", **options)
        response.raise_for_status()
        return response.json()

    def wait(self, path: str) -> None:
        options = {"params": {"wait": self.patience}}
        while (progress := self.call("GET", path, **options)["progress"])["state"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
        if progress["state"] != "done":
            raise SystemExit(progress["error"])

    def new_corpus(self) -> int:
        return self.call("POST", f"projects/{self.project}/corpora", json={"name": "Texts"})["id"]

    def upload(self, files: list[Path]) -> None:
        parts = [("files", (file.name, file.read_bytes())) for file in files]
        made = self.call("POST", f"corpora/{self.new_corpus()}/uploads", files=parts)
        self.wait(f"uploads/{made['id']}")

    def ask(self, kind: str, **options: Any) -> Any:
        run = self.call("POST", f"projects/{self.project}/runs", json={"kind": kind, "options": options})[
            "id"
        ]
        self.wait(f"runs/{run}")
        return self.call("GET", f"runs/{run}/result")

    def upload_on_page(self, files: list[Path]) -> None:
        parts = [("uploads", (file.name, file.read_bytes())) for file in files]
        token = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        self._follow(
            self.session.post(f"{self.site.url}/corpora/{self.new_corpus()}/upload/", token, files=parts)
        )

    def ask_on_page(self, kind: str, **options: str) -> None:
        page = self.session.get(f"{self.site.url}/projects/{self.project}/ask/{kind}/", params=options)
        (form,) = html.fromstring(page.text).xpath("//form[.//*[@name='run_name']]")
        kept = [(key, value) for key, value in form.form_values() if key not in options]
        answer = self.session.post(page.url, [*kept, *options.items()])
        if not answer.history:
            raise SystemExit(f"The form for {kind} was refused.")
        self._follow(answer)

    def _follow(self, page: requests.Response) -> None:
        """Poll as the page's progress bar asks, and then load the page again."""
        page.raise_for_status()
        bar = page
        while pause := re.search(r'hx-trigger="every (\d+)ms"', bar.text):
            time.sleep(int(pause[1]) / 1000)
            bar = self.session.get(page.url, headers={"HX-Request": "true"})
        if bar is not page:
            self.session.get(page.url).raise_for_status()


@contextmanager
def server(**variables: str) -> Iterator[Client]:
    """A new, durable site whose workers have started."""
    with tempfile.TemporaryDirectory() as home, serving(environment_for(home, **variables)) as site:
        client = Client(site)
        time.sleep(3)
        yield client


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def command(*words: object, **options: Any) -> float:
    return seconds(subprocess.run, list(map(str, words)), check=True, capture_output=True, **options)
