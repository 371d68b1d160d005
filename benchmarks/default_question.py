"""Wall time of the default `attribute` on a running site, beside a plain script of the PAN 2018 winner's design.

python -m benchmarks.default_question ../shared/corpora [--rounds 1] [--sets novels-en novels-de novels-fr]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.client import Client, seconds, server
from benchmarks.novels import NOVELS, add_corpora_argument, folds, load, passages
from stylolib.text.cutting import spread
from stylolib.text.samples import Sample
from tests.servers import STYLOSITE

KNOWN_WORDS, PASSAGE_WORDS, PASSAGES = 20_000, 1000, 20
SCRIPT = "the plain script"


def write_case(name: str, corpora: Path, folder: Path) -> None:
    """Two works of each novelist are known, and passages of the third are asked about. `later` holds three more."""
    known, held = next(folds(load(name, corpora, tagged=False)))
    parts: dict[str, list[Sample]] = {
        "known": [passages([text], KNOWN_WORDS)[0] for text in known],
        "questioned": [own for text in held for own in passages([text], PASSAGE_WORDS)[:PASSAGES]],
        "later": spread([passages([text], PASSAGE_WORDS)[PASSAGES] for text in held], 3),
    }
    for part, samples in parts.items():
        (folder / part).mkdir()
        for number, sample in enumerate(samples):
            (folder / part / f"{sample.document.author}_{part} {number:03}.txt").write_text(sample.text)


def output(*words: object, **options: object) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, **options)
    return time.perf_counter() - start, done.stdout


def one_case(client: Client, folder: Path) -> dict[str, float]:
    known, questioned, later = folder / "known", folder / "questioned", sorted((folder / "later").iterdir())
    figures = {}
    figures[SCRIPT], printed = output(
        sys.executable, Path(__file__).with_name("plain_ensemble.py"), known, questioned
    )
    theirs = [line.split("\t") for line in printed.splitlines()]
    attribute = [*STYLOSITE, "attribute", "--json", known]
    figures["raw files to the answer (target 0.5)"], printed = output(
        *attribute, questioned, env=client.site.env
    )
    ours = [(result["file"], result["author"]) for result in json.loads(printed)["results"]]
    errors = [sum(not file.startswith(f"{author}_") for file, author in own) for own in (ours, theirs)]
    print(
        f"{folder.name}: {errors[0]} errors in {len(ours)} passages, and the script {errors[1]}", flush=True
    )
    figures["another text (target 0.1)"], _ = output(*attribute, later[0], env=client.site.env)

    # In the command's project, where no upload's tagging keeps the workers busy.
    client.project = next(
        own["id"] for own in client.call("GET", "projects")["items"] if own["name"] == "Command line"
    )
    client.ask_on_page("attribute", only_text=later[0].name)
    client.upload([file.rename(file.with_name(f"Unknown_{file.name}")) for file in later[1:]])
    second, third = (f"Unknown_{file.name}" for file in later[1:])
    figures["another text through the API (target 1 s)"] = seconds(client.ask, "attribute", only_text=second)
    figures["another text through the page (target 1 s)"] = seconds(
        client.ask_on_page, "attribute", only_text=third
    )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--sets", nargs="+", choices=NOVELS, default=[NOVELS[0]])
    arguments = parser.parse_args()
    found: dict[str, list[dict[str, float]]] = {name: [] for name in arguments.sets}
    for name in arguments.sets * arguments.rounds:
        with tempfile.TemporaryDirectory() as temporary, server() as client:
            (folder := Path(temporary, name)).mkdir()
            write_case(name, arguments.corpora, folder)
            found[name].append(one_case(client, folder))
    rows = [
        [
            work,
            *(median(one[work] for one in rounds) for rounds in found.values()),
            median(one[work] / one[SCRIPT] for rounds in found.values() for one in rounds),
        ]
        for work in found[arguments.sets[0]][0]
    ]
    print(tabulate(rows, ["seconds", *found, "times the script"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
