"""Scores the questioned texts and held-out known passages in the very same way.

Each candidate has a few turns. A turn holds out one part of the candidate's texts, and all the texts of some other
writers, who stand trial as outsiders. The rest are the reference pool, so a known passage's author is never in that
passage's pool. A questioned text's score is its mean over the candidate's turns.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stylolib.methods.verification.known import Known, Part, enough
from stylolib.pieces import in_pieces
from stylolib.progress import Progress, silently
from stylolib.text.cutting import equal_parts, spread
from stylolib.text.documents import Document
from stylolib.text.samples import Sample

MOST_OUTSIDERS = 6
# Real impostors are chosen for their likeness, so outsiders are drawn by this power of their rank in it.
NEAREST_FIRST = 2.5
LONGEST_PASSAGE = 4000
MOST_PART_WORDS = 12_000  # in one part's passages of one length
MOST_PASSAGES = 8  # of one questioned text, or of one part at one length
# About how many trials of each kind to make at one length, where the texts allow.
SAME_AUTHOR_TRIALS, DIFFERENT_AUTHOR_TRIALS = 250, 1500


class Verifier(Protocol):
    def scores(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        """Scores for these rows of the tested samples, against the candidate's blocks and the pool's."""


# Takes the known blocks and the tested samples.
Fit = Callable[[Sequence[Sample], Sequence[Sample]], Verifier]


@dataclass(frozen=True, slots=True)
class Trial:
    """A known passage tried against a candidate. `is_half` says that the two are halves of one work."""

    candidate: str
    author: str
    work: int
    scores: NDArray
    is_half: bool = False

    @property
    def same(self) -> bool:
        return self.candidate == self.author


@dataclass(frozen=True)
class Turn:
    """`own` and `pool` mark the blocks to learn from."""

    own: NDArray[np.bool_]
    pool: NDArray[np.bool_]
    held_out: Part | None
    outsiders: Sequence[str]


@dataclass(frozen=True)
class Claim:
    """`copies` are the known works that hold much of the text, or that it holds."""

    text: Document
    candidate: str
    copies: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Scoring:
    """The rows that are scored against one pool in one turn: the `chosen` known passages, and the claims' own."""

    turn: Turn
    pool: NDArray[np.bool_]
    rows: list[int]
    draws: list[int]
    chosen: list[tuple[int, Part, int]]
    claims: list[Claim]

    def by(self, verifier: Verifier) -> NDArray:
        own, pool = np.flatnonzero(self.turn.own), np.flatnonzero(self.pool)
        return verifier.scores(own, pool, self.rows, np.random.default_rng(self.draws))


def trial_length(words: int, usual: float) -> int:
    """The length at which to calibrate: near the text's own, on a ladder, so that texts can share trials.

    A text longer than the `usual` known one is cut into passages, and its mean score is judged as one passage's.
    """
    rungs = round(2 * math.log2(max(min(words, LONGEST_PASSAGE, usual), 1) / 1000))
    return max(round(1000 * 2 ** (rungs / 2)), 1)


def passages(texts: Sequence[Sample], words: int, most: int) -> list[Sample]:
    """Evenly spread passages of about this many words, from the texts that are long enough."""
    parts = [part for text in texts for part in equal_parts(text, words)]
    return spread([part for part in parts if part.word_count >= 0.6 * words], most)


