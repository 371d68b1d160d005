"""Scores the questioned texts and held-out known works in the very same way.

Each round holds out some works of every author and learns from the rest. For each candidate, a third of the
other authors stand trial as outsiders and the remainder are the reference pool, so neither the candidate nor
a known passage's author is ever in that passage's pool. A questioned text's score is its mean over the rounds.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from stylolib.progress import Progress, silently
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample

BLOCK = 2000  # words in a training sample
MOST_AUTHOR_WORDS = 60_000
MOST_TRAINING_WORDS = 2_000_000
MOST_TRIED_AUTHORS = 24
MOST_OUTSIDERS = 6
MOST_TRIED_WORKS = 5  # of one author in one round
PASSAGES = 4  # of one work at one length
LONGEST_PASSAGE = 4000

Work = tuple[str, str]


class Verifier(Protocol):
    def scores(
        self, candidate: str, pool: Sequence[str], rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        """A score for each of these rows of the tested samples: the higher, the more like the candidate."""


# Takes the training samples and the tested ones.
Fit = Callable[[Sequence[Sample], Sequence[Sample]], Verifier]


@dataclass(frozen=True)
class Trial:
    """A known passage tried against a candidate, with a score from each verifier."""

    candidate: str
    author: str
    work: str
    scores: NDArray

    @property
    def same(self) -> bool:
        return self.candidate == self.author


@dataclass
class Outcome:
    trials: dict[int, list[Trial]] = field(default_factory=lambda: defaultdict(list))  # by length
    scores: dict[tuple[Document, str], list[NDArray]] = field(default_factory=lambda: defaultdict(list))


def works_by_author(known: Sequence[Document]) -> dict[str, list[list[Document]]]:
    works: dict[str, dict[str, list[Document]]] = {author: {} for author in authors_of(known)}
    for document in sorted(known, key=lambda document: (document.work, document.name)):
        works[document.author or ""].setdefault(document.work, []).append(document)
    return {author: list(own.values()) for author, own in works.items()}


def trial_length(words: int, known: Sequence[Document]) -> int:
    """The length at which to calibrate: near the text's own, on a ladder, so that texts can share trials.

    A text longer than most known ones is cut into passages, and its mean score is judged as one passage's.
    """
    longest = min(LONGEST_PASSAGE, median(document.word_count for document in known))
    rungs = min(round(2 * math.log2(words / 1000)), math.floor(2 * math.log2(longest / 1000)))
    return max(round(1000 * 2 ** (rungs / 2)), 1)


def passages(documents: Sequence[Document], words: int, most: int) -> list[Sample]:
    """Evenly spread passages of about this many words, from the documents that are long enough."""
    parts = [part for document in documents for part in Sample.whole(document).split(words)]
    return _spread([part for part in parts if part.word_count >= 0.7 * words], most)


def training_samples(works: dict[str, list[list[Document]]]) -> list[Sample]:
    allowance = min(MOST_AUTHOR_WORDS, max(MOST_TRAINING_WORDS // len(works), BLOCK))
    samples = []
    for own in works.values():
        blocks = [block for work in own for text in work for block in Sample.whole(text).split(BLOCK)]
        words = sum(text.word_count for work in own for text in work)
        samples += _spread(blocks, math.ceil(len(blocks) * allowance / words))
    return samples


def run_trials(
    known: Sequence[Document],
    questioned: Sequence[Document],
    candidates: Sequence[str],
    verifiers: Sequence[Fit],
    *,
    lengths: Sequence[int],
    seed: int = 0,
    progress: Progress = silently,
) -> Outcome:
    """With no `lengths` there are no trials: nothing is held out, and the pool is every other author."""
    works = works_by_author(known)
    random = np.random.default_rng(seed)
    authors = [list(works)[number] for number in random.permutation(len(works))]
    tried = sorted(authors, key=lambda author: len(works[author]) < 2)[:MOST_TRIED_AUTHORS] if lengths else []
    rounds = min(max(int(median(len(works[author]) for author in tried)), 2), 3) if lengths else 1
    asked = [
        (0, sample)
        for text in questioned
        for sample in _spread(Sample.whole(text).split(trial_length(text.word_count, known)), 2 * PASSAGES)
    ]

    outcome = Outcome()
    for turn in range(rounds):
        kept, tested = dict(works), list(asked)
        for shift, author in enumerate(tried):
            fold = (turn + shift) % rounds
            kept[author] = [work for number, work in enumerate(works[author]) if number % rounds != fold]
            for work in _spread(works[author][fold::rounds], MOST_TRIED_WORKS):
                tested += [(length, part) for length in lengths for part in passages(work, length, PASSAGES)]
        kept = {author: own for author, own in kept.items() if own}
        training = training_samples(kept)
        fitted = [fit(training, [sample for _, sample in tested]) for fit in verifiers]

        on_trial = [author for author in authors if author in kept and author in {*tried, *candidates}]
        for done, candidate in enumerate(on_trial):
            progress((turn + done / len(on_trial)) / rounds, f"Trying texts against {candidate}")
            outsiders = _outsiders(candidate, tried, turn)
            pool = [author for author in kept if author != candidate and author not in outsiders]
            present = {*outsiders, candidate, *([None] if candidate in candidates else [])}
            rows = [row for row, (_, sample) in enumerate(tested) if sample.document.author in present]
            if not pool or not rows:
                continue
            draws = [seed, turn, authors.index(candidate)]
            scores = [each.scores(candidate, pool, rows, np.random.default_rng(draws)) for each in fitted]
            for row, score in zip(rows, np.transpose(scores), strict=True):
                length, document = tested[row][0], tested[row][1].document
                if document.author is None:
                    outcome.scores[document, candidate].append(score)
                elif candidate in tried:
                    outcome.trials[length].append(Trial(candidate, document.author, document.work, score))
        del fitted  # or it would be held while the next round's are fitted
    return outcome


def _outsiders(candidate: str, tried: list[str], turn: int) -> list[str]:
    """A third of the other authors, taken in turn from those who follow the candidate."""
    at = tried.index(candidate) if candidate in tried else 0
    others = [author for author in tried[at:] + tried[:at] if author != candidate]
    return others[turn % max(len(others), 1) :: 3][:MOST_OUTSIDERS]


def _spread(items: list, most: int) -> list:
    if len(items) <= most:
        return items
    return [items[(2 * number + 1) * len(items) // (2 * most)] for number in range(most)]
