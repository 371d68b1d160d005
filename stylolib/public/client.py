"""The library's calls, carried out by a server through its API."""

import csv
import hashlib
import io
import os
import time
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partialmethod
from os import PathLike
from typing import Any

import requests

from stylolib.errors import Refusal
from stylolib.public.folders import path_of, report_skipped
from stylolib.public.inputs import BadInput, column, given_language, is_missing, named
from stylolib.public.jobs import author_names, function_name, job_options
from stylolib.public.results import Result
from stylolib.questions.registry import EXPERIMENTS
from stylolib.reading.batches import ENVELOPE, Entry, Problem, folder_files
from stylolib.reports.schema import Report

# In seconds. The server holds an answer for at most 30, and may answer at once when it is busy.
HELD, PAUSE, TIMEOUTS = 30, 0.5, (10, 600)
PAGE = 1000


class Client:
    """A Stylosite server. The address and the token default to STYLOSITE_URL and STYLOSITE_TOKEN."""

    def __init__(self, url: str = "", token: str = "") -> None:
        self.url = (url or os.environ.get("STYLOSITE_URL", "")).strip().rstrip("/").removesuffix("/api/v1")
        secret = (token or os.environ.get("STYLOSITE_TOKEN", "")).strip()
        if not self.url.startswith(("http://", "https://")):
            raise BadInput("Give the site's address, with its http:// or https://, or set STYLOSITE_URL.")
        if not (secret and secret.isascii() and secret.isprintable()):
            raise BadInput("Give a token from the site's API tokens page, or set STYLOSITE_TOKEN.")

        def sign(request: Any) -> Any:
            request.headers["Authorization"] = f"Bearer {secret}"
            return request

        self._session = requests.Session()
        # As a plain header it would give way to an entry in ~/.netrc.
        self._session.auth = sign

    def __repr__(self) -> str:
        return f"<Client of {self.url}>"

    def project(self, name: str | int) -> Project:
        """Your project of this number or name. A name that none has makes a new one."""
        if not isinstance(name, str):
            return Project(self, self.call("GET", f"projects/{int(name)}")["id"])
        return Project(self, self._found_or_made("projects", name))

    def result(self, run: int, *, timeout: float | None = None) -> Result:
        """Wait for a run, and fetch its report. After `timeout` seconds it raises TimeoutError; the run goes on."""
        options = self._finished(f"runs/{run}", timeout)["spec"]
        whole = self.call("GET", f"runs/{run}/result", params={"whole": True})
        report, texts = Report.model_validate(whole["report"]), whole["shaded_texts"]
        return Result(report, options, lambda number: texts.get(str(number), ""))

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        """Any call of the API, such as `call("GET", "projects")`. The arguments are those of `requests`."""
        address = f"{self.url}/api/v1/{path.lstrip('/')}"
        try:
            # A redirect would turn a POST into a GET.
            response = self._session.request(
                method, address, timeout=TIMEOUTS, allow_redirects=False, **arguments
            )
        except requests.RequestException as error:
            raise Refusal(f"The server at {self.url} cannot be reached ({type(error).__name__}).") from error
        if response.status_code == 204:
            return None
        if response.status_code == 401:
            raise Refusal("The server does not accept this token: make a new one on its API tokens page.")
        if "json" not in response.headers.get("Content-Type", ""):
            moved = f", pointing to {response.headers['Location']}" if response.is_redirect else ""
            raise Refusal(
                f"{address} answered {response.status_code} {response.reason}{moved}, and not as the API."
            )
        if not response.ok:
            raise Refusal(response.json().get("detail", response.reason))
        return response.json()

    def _listed(self, path: str) -> Iterator[dict[str, Any]]:
        offset = 0
        while items := self.call("GET", path, params={"limit": PAGE, "offset": offset})["items"]:
            yield from items
            offset += len(items)

    def _found_or_made(self, path: str, name: str) -> int:
        found = [item["id"] for item in self._listed(path) if item["name"] == name.strip()]
        if len(found) > 1:
            raise Refusal(
                f"Several are named “{name}”: give one of the numbers {', '.join(map(str, found))}."
            )
        return int(found[0] if found else self.call("POST", path, json={"name": name.strip()})["id"])

    def _finished(self, path: str, timeout: float | None = None) -> dict[str, Any]:
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            record = self.call("GET", path, params={"wait": int(min(HELD, max(end - time.monotonic(), 0)))})
            state = record["progress"]["state"]
            if state == "done":
                return record
            if state not in ("queued", "running"):
                raise Refusal(record["progress"]["error"] or f"The job has no result: it is {state}.")
            if time.monotonic() >= end:
                raise TimeoutError(f"After {timeout} seconds the job is still {state}.")
            time.sleep(PAUSE)


