"""How each job type's time and memory grow with ten times the words, texts or authors.

python -m benchmarks.scaling ../shared/corpora

The texts are dealt from the sentences of the English novels, so that any size can be had; the vocabulary
grows as it does in those novels, up to their million words.
"""

import argparse
import resource
import sys
import time
from collections.abc import Sequence
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
import sklearn  # noqa: F401 - loads OpenMP, whose threads would hang a forked job unless they are limited
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.novels import add_corpora_argument, load
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.questions.registry import EXPERIMENTS
from stylolib.text.documents import Document, MemoryStore
from stylolib.text.tokens import Column, Tokens


class Size(NamedTuple):
    authors: int
    works: int
    words: int


BASE = Size(authors=4, works=3, words=5000)
LARGER = {
    "words": BASE._replace(words=10 * BASE.words),
    "texts": BASE._replace(works=10 * BASE.works),
    "authors": BASE._replace(authors=10 * BASE.authors),
}
JOBS = [(kind, {}) for kind in EXPERIMENTS] + [
    (kind, {"method": method}) for kind in ("attribute", "evaluate") for method in ("delta", "zscore", "svm")
]
PIECE_SENTENCES = 20


def piece(novel: Document, first_sentence: int) -> tuple[str, Tokens]:
    tagged = novel.tagged
    sentences = tagged.sentences[first_sentence : first_sentence + PIECE_SENTENCES + 1]
    rows, start = slice(sentences[0], sentences[-1]), tagged.starts[sentences[0]]
    columns = {
        name: Column.of(column.values(rows.start, rows.stop)) for name, column in tagged.columns.items()
    }
    tokens = Tokens(
        tagged.starts[rows] - start, tagged.ends[rows] - start, columns, sentences[:-1] - sentences[0]
    )
    return f"{novel.text[start : tagged.ends[rows.stop - 1]]}\n\n", tokens


def corpus(novels: Sequence[Document], size: Size) -> list[Document]:
    """One more text than the size has: the last is questioned."""
    random, store, documents = np.random.default_rng(0), MemoryStore(), []
    labels = [(author, work) for author in range(size.authors) for work in range(size.works)]
    for number, (author, work) in enumerate([*labels, (0, 0)]):
        novel, pieces, words = novels[(3 * author + work % 3) % len(novels)], [], 0
        while words < size.words:
            pieces.append(piece(novel, random.integers(len(novel.tagged.sentences) - PIECE_SENTENCES)))
            words += len(pieces[-1][0].split())
        texts, layers = zip(*pieces, strict=True)
        tagged = Tokens.join(layers, np.cumsum([0, *map(len, texts[:-1])]).tolist())
        name = f"Author {author}" if number < len(labels) else None
        documents.append(store.add("".join(texts), name=f"{number}.txt", author=name, tagged=tagged))
    return documents


def measured(kind: str, options: dict[str, str], documents: Sequence[Document]) -> tuple[float, float] | None:
    """CPU seconds and the peak of memory in MB, in a process of its own. None if the job is refused."""

    def work() -> None:
        start = time.process_time()
        try:
            specs.parse(kind, options).run(Study(documents))
            results.put(
                (time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
            )
        except Refusal:
            results.put(None)

    context = get_context("fork")
    results = context.SimpleQueue()
    (process := context.Process(target=work)).start()
    process.join()
    if process.exitcode:
        raise SystemExit(f"{kind} failed")
    return results.get()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--kinds", nargs="*", default=list(EXPERIMENTS))
    arguments = parser.parse_args()
    novels = load("novels-en", arguments.corpora)
    corpora = [corpus(novels, size) for size in (BASE, *LARGER.values())]
    rows = []
    with threadpool_limits(1):
        for kind, options in (job for job in JOBS if job[0] in arguments.kinds):
            # Libraries that a job imports on first use would count as its cost at the small size.
            specs.parse(kind, options).run(Study(corpus(novels, BASE)))
            base, *larger = (measured(kind, options, documents) for documents in corpora)
            growth = [figures and figures[0] / base[0] for figures in larger]
            peak = max(figures[1] for figures in larger if figures)
            print(f"{kind} measured", file=sys.stderr)
            rows.append([" ".join([kind, *options.values()]), base[0], *growth, round(peak)])
    headers = ["job", "CPU s", *(f"10× {name}" for name in LARGER), "peak MB"]
    print(tabulate(rows, headers, floatfmt=("", ".2f", ".1f", ".1f", ".1f"), missingval="refused"))


if __name__ == "__main__":
    main()
