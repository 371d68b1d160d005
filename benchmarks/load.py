"""A server of its own under load: many users, a large import beside another's small job, or a large result.

python -m benchmarks.load users --users 20 --seconds 300
python -m benchmarks.load import --words 50000000
python -m benchmarks.load result
"""

import argparse
import io
import os
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"
django.setup()

from stylolib.questions.cluster import MOST as MOST_GROUPED  # noqa: E402
from tests.building import prose  # noqa: E402
from tests.editions import vocabulary  # noqa: E402
from tests.faults.drill import SMALL  # noqa: E402
from tests.faults.live import Live, User, live_site  # noqa: E402
from tests.processes import family  # noqa: E402

WORDS_A_TEXT = 100_000
PAUSE_SECONDS = 3
PAGES = re.compile(r'href="(/(?:projects|corpora|texts|runs|uploads|notices)/[^"#]*)"')


def many_users(live: Live, users: int, seconds: int) -> bool:
    people, deadline = live.users(users), time.monotonic() + seconds
    with ThreadPoolExecutor(users) as pool:
        visits = pool.map(browse, people, range(users), [deadline] * users)
        answers = [answer for visit in visits for answer in visit]
    live.wait_until_idle(600)
    statuses = Counter(status for _, status, _ in answers)
    jobs = dict(live.sql("SELECT state, count(*) FROM projects_job GROUP BY 1"))
    median, slow = np.percentile([took for _, _, took in answers], [50, 95])
    print(f"{len(answers):,} requests, by status {dict(statuses)}; median {median:.2f} s, 95% {slow:.2f} s")
    print(f"Jobs: {jobs}")
    errors = sorted({path for path, status, _ in answers if status >= 500})
    print("Server errors:", *errors or ["none"])
    return not errors and "failed" not in jobs


def browse(user: User, seed: int, deadline: float) -> list[tuple[str, int, float]]:
    """Follow the site's own links, and now and then upload a text or ask a question."""
    chance, answers, links = random.Random(seed), [], ["/"]
    user.http.hooks["response"].append(
        lambda answer, **_: answers.append((answer.url, answer.status_code, answer.elapsed.total_seconds()))
    )
    corpus = user.new_corpus()
    user.finish(user.upload(corpus, SMALL), 300)
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2 * PAUSE_SECONDS))
        if (draw := chance.random()) < 0.08:
            kind = chance.choice(["attribute", "evaluate"])
            links.append(f"{user.submit(corpus, kind, method=chance.choice(['delta', 'cosine-delta']))}/")
        elif draw < 0.12:
            number = chance.randrange(10**6)
            links.append(f"{user.upload(corpus, {f'A_{number}.txt': prose(0, number)})}/")
        else:
            page = user.request("GET", chance.choice(links[-1:] if draw < 0.3 else links))
            if "html" in page.headers.get("Content-Type", ""):
                links += sorted(set(PAGES.findall(page.text.replace("&amp;", "&"))) - set(links))
    return answers


def large_import(live: Live, words: int) -> bool:
    large, small = live.users(2)
    rounds = count()

    def small_job() -> float:
        start, corpus, seed = time.monotonic(), small.new_corpus(), 10 * next(rounds)
        small.finish(small.upload(corpus, {name: prose(n % 2, seed + n) for n, name in enumerate(SMALL)}))
        small.finish(small.submit(corpus, method="delta"))
        return time.monotonic() - start

    alone = min(small_job() for _ in range(3))
    archive, corpus, before = _archive(words), large.new_corpus(), _peak_megabytes(live, "web")
    start = time.monotonic()
    upload = large.upload(corpus, {"novels.zip": archive})
    print(
        f"{words:,} words in a ZIP of {len(archive) / 1e6:.0f} MB: accepted in {time.monotonic() - start:.0f} s"
    )
    print(f"Largest web process: {before} MB before, {_peak_megabytes(live, 'web')} MB at its peak")
    beside = []
    while large.api("GET", upload)["progress"]["state"] in ("queued", "running"):
        beside.append(small_job())
        time.sleep(5)
    large.finish(upload)
    print(
        f"Imported after {time.monotonic() - start:.0f} s; largest worker {_peak_megabytes(live, 'worker')} MB"
    )
    after = [time.sleep(7) or small_job() for _ in range(3)]
    print(f"Another project's upload and attribution: {alone:.1f} s alone")
    for when, seconds in (("the import", beside), ("its indexing and tagging", after)):
        print(f"During {when}: at most {max(seconds, default=0):.1f} s in {len(seconds)} tries")
    return max(beside + after) - alone < 10


def large_result(live: Live) -> bool:
    """A grouping of 2,000 texts, each with words of its own, fetched six times at once."""
    (user,), corpus_words = live.users(1), np.array(vocabulary())
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number in range(MOST_GROUPED):
            words = np.random.default_rng(number).choice(corpus_words, 200)
            archive.writestr(
                f"Author{number % 50}_{number}.txt", f"{prose(number % 50, number, 240)} {' '.join(words)}"
            )
    corpus = user.new_corpus()
    user.finish(user.upload(corpus, {"texts.zip": buffer.getvalue()}, language="la"), 1200)
    user.finish(run := user.submit(corpus, "cluster"), 1200)

    def fetch(path: str) -> float:
        start = time.monotonic()
        user.request("GET", path).raise_for_status()
        return time.monotonic() - start

    print(f"Largest web process before: {_peak_megabytes(live, 'web')} MB")
    for path in (f"{run}/", f"/api/v1{run}/result", f"{run}/files/distances.csv"):
        with ThreadPoolExecutor(6) as pool:
            together = max(pool.map(fetch, [path] * 6))
        before, alone = _cpu_seconds(live, "web"), [fetch(path) for _ in range(3)]
        print(
            f"{path}: alone {min(alone):.2f} s ({(_cpu_seconds(live, 'web') - before) / 3:.2f} CPU s), six at once "
            f"{together:.2f} s; largest web process so far {_peak_megabytes(live, 'web')} MB"
        )
    return _peak_megabytes(live, "web") <= 400


def _archive(words: int) -> bytes:
    chapters = [prose(style, 0, WORDS_A_TEXT // 100) for style in range(200)]
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(words // WORDS_A_TEXT):
            text = "\n\n".join(random.Random(number).choices(chapters, k=100))
            archive.writestr(f"Author{number % 50}_Novel{number}.txt", text)
    return buffer.getvalue()


def _peak_megabytes(live: Live, name: str) -> int:
    statuses = " ".join(Path(f"/proc/{pid}/status").read_text() for pid in family(live.pid(name)))
    return max(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) // 1000


def _cpu_seconds(live: Live, name: str) -> float:
    stats = (
        Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in family(live.pid(name))
    )
    return sum(int(own[11]) + int(own[12]) for own in stats) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("load", nargs="?", choices=["users", "import", "result"], help="by default, all")
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--words", type=int, default=50_000_000)
    options = parser.parse_args()
    loads = {
        "users": lambda live: many_users(live, options.users, options.seconds),
        "import": lambda live: large_import(live, options.words),
        "result": large_result,
    }
    passed = True
    for name in [options.load] if options.load else loads:
        with live_site() as live:
            passed &= loads[name](live)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
