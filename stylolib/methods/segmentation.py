"""From the scores of windows along a text to its hands, by a hidden Markov model tested on the known texts."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from stylolib.features.sampling import windows
from stylolib.methods.base import Method
from stylolib.progress import Progress, silently
from stylolib.text.counts import Floats, Indices
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample, Samples
from stylolib.validation.splitting import folds

# Before any evidence, a hand is expected to go on for this many words.
USUAL_STRETCH = 5000
# A change is made dearer until the known works show fewer false boundaries than one in this many words.
WORDS_A_FALSE_BOUNDARY = 30_000
MOST_FOLDS, MOST_WORDS_TESTED, MOST_WORDS_READ = 3, 400_000, 1_500_000
TRIAL_STRETCH, TRIAL_JOINS = 3000, 60


@dataclass(frozen=True)
class Windows:
    size: int
    step: int

    def along(self, sample: Sample) -> list[Sample]:
        return windows(sample, self.size, self.step) or [sample]


@dataclass(frozen=True)
class Track:
    """The scores of the windows along a known text, from a model that never saw it."""

    author: int
    scores: Floats


def likeliest_hands(evidence: Floats, cost: float) -> Indices:
    """Viterbi's path: the author of each row, for the greatest evidence less `cost` for each change."""
    totals, stays, leaders = np.zeros(evidence.shape[1]), [], []
    for row in evidence:
        leaders.append(int(totals.argmax()))
        changed = totals[leaders[-1]] - cost
        stays.append(totals >= changed)
        totals = np.maximum(totals, changed) + row
    path = np.full(len(evidence), totals.argmax())
    for at in range(len(evidence) - 1, 0, -1):
        path[at - 1] = path[at] if stays[at][path[at]] else leaders[at]
    return path


@dataclass(frozen=True)
class Segmenter:
    """Scores times `sharpness` are a window's log odds. `cost` is the log odds against a change of hand."""

    windows: Windows
    sharpness: float
    cost: float

    @classmethod
    def fit(cls, tracks: Sequence[Track], windows: Windows) -> Self:
        others = tracks[0].scores.shape[1] - 1
        cost = math.log(max(USUAL_STRETCH / windows.step, 2) * others)
        segmenter = cls(windows, _sharpness(tracks), cost)
        words = sum(len(track.scores) for track in tracks) * windows.step
        # A work's quirks last for chapters, which the model takes for repeated evidence.
        while segmenter.false_boundaries(tracks) * WORDS_A_FALSE_BOUNDARY >= words:
            segmenter = cls(windows, segmenter.sharpness, segmenter.cost * 1.25)
        return segmenter

    def log_chances(self, scores: Floats) -> Floats:
        return log_softmax(scores * self.sharpness, axis=1)

    def hands(self, scores: Floats) -> Indices:
        # Overlapping windows count each word several times.
        return likeliest_hands(self.log_chances(scores) * self.windows.step / self.windows.size, self.cost)

    def false_boundaries(self, tracks: Sequence[Track]) -> int:
        return sum(int(np.count_nonzero(np.diff(self.hands(track.scores)))) for track in tracks)

    def test(self, tracks: Sequence[Track], seed: int) -> dict[str, float]:
        """How it does on the known works as they are, and with a stretch of one set into another's."""
        random, step = np.random.default_rng(seed), self.windows.step
        length, noticed, tried = max(TRIAL_STRETCH // step, 1), 0, []
        for _ in range(TRIAL_JOINS if len({track.author for track in tracks}) > 1 else 0):
            host = tracks[int(random.integers(len(tracks)))]
            guests = [track for track in tracks if track.author != host.author]
            guest = guests[random.integers(len(guests))]
            around, inset = _part(host, 2 * length, random), _part(guest, length, random)
            at = len(around) // 2
            hands = self.hands(np.insert(around, at, inset, axis=0))
            noticed += (hands[at : at + len(inset)] == guest.author).mean() > 0.5 and len(set(hands)) > 1
            tried.append(len(inset) * step)
        right = np.concatenate([self.hands(track.scores) == track.author for track in tracks])
        return {
            "words": len(right) * step,
            "share_right": float(right.mean()),
            "false_boundaries": self.false_boundaries(tracks),
            "insertions": len(tried),
            "insertions_found": int(noticed),
            "insertion_words": int(np.median(tried or [0])),
        }


def _part(track: Track, rows: int, random: np.random.Generator) -> Floats:
    return track.scores[random.integers(max(len(track.scores) - rows, 0) + 1) :][:rows]


def _sharpness(tracks: Sequence[Track]) -> float:
    """The likeliest scale. A little doubt in the labels keeps it finite when no window is wrong."""
    scores = np.vstack([track.scores for track in tracks])
    authors = np.repeat([track.author for track in tracks], [len(track.scores) for track in tracks])
    scores = scores - scores.mean(axis=1, keepdims=True)
    weights, unit = 1 / np.bincount(authors)[authors], max(scores.std(), 1e-12)

    def loss(scale: float) -> float:
        logs = log_softmax(scores * scale / unit, axis=1)
        return -weights @ (0.999 * logs[np.arange(len(authors)), authors] + 0.001 * logs.mean(axis=1))

    return float(minimize_scalar(loss, bounds=(0, 50), method="bounded").x / unit)


def can_hold_out_works(documents: Sequence[Document]) -> bool:
    works = Counter(author for author, _ in {(document.author, document.work) for document in documents})
    return sum(number > 1 for number in works.values()) > 1


def held_out_tracks(
    method: Method,
    documents: Sequence[Document],
    windows: Windows,
    *,
    seed: int,
    progress: Progress = silently,
) -> list[Track]:
    """From whole works held out or, where there are too few, from each half of every text."""
    known, whole = method.cut(documents), Samples.whole(documents)
    if can_hold_out_works(documents):
        held_out = [
            list(whole.take(fold)) for fold in folds(whole, "work-held-out", most=MOST_FOLDS, seed=seed)
        ]
    else:
        halves = [sample.split(max(sample.word_count // 2, windows.size)) for sample in whole]
        held_out = [[own[side] for own in halves if len(own) > 1] for side in (0, -1)]
    candidates, share = authors_of(documents), max(MOST_WORDS_TESTED // len(documents), 20 * windows.size)
    # Each text gives at least twenty windows, so of very many only some are read.
    stride = math.ceil(sum(min(text.word_count, share) for text in documents) / MOST_WORDS_READ) or 1
    tracks = []
    for number, fold in enumerate(filter(None, held_out)):
        progress(number / len(held_out), f"Testing on known texts, fold {number + 1} of {len(held_out)}")
        training = Samples(_without(known, {sample.document: sample for sample in fold}))
        estimator = method.estimator(seed=seed).fit(training, training.authors)
        for sample in fold[::stride]:
            parts = sample.split(share)
            scores = estimator.decision_function(Samples(windows.along(parts[len(parts) // 2])))
            tracks.append(Track(candidates.index(sample.document.author or ""), scores))
        del estimator  # or it would be held while the next is fitted
    return tracks


def _without(known: Samples, tested: Mapping[Document, Sample]) -> Iterator[Sample]:
    for sample in known:
        if (gap := tested.get(sample.document)) is None:
            yield sample
            continue
        for start, end in (
            (sample.start, min(sample.end, gap.start)),
            (max(sample.start, gap.end), sample.end),
        ):
            if start < end:
                yield Sample(sample.document, start, end)
