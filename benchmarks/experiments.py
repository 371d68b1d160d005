"""Wall time of the long default jobs through the command with the site running, beside another installation's.

python -m benchmarks.experiments ../shared/corpora [--beside OTHER/.venv/bin/stylosite] [--set novels-de]

The texts are a million words, already imported and tagged, and no counts are stored when a job starts. Both sites
run throughout, and take turns at each job.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.client import command
from benchmarks.novels import NOVELS, add_corpora_argument
from benchmarks.workers import JOBS
from tests.servers import STYLOSITE, environment_for, serving

SMALLEST = "the smallest job"
FORGET_COUNTS = "from analysis.models import FeatureVector; FeatureVector.objects.all().delete()"
AWAIT_BACKGROUND_WORK = """
import time
from projects.models import Job
while Job.objects.filter(finished=None).exists():
    time.sleep(0.5)
"""


def write_case(novels: Path, folder: Path) -> dict[str, list[object]]:
    """The command's arguments for each job. The first novel is the questioned one."""
    known, questioned, small = folder / "known", folder / "questioned", folder / "small"
    shutil.copytree(novels, known)
    first = min(known.glob("*.txt"))
    questioned.mkdir()
    first.move(questioned / "Unknown_Novel.txt")
    small.mkdir()
    for novel in sorted(known.glob("*.txt"))[:2]:
        (small / novel.name).write_text(novel.read_text()[:2000])
    return {kind: ["run", kind, known, questioned] for kind in ("describe", *JOBS)} | {
        SMALLEST: ["run", "describe", small]
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--beside", help="another installation's stylosite command")
    parser.add_argument("--set", choices=NOVELS, default="novels-de")
    parser.add_argument("--jobs", nargs="*", default=[*JOBS, SMALLEST])
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    programs = [*STYLOSITE, *filter(None, [arguments.beside])]
    times = defaultdict(list)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        jobs = write_case(arguments.corpora / arguments.set, folder)
        homes = {program: environment_for(folder / f"home-{n}") for n, program in enumerate(programs)}

        def run(program: str, *words: object) -> float:
            return command(program, *words, env=homes[program], cwd=folder)

        for program, env in homes.items():
            stack.enter_context(serving(env, program=[program], cwd=folder))
            run(program, *jobs["describe"], "--set", "unit=lemma")
            run(program, *jobs[SMALLEST])
            run(program, "manage", "shell", "-c", AWAIT_BACKGROUND_WORK)
        for kind in arguments.jobs * arguments.rounds:
            for program in programs:
                run(program, "manage", "shell", "-c", FORGET_COUNTS)
                times[kind, program].append(run(program, *jobs[kind]))
    rows = []
    for kind in arguments.jobs:
        ours, *theirs = (median(times[kind, program]) for program in programs)
        rows.append([kind, ours, *theirs, *(ours / own for own in theirs)])
    print(tabulate(rows, ["seconds", "this", "the other", "ratio (target 0.33)"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
