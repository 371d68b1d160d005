"""Wall time from raw files to a result, through the API and the command line, beside a plain script.

python -m benchmarks.speed ../shared/corpora
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import requests
from tabulate import tabulate

from benchmarks.novels import add_corpora_argument
from tests.servers import STYLOSITE, Site, environment_for, serving

FOLDERS = ("novels-en", "novels-fr", "novels-de", "bronte", "austen-dickens")
DELTA = {"method": "delta", "mfw": 500, "compare": "text", "protocol": "leave-one-out"}
SWEEP = {"mfw": "100-1000:100", "distances": "burrows"}
ISSUE_TOKEN = (
    "from projects.accounts import local_user; from stylosite.api.models import Token;"
    "print(Token.issue(user=local_user(), name='benchmark')[1])"
)


class Client:
    def __init__(self, site: Site) -> None:
        token = site.stylosite("manage", "shell", "--no-imports", "-c", ISSUE_TOKEN).stdout.strip()
        self.site, self.session = site, requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"
        self.start_project()

    def start_project(self) -> None:
        self.project = self.call("POST", "projects", json={"name": "Benchmark"})["id"]

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.session.request(method, f"{self.site.url}/api/v1/{path}", **options)
        response.raise_for_status()
        return response.json()

    def wait(self, path: str) -> None:
        while (progress := self.call("GET", path)["progress"])["state"] in ("queued", "running"):
            time.sleep(0.04)
        if progress["state"] != "done":
            raise SystemExit(progress["error"])

    def upload(self, files: list[Path]) -> None:
        corpus = self.call("POST", f"projects/{self.project}/corpora", json={"name": "Texts"})["id"]
        parts = [("files", (file.name, file.read_bytes())) for file in files]
        self.wait(f"uploads/{self.call('POST', f'corpora/{corpus}/uploads', files=parts)['id']}")

    def ask(self, kind: str, **options: Any) -> Any:
        run = self.call("POST", f"projects/{self.project}/runs", json={"kind": kind, "options": options})[
            "id"
        ]
        self.wait(f"runs/{run}")
        return self.call("GET", f"runs/{run}/result")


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


def one_round(folder: Path) -> dict[str, float]:
    times = {"the plain script": command(sys.executable, Path(__file__).with_name("plain_delta.py"), folder)}
    with server() as client:
        first = seconds(client.upload, sorted(folder.iterdir())) + seconds(client.ask, "evaluate", **DELTA)
        times["API: raw files to a result (target 1.2)"] = first
        times["API: another question (target 0.15)"] = seconds(client.ask, "evaluate", **DELTA | {"mfw": 300})
        times["API: a sweep of ten word counts (target 0.3)"] = seconds(client.ask, "sweep", **SWEEP)
    with tempfile.TemporaryDirectory() as home:
        evaluate = [*STYLOSITE, "evaluate", folder, *(f"--set={key}={value}" for key, value in DELTA.items())]
        times["command: a new home, servers started"] = command(*evaluate, env=environment_for(home))
        times["command: the same again"] = command(*evaluate, env=environment_for(home))
    times["command: --help (target 0.5 s)"] = command(*STYLOSITE, "--help")
    return times


def tagging_seconds(files: list[Path], workers: int, *, warm_up: list[Path]) -> float:
    """Until a job that needs the lemmas is done, by workers that have loaded the model on other texts."""
    with server(STYLOSITE_WORKERS=str(workers)) as client:
        for texts in (warm_up, files):
            client.start_project()
            client.upload(texts)
            taken = seconds(client.ask, "describe", unit="lemma")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in FOLDERS:
            for file in (arguments.corpora / name).glob("*.txt"):
                Path(folder, f"{file.stem} ({name}).txt").write_bytes(file.read_bytes())
        rounds = [one_round(Path(folder)) for _ in range(arguments.rounds)]
    times = {work: median(one[work] for one in rounds) for work in rounds[0]}
    rows = [[work, taken, taken / times["the plain script"]] for work, taken in times.items()]
    print(tabulate(rows, ["work", "seconds", "times the script"], floatfmt=".2f"), end="\n\n", flush=True)

    others = sorted((arguments.corpora / "federalist").glob("*.txt"))[:20]
    texts = {
        "one long novel": list((arguments.corpora / "austen-dickens").glob("Dickens*.txt")),
        "36 texts": sorted((arguments.corpora / "novels-en").glob("*.txt")),
    }
    rows = [
        [name, *(tagging_seconds(files, workers, warm_up=others) for workers in (1, 2))]
        for name, files in texts.items()
    ]
    headers = ["tagging", "one worker, s", "two workers, s", "speed-up (target 1.8)"]
    print(tabulate([[*row, row[1] / row[2]] for row in rows], headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
