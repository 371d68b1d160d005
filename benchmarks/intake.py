"""How long 100,000 messages take to import, and how long their corpus's pages then take.

python -m benchmarks.intake [--format csv|xlsx|jsonl|mbox|whatsapp] [--messages N]

The messages are random words by 200 senders. All the work is done in this one process, in a throwaway home unless
--home names one to keep, and CPU time is this process's and its PostgreSQL backend's together.
"""

import argparse
import csv
import io
import json
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from stylosite.commands.session import session

SENDERS = 200
COMMON = "the of and to that it with for not be have which this but from they by at you I we will can see ok"
Row = tuple[str, datetime, str]


def rows(count: int) -> Iterator[Row]:
    chance = random.Random(0)
    words = COMMON.split() * 200 + ["".join(chance.choices("aeioustrnlm", k=6)) for _ in range(5000)]
    for number in range(count):
        text = " ".join(chance.choices(words, k=chance.randrange(3, 38))) + chance.choice(
            [".", "!!", " 😀", "’s"]
        )
        yield f"Writer {number % SENDERS}", datetime(2021, 1, 1) + timedelta(minutes=5 * number), text


def file_of(kind: str, messages: list[Row]) -> bytes:
    table = [["author", "date", "text"], *([sender, str(date), text] for sender, date, text in messages)]
    if kind == "xlsx":
        from stylolib.reports.exports.spreadsheets import xlsx_bytes

        return xlsx_bytes(table)
    out = io.StringIO()
    if kind == "csv":
        csv.writer(out).writerows(table)
    for number, (sender, date, text) in enumerate(messages):
        if kind == "jsonl":
            print(json.dumps({"author": sender, "date": str(date), "text": text}), file=out)
        elif kind == "whatsapp":
            print(f"{date:%d/%m/%Y, %H:%M} - {sender}: {text}", file=out)
        elif kind == "mbox":
            print(
                f"From x {date.ctime()}\nFrom: {sender} <w{number % SENDERS}@example.org>\nTo: b@example.org\n"
                f"Date: {date:%a, %d %b %Y %H:%M} +0000\nSubject: Note {number}\nMessage-ID: <{number}@example.org>\n"
                f"Content-Type: text/plain; charset=utf-8\n\n{text}\n\nThanks,\nWriter\n\n"
                "On 1/1/21, B wrote:\n> Is the mill open?\n",
                file=out,
            )
    return out.getvalue().encode()


def measure(kind: str, count: int, *, pages: bool) -> None:
    from django.db import connection
    from django.test import Client

    from corpora.intake.importing import receive
    from projects.accounts import local_user
    from projects.jobs.runner import work_once
    from projects.services import own_project
    from stylolib.reading.batches import entries

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        backend = Path(f"/proc/{cursor.fetchone()[0]}/schedstat")

    def timed(what: str, work: Callable[[], object]) -> None:
        def clocks() -> tuple[float, float, float]:
            return time.perf_counter(), time.process_time(), int(backend.read_text().split()[0]) / 1e9

        before = clocks()
        work()
        wall, own, database = (after - start for start, after in zip(before, clocks(), strict=True))
        print(f"{what}: {own + database:.2f} CPU s ({database:.2f} in PostgreSQL), {wall:.2f} s on the clock")

    def finish(**only: object) -> None:
        while work_once(**only):
            pass

    user = local_user()
    corpus, is_new = own_project(owner=user, name="Intake").corpora.get_or_create(name=f"{kind} {count}")
    if is_new:
        name, data = f"messages.{kind}", file_of(kind, list(rows(count)))
        timed("the request", lambda: receive(corpus=corpus, entries=entries(name, data)))
        for step in ("read_sheets", "import_files", "finish_import"):
            timed(step, lambda step=step: finish(action=step))  # type: ignore[misc]
    print(f"{corpus.texts.count():,} texts")
    if pages:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # as autovacuum does within a minute
        timed("indexing, in the background", lambda: finish(action="index_corpus"))
        client = Client(SERVER_NAME="localhost")
        client.force_login(user)
        base = corpus.get_absolute_url()
        tabs = [
            "",
            "texts/",
            "texts/?page=90",
            "texts/?author=Writer+7",
            "checks/",
            "export/",
            "frequencies/",
        ]
        others = [corpus.project, corpus.batches.get(), corpus.texts.first()]
        client.get(f"{base}edit/")
        for url in [
            *(base + tab for tab in [*tabs, "concordance/?q=of+the"]),
            *(own.get_absolute_url() for own in others if own),
        ]:
            timed(url, lambda url=url: client.get(url))  # type: ignore[misc]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", default="csv", choices=["csv", "xlsx", "jsonl", "mbox", "whatsapp"])
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--pages", action="store_true", help="also index the corpus, and time its pages")
    parser.add_argument("--home", help="keep the store here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="stylosite-intake-") as scratch:
        os.environ |= {"STYLOSITE_HOME": arguments.home or scratch, "STYLOSITE_THROWAWAY": "1"}
        for variable in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(variable, None)
        with session(workers=False):
            measure(arguments.format, arguments.messages, pages=arguments.pages)


if __name__ == "__main__":
    main()
