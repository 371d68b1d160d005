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
from stylolib.text.cutting import equal_parts, spread
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample
from stylolib.text.works import Works
from stylolib.validation.splitting import deal

BLOCK = 2000  # words in a training sample
MOST_AUTHOR_WORDS = 60_000
MOST_TRAINING_WORDS = 2_000_000
MOST_TRIED_AUTHORS = 24
MOST_OUTSIDERS = 6
MOST_TRIED_WORKS = 5  # of one author in one round
PASSAGES = 4  # of one work at one length
LONGEST_PASSAGE = 4000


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
    work: int
    scores: NDArray

    @property
    def same(self) -> bool:
        return self.candidate == self.author


@dataclass
class Outcome:
    trials: dict[int, list[Trial]] = field(default_factory=lambda: defaultdict(list))  # by length
    scores: dict[tuple[Document, str], list[NDArray]] = field(default_factory=lambda: defaultdict(list))


def trial_length(words: int, known: Sequence[Document]) -> int:
    """The length at which to calibrate: near the text's own, on a ladder, so that texts can share trials.

    A text longer than most known ones is cut into passages, and its mean score is judged as one passage's.
    """
    longest = min(LONGEST_PASSAGE, median(document.word_count for document in known))
    rungs = min(round(2 * math.log2(words / 1000)), math.floor(2 * math.log2(longest / 1000)))
    return max(round(1000 * 2 ** (rungs / 2)), 1)


def passages(documents: Sequence[Document], words: int, most: int) -> list[Sample]:
    """Evenly spread passages of about this many words, from the documents that are long enough."""
    parts = [part for document in documents for part in equal_parts(Sample.whole(document), words)]
    return spread([part for part in parts if part.word_count >= 0.7 * words], most)


def training_samples(known: Sequence[Document]) -> list[Sample]:
    by_author: dict[str | None, list[Document]] = defaultdict(list)
    for text in sorted(known, key=lambda text: (text.author, text.work, text.name)):
        by_author[text.author].append(text)
    allowance = min(MOST_AUTHOR_WORDS, max(MOST_TRAINING_WORDS // len(by_author), BLOCK))
    samples = []
    for own in by_author.values():
        blocks = [block for text in own for block in equal_parts(Sample.whole(text), BLOCK)]
        samples += spread(blocks, math.ceil(len(blocks) * allowance / sum(text.word_count for text in own)))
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
    works = Works(known)
    counts, work_of = works.by_author, dict(zip(known, works.numbers.tolist(), strict=True))
    authors = np.random.default_rng(seed).permutation(authors_of(known)).tolist()
    tried = sorted(authors, key=lambda author: counts[author] < 2)[:MOST_TRIED_AUTHORS] if lengths else []
    held_out = _rounds(works, tried, seed) if lengths else [{}]
    rounds = len(held_out)
    asked = [
        (0, sample)
        for text in questioned
        for sample in spread(
            equal_parts(Sample.whole(text), trial_length(text.word_count, known)), 2 * PASSAGES
        )
    ]

    outcome = Outcome()
    for turn, held in enumerate(held_out):
        tested = list(asked)
        for own in held.values():
            for work in spread(own, MOST_TRIED_WORKS):
                tested += [(length, part) for length in lengths for part in passages(work, length, PASSAGES)]
        absent = {work_of[work[0]] for own in held.values() for work in own}
        training = training_samples([text for text in known if work_of[text] not in absent])
        kept = authors_of([sample.document for sample in training])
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
                    outcome.trials[length].append(Trial(candidate, document.author, work_of[document], score))
        del fitted  # or it would be held while the next round's are fitted
    return outcome


def _rounds(works: Works, tried: list[str], seed: int) -> list[dict[str, list[list[Document]]]]:
    """The works that each round holds out, by author. An author with one work can still be an outsider."""
    counts = works.by_author
    rows = np.flatnonzero([text.author in tried for text in works.documents])
    authors = np.array([works.documents[row].author for row in rows])
    most = min(max(int(median(counts[author] for author in tried)), 2), 3)
    rounds = []
    for fold in deal(authors, works.numbers[rows], most=most, seed=seed, keep_labels=False):
        held: dict[str, dict[int, list[Document]]] = defaultdict(lambda: defaultdict(list))
        for author, row in zip(authors[fold.test].tolist(), rows[fold.test], strict=True):
            held[author][works.numbers[row]].append(works.documents[row])
        rounds.append({author: list(own.values()) for author, own in held.items()})
    return rounds


def _outsiders(candidate: str, tried: list[str], turn: int) -> list[str]:
    """A third of the other authors, taken in turn from those who follow the candidate."""
    at = tried.index(candidate) if candidate in tried else 0
    others = [author for author in tried[at:] + tried[:at] if author != candidate]
    return others[turn % max(len(others), 1) :: 3][:MOST_OUTSIDERS]
