"""From the scores of windows along a text to its authors, by a hidden Markov model tested on the known texts."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Self

import numpy as np
import scipy

from stylolib.methods.base import Attributor, Method
from stylolib.pieces import in_pieces
from stylolib.progress import Progress, silently
from stylolib.text.counts import Floats, Indices
from stylolib.text.cutting import equal_parts, spread, windows
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample, Samples
from stylolib.text.structure import Span
from stylolib.text.works import Works
from stylolib.validation.calibration import balanced, inverse_temperature
from stylolib.validation.splitting import TESTING, Fold, folds, halves

# Before any evidence, a hand is expected to go on for this many words.
USUAL_STRETCH = 5000
# A change is made dearer until the known works show fewer false boundaries than one in this many words.
WORDS_A_FALSE_BOUNDARY = 30_000
MOST_FOLDS, MOST_WORDS_TESTED, MOST_WORDS_READ = 3, 400_000, 1_500_000
# Held-out windows may be this much longer or shorter than those that are asked for.
SIZE_TOLERANCE = 0.13
TRIAL_STRETCH, TRIAL_JOINS = 3000, 60
LABEL_DOUBT = 0.001
# In a text with scenes or chapters, this share of the changes is expected where one begins. It was not tuned.
AT_DIVISIONS = 0.5
MOST_PARTS = 500
# Even between long acts, a change is less likely than none.
LEAST_COST = 1.0


@dataclass(frozen=True)
class Windows:
    size: int
    step: int

    def along(self, sample: Sample) -> list[Sample]:
        return windows(sample, self.size, self.step) or [sample]

    def edge(self, row: int) -> int:
        """The words before a window's own part of the text, which is its middle."""
        return (self.size - self.step) // 2 + self.step * row if row else 0

    def divisions(self, sample: Sample, rows: int) -> dict[int, int]:
        """By the row whose edge is nearest, the words before each scene or chapter that begins in the sample."""
        starts = np.searchsorted(sample.word_starts, [part.start for part in parts_of(sample.document)])
        nearest = (starts - self.edge(1) + self.step // 2) // self.step + 1
        return {row: at for row, at in zip(nearest.tolist(), starts.tolist(), strict=True) if 0 < row < rows}


def parts_of(document: Document) -> list[Span]:
    """Its finest divisions that are not too many to judge and draw."""
    structure = document.structure
    return next((parts for kind in structure.kinds if len(parts := structure.parts(kind)) <= MOST_PARTS), [])


@dataclass(frozen=True)
class Track:
    """The scores of the windows along a known text, from a model that never saw it."""

    author: int
    scores: Floats
    fold: int = 0
    divisions: Collection[int] = ()


def likeliest_authors(evidence: Floats, cost: float | Floats) -> Indices:
    """Viterbi's path: the author of each row, for the greatest evidence less the `cost` of each change."""
    totals, stays, leaders = np.zeros(evidence.shape[1]), [], []
    for row, own_cost in zip(evidence, np.broadcast_to(cost, len(evidence)).tolist(), strict=True):
        leaders.append(int(totals.argmax()))
        changed = totals[leaders[-1]] - own_cost
        stays.append(totals >= changed)
        totals = np.maximum(totals, changed) + row
    path = np.full(len(evidence), totals.argmax())
    for at in range(len(evidence) - 1, 0, -1):
        path[at - 1] = path[at] if stays[at][path[at]] else leaders[at]
    return path


@dataclass(frozen=True)
class Segmenter:
    """Scores times `inverse_temperature` are a window's log odds. `cost` is the log odds against a change of hand."""

    windows: Windows
    inverse_temperature: float
    cost: float

    @classmethod
    def untuned(cls, tracks: Sequence[Track], windows: Windows) -> Self:
        others = tracks[0].scores.shape[1] - 1
        cost = math.log(max(USUAL_STRETCH / windows.step, 2) * others)
        return cls(windows, _inverse_temperature(tracks), cost)

    @classmethod
    def fit(cls, tracks: Sequence[Track], windows: Windows) -> Self:
        segmenter = cls.untuned(tracks, windows)
        words = sum(len(track.scores) for track in tracks) * windows.step
        # A work's quirks last for chapters, which the model takes for repeated evidence.
        while segmenter.false_boundaries(tracks) * WORDS_A_FALSE_BOUNDARY >= words:
            segmenter = cls(windows, segmenter.inverse_temperature, segmenter.cost * 1.25)
        return segmenter

    def log_chances(self, scores: Floats) -> Floats:
        return scipy.special.log_softmax(scores * self.inverse_temperature, axis=1)

    def authors(self, scores: Floats, divisions: Collection[int] = ()) -> Indices:
        """`divisions` are the rows at which a scene begins. A change is likelier there, and less likely elsewhere."""
        odds = np.full(len(scores), 1 - AT_DIVISIONS if divisions else 1.0)
        odds[list(divisions)] += AT_DIVISIONS * len(scores) / max(len(divisions), 1)
        costs = np.maximum(self.cost - np.log(odds), min(self.cost, LEAST_COST))
        # Overlapping windows count each word several times.
        return likeliest_authors(self.log_chances(scores) * self.windows.step / self.windows.size, costs)

    def false_boundaries(self, tracks: Sequence[Track]) -> int:
        return sum(
            int(np.count_nonzero(np.diff(self.authors(track.scores, track.divisions)))) for track in tracks
        )


def held_out_test(tracks: Sequence[Track], windows: Windows, seed: int) -> dict[str, float]:
    """How it does on the known works as they are, and with a stretch of one set into another's.

    Each is read by a segmenter that was tuned on the other folds alone.
    """
    segmenters = {
        fold: Segmenter.fit(others, windows) if others else Segmenter.untuned(tracks, windows)
        for fold in {track.fold for track in tracks}
        for others in [[track for track in tracks if track.fold != fold]]
    }
    random, step = np.random.default_rng(seed), windows.step
    length, noticed, tried = max(TRIAL_STRETCH // step, 1), 0, []
    for _ in range(TRIAL_JOINS if len({track.author for track in tracks}) > 1 else 0):
        host = tracks[int(random.integers(len(tracks)))]
        guests = [track for track in tracks if track.author != host.author]
        guest = guests[random.integers(len(guests))]
        around, inset = _part(host, 2 * length, random), _part(guest, length, random)
        at = len(around) // 2
        path = segmenters[host.fold].authors(np.insert(around, at, inset, axis=0))
        noticed += float((path[at : at + len(inset)] == guest.author).mean()) > 0.5 and len(set(path)) > 1
        tried.append(len(inset) * step)
    paths = [segmenters[track.fold].authors(track.scores, track.divisions) for track in tracks]
    right = np.concatenate([path == track.author for path, track in zip(paths, tracks, strict=True)])
    return {
        "words": len(right) * step,
        "share_right": float(right.mean()),
        "false_boundaries": sum(int(np.count_nonzero(np.diff(path))) for path in paths),
        "insertions": len(tried),
        "insertions_found": int(noticed),
        "insertion_words": int(np.median(tried or [0])),
    }


def _part(track: Track, rows: int, random: np.random.Generator) -> Floats:
    return track.scores[random.integers(max(len(track.scores) - rows, 0) + 1) :][:rows]


def _inverse_temperature(tracks: Sequence[Track]) -> float:
    scores = np.vstack([track.scores for track in tracks])
    authors = np.repeat([track.author for track in tracks], [len(track.scores) for track in tracks])
    targets = (1 - LABEL_DOUBT) * np.eye(scores.shape[1])[authors] + LABEL_DOUBT / scores.shape[1]
    return inverse_temperature(scores - scores.mean(axis=1, keepdims=True), targets, balanced(authors))


def can_hold_out_works(documents: Sequence[Document]) -> bool:
    return len(Works(documents).testable) > 1


def held_out_tracks(
    method: Method,
    documents: Sequence[Document],
    windows: Windows,
    fitted: Callable[[], Attributor],
    *,
    seed: int,
    progress: Progress = silently,
) -> list[Track]:
    """`fitted` gives the final model. Its own test serves if that can make windows of this size."""
    candidates, share = authors_of(documents), max(MOST_WORDS_TESTED // len(documents), 20 * windows.size)
    # Each text gives at least twenty windows, so of very many only some are read.
    stride = math.ceil(sum(min(text.word_count, share) for text in documents) / MOST_WORDS_READ) or 1

    def track(stretch: Sample, scores: Floats, fold: int) -> Track:
        author = candidates.index(stretch.document.author or "")
        return Track(author, scores, fold, windows.divisions(stretch, len(scores)))

    step = method.tested_step
    fits = step and math.isclose(round(windows.size / step) * step, windows.size, rel_tol=SIZE_TOLERANCE)
    if fits and (tested := fitted().held_out_windows(windows.size)):
        return list(starmap(track, _resampled(*tested, windows.step / step, share // step, stride)))

    known, parts = method.cut(documents), Samples.whole(documents)
    if can_hold_out_works(documents):
        dealt = folds(parts, most=MOST_FOLDS, seed=seed)
    else:
        parts, dealt = halves(parts, least=windows.size)

    def middles(fold: Fold) -> list[Sample]:
        return [spread(equal_parts(sample, share), 1)[0] for sample in parts.take(fold.test[::stride])]

    def scores(fold: Fold) -> list[Floats]:
        training = Samples(_without(known, {sample.document: sample for sample in parts.take(fold.test)}))
        estimator = method.estimator(seed=seed).fit(training, training.authors)
        return [estimator.decision_function(Samples(windows.along(middle))) for middle in middles(fold)]

    found = in_pieces(scores, dealt, TESTING, progress, long=method.is_slow_on(documents), meanwhile=fitted)
    return [
        track(middle, own, number)
        for number, fold in enumerate(dealt)
        for middle, own in zip(middles(fold), found[number], strict=True)
    ]


def _resampled(
    tested: Samples, folds: Indices, scores: Floats, step: float, most: int, stride: int
) -> Iterator[tuple[Sample, Floats, int]]:
    """The middle of each text, with a row every `step` of the tested windows.

    Each row is the nearest window's. A mean of two would be less noisy than real windows are.
    """
    samples = list(tested)
    for rows in np.split(np.arange(len(samples)), np.flatnonzero(np.diff(tested.texts)) + 1)[::stride]:
        rows = rows[max(len(rows) - most, 0) // 2 :][:most]
        first, last = samples[rows[0]], samples[rows[-1]]
        nearest = np.rint(np.arange(0, len(rows) - 1 + step / 1000, step)).astype(np.intp)
        yield Sample(first.document, first.start, last.end), scores[rows[nearest]], int(folds[rows[0]])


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
