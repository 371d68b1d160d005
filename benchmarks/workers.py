"""Wall time of the long default jobs on one worker process, on two, and on two workers that share no disk.

python -m benchmarks.workers ../shared/corpora

The texts are a million words, already tagged. No counts are stored when a job starts. The servers speak TCP.
Only the first job is tried on two workers.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from tabulate import tabulate

from benchmarks.client import POLL_SECONDS, Client
from benchmarks.novels import add_corpora_argument
from tests.processes import eventually
from tests.servers import environment_for, serving
from tests.team import container, servers_over_tcp

JOBS = ("evaluate", "verify", "rolling", "feature-grid")
# Each worker's processes. The first also tags the texts.
SETUPS = {"two processes": [2], "one process": [1], "two workers": [1, 1]}


@contextmanager
def workers(client: Client, folder: Path, urls: dict[str, str], processes: list[int]) -> Iterator[None]:
    def at_work() -> int:
        time.sleep(POLL_SECONDS)
        return client.session.get(f"{client.site.url}/health").json()["workers"]

    eventually(lambda: not at_work())
    with ExitStack() as stack:
        for number, count in enumerate(processes):
            env = environment_for(folder / f"worker-{number}", STYLOSITE_WORKERS=str(count), **urls)
            stack.enter_context(container(env, "worker"))
        eventually(lambda: at_work() == sum(processes))
        yield


def prepare(client: Client, novels: Path, folder: Path, database: psycopg.Connection) -> None:
    first, *known = sorted(novels.glob("*.txt"))
    client.upload([first.copy(folder / "Unknown_Novel.txt"), *known])
    # The index and the survey of editions would compete with the first job.
    database.execute(
        "UPDATE projects_unit SET done = true WHERE action IN ('index_corpus', 'survey_editions')"
    )
    client.ask("describe", unit="lemma")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--jobs", nargs="*", default=JOBS)
    arguments = parser.parse_args()
    times: dict[tuple[str, str], float] = {}
    results = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls = stack.enter_context(servers_over_tcp(folder / "servers"))
        client = Client(stack.enter_context(serving(environment_for(folder / "web", **urls), "--no-workers")))
        database = stack.enter_context(psycopg.connect(urls["DATABASE_URL"], autocommit=True))
        for setup, processes in SETUPS.items():
            with workers(client, folder, urls, processes):
                if not times:
                    prepare(client, arguments.corpora / "novels-de", folder, database)
                for kind in arguments.jobs[: 1 if len(processes) > 1 else None]:
                    database.execute("TRUNCATE analysis_featurevector")
                    start = time.perf_counter()
                    result = client.ask(kind)
                    times[kind, setup] = time.perf_counter() - start
                    if results.setdefault(kind, result["data"]) != result["data"]:
                        raise SystemExit(f"{kind} gave other numbers on {setup}.")
    rows = []
    for kind in arguments.jobs:
        two, one, apart = (times.get((kind, setup), 0) for setup in SETUPS)
        rows.append([kind, one, two, one / two, *([apart, one / apart] if apart else [])])
    headers = ["job", "one process, s", "two, s", "speed-up (target 1.7)", "two workers, s", "speed-up"]
    print(tabulate(rows, headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
