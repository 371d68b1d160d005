"""What the ready-made spelling tables do to three disputes.

python -m benchmarks.spelling ../shared/corpora [--only TEXT]
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.disputes import Problem, case
from benchmarks.novels import add_corpora_argument
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.text.documents import MemoryStore

METHODS = {"auto": {"use_tags": False}, "cosine-delta": {}, "delta": {}}


def problems(corpora: Path) -> Iterator[tuple[str, str, Problem]]:
    for name in ("henry8", "respelt-en"):
        yield name, "early-modern-english", case(name, corpora, tagged=False)
    caesar, store = case("caesar", corpora, tagged=False), MemoryStore()
    yield "caesar", "latin", caesar
    # The case prints u throughout. Here the questioned texts share an edition with Sallust's alone.
    edited = [
        store.add(
            with_v(text.text) if text.author in ("Sallust", None) else text.text,
            **{key: getattr(text, key) for key in ("name", "author", "work", "language", "fields")},
        )
        for text in caesar
    ]
    yield "caesar, some texts with v and j", "latin", edited


def with_v(text: str) -> str:
    return re.sub(r"(?<![^\Waeio])i(?=[aeou])", "j", re.sub(r"(?<![^\Waeiolr])u(?=[aeiou])", "v", text))


def score(problem: Problem, method: str, spelling: str) -> str:
    study = Study(problem)
    experiment = specs.parse("attribute", {"method": method, "spelling": spelling, **METHODS[method]})
    results = experiment.run(study).data["results"]
    right = [
        result["author"] == text.fields["label"]
        for text, result in zip(study.questioned, results, strict=True)
    ]
    firm = [own for own, result in zip(right, results, strict=True) if result.get("verdict") == "attributed"]
    return f"{sum(right)}" + (
        f" ({sum(firm)} firm, {len(firm) - sum(firm)} wrong)" if method == "auto" else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--only", default="", help="run only the rows whose title holds this")
    arguments = parser.parse_args()
    rows = []
    with threadpool_limits(1):
        for title, table, problem in problems(arguments.corpora):
            inside = sum(bool(text.fields.get("label")) for text in problem if text.author is None)
            for spelling in ("as-printed", table) if arguments.only in title else ():
                rows.append(
                    [title, inside, spelling, *(score(problem, method, spelling) for method in METHODS)]
                )
    print(tabulate(rows, ["case", "by candidates", "spelling", *METHODS], "github"))


if __name__ == "__main__":
    main()
