"""Errors of `auto` and of the standard methods, with whole works held out, and the time of one job.

python -m benchmarks.attribution ../shared/corpora [--parts time novels hard large] [--auto-only]
"""

import argparse
import resource
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.baselines import BASELINES, Learner, of_method
from benchmarks.novels import NOVELS, add_corpora_argument, as_texts, folds, load, passages, presidents
from stylolib.methods.auto import Auto
from stylolib.questions.attribute import Attribute
from stylolib.questions.base import Study
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample, Samples

TARGETS = {1000: 5.5, 250: 17.5}
AUTO: dict[str, Learner] = {"auto": partial(of_method, Auto())}

Split = tuple[list[Document], list[Document]]


def errors(learner: Learner, splits: Iterable[Split], lengths: Sequence[int]) -> list[float]:
    """Per cent of passages misattributed, at each length."""
    wrong: dict[int, list[bool]] = {words: [] for words in lengths}
    for known, held in splits:
        predict = learner(known)
        for words in lengths:
            tested = passages(held, words)
            wrong[words].extend(predict(tested) != Samples(tested).authors)
    return [100 * float(np.mean(wrong[words])) for words in lengths]


def novels(corpora: Path, learners: dict[str, Learner]) -> None:
    splits = [list(folds(load(name, corpora))) for name in NOVELS]
    learners = learners | {"auto, all tagged": partial(of_method, Auto(most_tagged=10**9))}
    results = {
        name: np.array([errors(learner, own, list(TARGETS)) for own in splits])
        for name, learner in learners.items()
    }
    for column, (words, target) in enumerate(TARGETS.items()):
        rows = [[name, *result[:, column], result[:, column].mean()] for name, result in results.items()]
        print(f"\nErrors in per cent at {words:,} words (target for the mean: {target})")
        print(tabulate(rows, ["method", *NOVELS, "mean"], "github", floatfmt=".1f"), flush=True)


def hard_conditions(corpora: Path) -> Iterator[tuple[str, list[Split], int]]:
    """Each condition's name, its splits and the length of its passages."""
    splits = [list(folds(load(name, corpora))) for name in NOVELS]
    yield "one work an author", [(own[k - 1][1], own[k][1]) for own in splits for k in range(3)], 1000
    yield "20 to 1: half the authors have 3,000 words", [_starved(*s) for own in splits for s in own], 1000
    pairs = [
        (_by(known, authors_of(known)[at : at + 2]), _by(held, authors_of(known)[at : at + 2]))
        for own in splits
        for known, held in own
        for at in range(0, 12, 2)
    ]
    yield "two authors", pairs, 1000
    yield "two authors, 20 to 1", [_starved(*pair) for pair in pairs], 1000

    messages = presidents()
    both = [*messages, *load("novels-en", corpora, tagged=False)]
    yield f"{len(authors_of(both))} presidents and novelists, no tagger", list(folds(both))[1:2], 1000
    stories = [(as_texts(passages(known, 300)), held) for known, held in list(folds(messages))[1:2]]
    yield f"{len(stories[0][0]):,} known texts of 300 words by presidents, no tagger", stories, 300
    for name in ("oxquarry", "brunet", "german", "bronte"):
        yield name, list(folds(load(name, corpora), 5)), 1000


def hard(corpora: Path, learners: dict[str, Learner]) -> None:
    learners = {
        name: learner for name, learner in learners.items() if not name.startswith(("PAN", "Burrows"))
    }
    rows = [
        [condition, *(errors(learner, splits, [words])[0] for learner in learners.values())]
        for condition, splits, words in hard_conditions(corpora)
    ]
    print("\nErrors in per cent under harder conditions, and on other corpora")
    print(tabulate(rows, ["condition", *learners], "github", floatfmt=".1f"), flush=True)


def one_job(corpora: Path, learners: dict[str, Learner]) -> None:
    known, held = next(folds(load(NOVELS[0], corpora, tagged=False)))
    _time_job(known, held)


def large_job(corpora: Path, learners: dict[str, Learner]) -> None:
    """Every corpus at once. Three languages make the vocabulary larger than a real corpus's."""
    names = (*NOVELS, "oxquarry", "brunet", "german", "bronte", "federalist")
    held, *known = [text for name in names for text in load(name, corpora, tagged=False) if text.author]
    _time_job(known, [held])


def _time_job(known: list[Document], held: list[Document]) -> None:
    study = Study([*known, *as_texts(passages(held, 1000), questioned=True)])
    start = time.process_time()
    Attribute(method=Auto()).run(study)
    print(
        f"\n{sum(text.word_count for text in known):,} known words by {len(authors_of(known))} authors and "
        f"{len(study.questioned)} questioned texts: {time.process_time() - start:.1f} CPU seconds, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB at most",
        flush=True,
    )


def _by(documents: Sequence[Document], authors: Sequence[str]) -> list[Document]:
    return [document for document in documents if document.author in authors]


def _starved(known: list[Document], held: list[Document]) -> Split:
    """Every other author keeps the first 1,500 words of each work."""
    authors = authors_of(known)
    openings: list[Sample] = [passages([text], 1500)[0] for text in _by(known, authors[1::2])]
    return [*_by(known, authors[::2]), *as_texts(openings)], held


def main() -> None:
    parts = {"time": one_job, "novels": novels, "hard": hard, "large": large_job}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--auto-only", action="store_true", help="skip the baselines, which take most of the time"
    )
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.parts:
            parts[part](arguments.corpora, AUTO if arguments.auto_only else BASELINES | AUTO)


if __name__ == "__main__":
    main()