class Trials:
    """Which trials are made depends on the known texts alone, so no questioned text bears on another's result."""

    def __init__(
        self, known: Known, nearest: Callable[[str], Sequence[str]], *, most_tried: int, seed: int
    ) -> None:
        """`nearest` lists the other writers, from the likest to a candidate."""
        self.known, self.nearest, self.seed = known, nearest, seed
        self._authors = np.random.default_rng(seed).permutation(sorted(known.parts)).tolist()
        self.tried = sorted(self._authors, key=lambda author: len(known.parts[author]) < 2)[:most_tried]
        held = [own for own in map(known.parts.__getitem__, self.tried) if len(own) > 1]
        if not enough([len({min(part.works) for part in own}) for own in held]):
            self.tried = []
        self._most_passages = min(max(SAME_AUTHOR_TRIALS // max(sum(map(len, held)), 1), 1), MOST_PASSAGES)
        self.works = {
            author: frozenset().union(*(part.works for part in own)) for author, own in known.parts.items()
        }
        self._circles = _circles(self.works)
        self.turns = cache(self._turns)

    def length(self, text: Document) -> int:
        return trial_length(text.word_count, self.known.usual_length)

    def pool(self, turn: Turn, claim: Claim) -> NDArray[np.bool_]:
        return turn.pool & ~self.known.holding(claim.copies) if claim.copies else turn.pool

    def run(
        self, claims: Sequence[Claim], fit: Fit, progress: Progress = silently
    ) -> tuple[Verifier, dict[int, list[Trial]], dict[Claim, NDArray]]:
        """The fitted verifier, the trials at each length, and the scores of the claims that have a pool."""
        numbers: dict[Sample, int] = {}

        def rows_of(samples: Sequence[Sample]) -> list[int]:
            return [numbers.setdefault(sample, len(numbers)) for sample in samples]

        asked = {
            text: rows_of(spread(equal_parts(Sample.whole(text), self.length(text)), MOST_PASSAGES))
            for text in dict.fromkeys(claim.text for claim in claims)
        }
        lengths = sorted(set(map(self.length, asked)))
        cut = {
            (part, length): rows_of(
                passages(part.texts, length, min(self._most_passages, MOST_PART_WORDS // length))
            )
            for author in self.tried
            for part in self.known.parts[author]
            for length in lengths
        }
        verifier = fit(self.known.blocks, list(numbers))

        grouped: dict[str, dict[frozenset[int], list[Claim]]] = {
            each: {frozenset(): []} for each in self.tried
        }
        for claim in claims:
            grouped.setdefault(claim.candidate, {}).setdefault(claim.copies, []).append(claim)
        quota = DIFFERENT_AUTHOR_TRIALS // max(sum(len(self.turns(author)) for author in self.tried), 1)

        def scorings_of(candidate: str) -> Iterator[Scoring]:
            for number, turn in enumerate(self.turns(candidate)):
                draws = [self.seed, self._authors.index(candidate), number]
                for copies, group in grouped[candidate].items():
                    on_trial = lengths if candidate in self.tried and not copies else []
                    chosen = [
                        each for n in on_trial for each in _chosen(turn, n, self.known, cut, quota, draws)
                    ]
                    rows = [row for *_, row in chosen] + [row for each in group for row in asked[each.text]]
                    pool = self.pool(turn, group[0]) if group else turn.pool
                    if rows and pool.any():
                        yield Scoring(turn, pool, rows, draws, chosen, group)

        scorings = {candidate: list(scorings_of(candidate)) for candidate in grouped}
        by_candidate = in_pieces(
            lambda own: [scoring.by(verifier) for scoring in own],
            list(scorings.values()),
            "Trying texts against writer",
            progress,
        )
        trials: dict[int, list[Trial]] = {length: [] for length in lengths}
        found: dict[Claim, list[NDArray]] = defaultdict(list)
        for (candidate, own), arrays in zip(scorings.items(), by_candidate, strict=True):
            for scoring, array in zip(own, arrays, strict=True):
                scores = dict(zip(scoring.rows, array, strict=True))
                for length, part, row in scoring.chosen:
                    is_half = part.is_half and part is scoring.turn.held_out
                    trials[length].append(
                        Trial(candidate, part.author, min(part.works), scores[row], is_half)
                    )
                for claim in scoring.claims:
                    found[claim] += map(scores.__getitem__, asked[claim.text])
        return verifier, trials, {claim: np.mean(scores, axis=0) for claim, scores in found.items()}

    def _turns(self, candidate: str) -> list[Turn]:
        known, parts = self.known, self.known.parts[candidate]
        is_own, others = known.owners == candidate, ~known.holding(self.works[candidate])
        if not self.tried:
            return [Turn(is_own, others, None, [])]
        tried, circle = set(self.tried), self._circles[candidate]
        strangers = [
            each for each in self.nearest(candidate) if each in tried and self._circles[each] != circle
        ]
        if len(strangers) > 3 * MOST_OUTSIDERS:
            places = np.arange(3 * MOST_OUTSIDERS)
            # Single works that are ranked by likeness and then tried would be chosen for their very scores.
            power = 1 if parts[0].is_half else NEAREST_FIRST
            places += ((len(strangers) - len(places)) * (places / len(places)) ** power).astype(int)
            strangers = [strangers[place] for place in places]
        turns = []
        # Where a third of the others are outsiders, it takes three turns for each to have been in the pool.
        for number in range(max(len(parts), 3 if len(strangers) <= 3 * MOST_OUTSIDERS else 1)):
            held = parts[number % len(parts)] if len(parts) > 1 else None
            outsiders = strangers[number % max(len(strangers), 1) :: 3][:MOST_OUTSIDERS]
            own = is_own.copy()
            own[held.rows if held else []] = False
            pool = others & ~known.holding(work for author in outsiders for work in self.works[author])
            turns.append(Turn(own, pool, held, outsiders))
        return turns


def _chosen(
    turn: Turn,
    length: int,
    known: Known,
    cut: Mapping[tuple[Part, int], list[int]],
    quota: int,
    draws: list[int],
) -> list[tuple[int, Part, int]]:
    """The held-out passages of one length, and some of the outsiders': each with its length, part and row."""
    parts = [part for author in turn.outsiders for part in known.parts[author]]
    others = [(length, part, row) for part in parts for row in cut[part, length]]
    drawn = np.random.default_rng([*draws, length]).permutation(len(others))[: max(quota, 1)]
    own = [(length, turn.held_out, row) for row in cut[turn.held_out, length]] if turn.held_out else []
    return own + [others[n] for n in drawn]


def _circles(works: Mapping[str, Collection[int]]) -> dict[str, int]:
    """A number for each author. Names that share a work get one number, as they may be one writer's."""
    authors, numbers = zip(*((n, work) for n, own in enumerate(works.values()) for work in own), strict=True)
    holding = sparse.csr_array((np.ones(len(authors)), (authors, numbers)))
    return dict(zip(works, connected_components(holding @ holding.T)[1].tolist(), strict=True))