@dataclass(frozen=True)
class Project:
    """A project on a server. Each job type is a method of it, such as `project.attribute(method="delta")`."""

    client: Client = field(repr=False)
    id: int

    def upload(
        self,
        texts: Any,
        authors: Any = None,
        *,
        groups: Any = None,
        corpus: str | int = "Texts",
        questioned: bool = False,
        language: str = "",
        columns: Mapping[str, str] | None = None,
    ) -> int:
        """Add a folder, an archive, a file or strings to the corpus of this name or number, and give its number.

        It waits until they are read. Files that the corpus already has are left as they are.
        """
        if not isinstance(texts, str | PathLike):
            source, entries = "the list", _entries_of_strings(texts, authors, groups)
        elif authors is None and groups is None:
            source, entries = str(texts), folder_files(path_of(texts))
        else:
            raise BadInput("Files are labelled by their names or a sheet, so they take no authors or groups.")
        query = {
            "questioned": questioned,
            "language": given_language(language) or None,
            "column": [f"{role}={heading}" for role, heading in (columns or {}).items()],
        }
        archive, names, skipped = _zipped(entries)
        if names:
            if isinstance(corpus, str):
                corpus = self.client._found_or_made(f"projects/{self.id}/corpora", corpus)
            files = {"files": ("upload.zip", archive)}
            upload = self.client.call("POST", f"corpora/{corpus}/uploads", params=query, files=files)
            refused = self.client._finished(f"uploads/{upload['id']}")["refused"]
            skipped |= {file["file"]: file["cause"] for file in refused}
        report_skipped(source, skipped, any_read=bool(names - skipped.keys()) and "upload.zip" not in skipped)
        return int(corpus)

    def submit(self, kind: str, *corpora: int, name: str | None = None, **options: Any) -> int:
        """Start a job on these corpora, or on all the project's own, and give the number for `Client.result`."""
        if not all(isinstance(corpus, int) for corpus in corpora):
            raise BadInput(
                "A server works on its own corpora: upload the texts, and pass the number that this gives."
            )
        body = {"kind": kind, "options": job_options(options), "corpora": corpora or None, "name": name}
        return int(self.client.call("POST", f"projects/{self.id}/runs", json=body)["id"])

    def run(self, kind: str, *corpora: int, **options: Any) -> Result:
        """Start a job as `submit` does, wait for it, and fetch its report."""
        return self.client.result(self.submit(kind, *corpora, **options))


for _kind in EXPERIMENTS:
    setattr(Project, function_name(_kind), partialmethod(Project.run, _kind))


def _zipped(entries: Iterable[Entry | Problem]) -> tuple[bytes, set[str], dict[str, str]]:
    """One archive, since a file that is sent by itself loses its folders. Also its names, and what is left out."""
    buffer, skipped = io.BytesIO(), {}
    # Two files of one name are for the server to report.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        archive.comment = ENVELOPE
        for entry in entries:
            if isinstance(entry, Problem):
                skipped[entry.name] = entry.cause
            else:
                archive.writestr(entry.name, entry.data)
    return buffer.getvalue(), set(archive.namelist()), skipped


def _entries_of_strings(texts: Any, authors: Any, groups: Any) -> Iterator[Entry | Problem]:
    """A file for each string, and a sheet of their labels."""
    strings = named(texts)
    writers = [None] * len(strings) if authors is None else author_names(authors, len(strings))
    works = [None] * len(strings) if groups is None else column(groups, "groups", len(strings))
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(["file", "author", "work"])
    for (name, text), author, work in zip(strings, writers, works, strict=True):
        if not isinstance(text, str):
            raise BadInput(
                "The server keeps the original files: upload the path that these texts were read from."
            )
        data = text.encode(errors="ignore")
        # With its digest in the name, a string never replaces another that once stood in its place.
        title = f"{name.replace('/', ' ').lstrip('.~')} ({hashlib.sha256(data).hexdigest()[:8]})"
        rows.writerow([f"{title}.txt", author or "Unknown", title if is_missing(work) else work])
        yield Entry(f"{title}.txt", data)
    yield Entry("metadata.csv", sheet.getvalue().encode())
