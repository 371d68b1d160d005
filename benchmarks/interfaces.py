"""Wall time of every job type and file format through the pages, the API and the command line.

python -m benchmarks.interfaces ../shared/corpora

Each job is first asked through the API, which counts its features. Then it is asked again through each
interface, so that those three times differ by the interface alone.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from benchmarks.client import Client, command, seconds, server
from benchmarks.novels import add_corpora_argument
from stylolib.questions.registry import EXPERIMENTS
from tests.servers import STYLOSITE

JOBS = [(kind, {}) for kind in EXPERIMENTS] + [
    ("attribute", {"method": method}) for method in ("cosine-delta", "zscore", "svm")
]
# Texts, and the characters kept of each. Both take three works of each author.
SIZES = {"small": (9, 30_000), "large": (36, None)}
FILES = [
    "Kafka_Verwandlung.txt",
    "ABronte_AgnesGrey.htm",
    "Carroll_Alice.epub",
    "Carroll_Alice.xml",
    "Carroll_Alice_level2.xml",
    "Brieux_JournalDesSoldats1.docx",
    "Brieux_JournalDesSoldats1.odt",
    "Doyle_StudyInScarlet.pdf",
    "fr_pud.conllu",
    "table_with_frequencies.txt",
]
COPIES = 20


def job_times(client: Client, folder: Path) -> Iterator[list]:
    client.upload(sorted(folder.iterdir()))
    tagged = seconds(client.ask, "describe", unit="lemma")
    yield ["tagging", tagged]
    for kind, options in JOBS:
        run = [*STYLOSITE, "run", kind, folder, *(f"--set={key}={value}" for key, value in options.items())]
        first, again = (seconds(client.ask, kind, **options) for _ in range(2))
        page = seconds(client.ask_on_page, kind, **options)
        # The command keeps a corpus of its own, with counts of its own.
        _, repeated = (command(*run, env=client.site.env) for _ in range(2))
        print(f"{kind} measured", file=sys.stderr)
        yield [" ".join([kind, *options.values()]), first, again, page, repeated]


def import_times(client: Client, file: Path, folder: Path) -> list:
    copies = [folder / f"{number}{file.name}" for number in range(COPIES)]
    for copy in copies:
        copy.write_bytes(file.read_bytes())
    ways = client.upload, client.upload_on_page
    times = [seconds(upload, files) for files in ([file], copies) for upload in ways]
    return [file.name, file.stat().st_size // 1000, *times, command(*STYLOSITE, "extract", file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--parts", nargs="*", choices=[*SIZES, "files"], default=[*SIZES, "files"])
    arguments = parser.parse_args()
    novels = sorted((arguments.corpora / "novels-de").glob("*.txt"))
    for size in (size for size in SIZES if size in arguments.parts):
        texts, characters = SIZES[size]
        with tempfile.TemporaryDirectory() as folder, server() as client:
            for number, file in enumerate(novels[:texts]):
                name = file.name if number else "Unknown_Novel.txt"
                Path(folder, name).write_text(file.read_text()[:characters])
            rows = list(job_times(client, Path(folder)))
        print(
            tabulate(rows, [size, "first", "API", "page", "command"], floatfmt=".2f"), end="\n\n", flush=True
        )
    if "files" in arguments.parts:
        rows = []
        for name in FILES:
            # A new site each time, or the last files would wait for the tagging of the first.
            with tempfile.TemporaryDirectory() as folder, server() as client:
                rows.append(import_times(client, arguments.corpora / "formats" / name, Path(folder)))
        headers = ["file", "kB", "API", "page", f"API, {COPIES}", f"page, {COPIES}", "extract"]
        print(tabulate(rows, headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
