"""How far `auto`'s probabilities and verdicts can be trusted, with whole works held out.

python -m benchmarks.confidence ../shared/corpora [--parts novels few others federalist]
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.novels import NOVELS, add_corpora_argument, as_texts, folds, load, passages, presidents
from stylolib.methods.answers import Answer
from stylolib.methods.auto import Auto
from stylolib.methods.base import Attributor
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Samples

BINS = 10
Split = tuple[list[Document], list[Document]]


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    author: str

    @property
    def is_outsider(self) -> bool:
        return self.author not in self.answer.scores

    @property
    def is_right(self) -> bool:
        return self.answer.author == self.author


def fitted(known: Sequence[Document]) -> Attributor:
    samples = Samples.whole(known)
    return Auto().estimator().fit(samples, samples.authors)


def outcomes(splits: Iterable[Split], lengths: Sequence[int]) -> dict[int, list[Outcome]]:
    results: dict[int, list[Outcome]] = {words: [] for words in lengths}
    for known, held in splits:
        estimator = fitted(known)
        for words in lengths:
            texts = as_texts(passages(held, words), questioned=True)
            answers = estimator.answers(Samples.whole(texts)) if texts else []
            results[words].extend(
                map(Outcome, answers, (text.fields["label"] for text in texts), strict=True)
            )
    return results


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def figures(results: Sequence[Outcome]) -> dict[str, float | None]:
    insiders = [result for result in results if not result.is_outsider]
    outsiders = [result for result in results if result.is_outsider]
    pairs = [(max(given.values()), r.is_right) for r in insiders if (given := r.answer.probabilities)]
    confidence, right = np.array(pairs).reshape(-1, 2).T

    def percent(flags: Iterable[bool]) -> float | None:
        listed = list(flags)
        return 100 * float(np.mean(listed)) if listed else None

    return {
        "right": percent(r.is_right for r in insiders),
        "calibration error": round(calibration_error(confidence, right), 3) if pairs else None,
        "right at 0.95": percent(right[confidence >= 0.95]),
        "attributed rightly": percent(r.answer.verdict == "attributed" and r.is_right for r in insiders),
        "attributed wrongly": percent(r.answer.verdict == "attributed" and not r.is_right for r in insiders),
        "none of these": percent(r.answer.verdict == "none-of-these" for r in insiders),
        "outsiders attributed": percent(r.answer.verdict == "attributed" for r in outsiders),
        "outsiders none of these": percent(r.answer.verdict == "none-of-these" for r in outsiders),
    }


def show(title: str, conditions: dict[str, Iterable[Split]], lengths: Sequence[int]) -> None:
    rows = [
        {"corpus": name, "words": words, **figures(results)}
        for name, splits in conditions.items()
        for words, results in outcomes(splits, lengths).items()
    ]
    formats = [".3f" if column == "calibration error" else ".1f" for column in rows[0]]
    print(f"\n{title}\n{tabulate(rows, 'keys', 'github', floatfmt=formats, missingval='–')}", flush=True)


def withheld(documents: Sequence[Document]) -> Iterable[Split]:
    """Each fold withholds another third of the authors."""
    for fold, (known, held) in enumerate(folds(documents)):
        absent = authors_of(documents)[fold::3]
        yield [text for text in known if text.author not in absent], held


def novels(corpora: Path) -> None:
    sets = {name: load(name, corpora) for name in NOVELS}
    title = "All 12 authors (targets: calibration error 0.04 at 250 and 2,000 words, 95% right at 0.95)"
    show(title, {name: folds(texts) for name, texts in sets.items()}, (250, 2000))


def few(corpora: Path) -> None:
    splits = [split for name in NOVELS for split in folds(load(name, corpora))]
    random = np.random.default_rng(0)

    def chosen(count: int) -> Iterable[Split]:
        for known, held in splits:
            authors = random.permutation(authors_of(known)).tolist()
            yield (
                [text for text in known if text.author in authors[:count]],
                [text for text in held if text.author in authors[: count + 3]],
            )

    show(
        "Few candidates, and three outsiders",
        {f"{count} authors": chosen(count) for count in (2, 3, 4)},
        (2000,),
    )


def others(corpora: Path) -> None:
    federalist = [text for text in load("federalist", corpora) if text.author]
    conditions = {
        "presidents": withheld(presidents()),
        "german": withheld(load("german", corpora)),
        "federalist": [
            ([t for t in federalist if t not in federalist[k::5]], federalist[k::5]) for k in range(5)
        ],
    }
    show("Other corpora", conditions, (250, 1000))


def federalist(corpora: Path) -> None:
    papers = load("federalist", corpora)
    for label in ("Disputed", "Jay"):
        known = [text for text in papers if text.author and text.author != label]
        answers = fitted(known).answers(
            Samples.whole(text for text in papers if text.fields["label"] == label)
        )
        tally = Counter(f"{answer.verdict} ({answer.author})" for answer in answers)
        print(f"\nFederalist, {label} against {', '.join(authors_of(known))}: {dict(tally)}")


def main() -> None:
    parts = {part.__name__: part for part in (novels, few, others, federalist)}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.parts:
            parts[part](arguments.corpora)


if __name__ == "__main__":
    main()
