"""The default verifier: for each line of evidence, a ridge regression of the candidate against the pool.

A regression gives no credit for what a text shares with other writers too, such as a set essay's subject. It works
on the likenesses of pairs of blocks, which nothing is learned for, so blocks are left out of it exactly and at once.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from stylolib.features.hashed import HashedCounts, Runs, columns_of, hash_of, tally
from stylolib.methods.auto import views
from stylolib.methods.auto.streams import Preparation, Stream
from stylolib.methods.verification.masking import Masked
from stylolib.text.samples import Sample
from stylolib.text.sentences import sentence_starts
from stylolib.text.tokens import Column, Tokens
from stylolib.threads import in_threads

# In units of the blocks' variance. Ridges from 0.3 to 1 do about as well.
RIDGE = 0.5
INTERCEPT = 100.0
# Scores are divided by this power of their weights' squared length, which grows with the candidate's text.
LEVELLING = 0.5
# Counts are logged and rounded to such steps. Sums of their products are then exact, in any order.
STEPS = 4
LONGEST_READ_WHOLE = 100_000  # words; of a longer text, only the samples are read
DENSE_SHARE = 0.06
DENSE_COLUMNS = 4096
PLACEHOLDER = "WORD"


def _is_shown(stream: Stream) -> NDArray[np.bool_]:
    return (stream.common | stream.marks) & ~stream.hidden


def _masked(stream: Stream) -> Column:
    """The common words and the marks, with a placeholder for any other word."""
    words = stream.words.compacted()
    return Column([*words.strings, PLACEHOLDER], np.where(_is_shown(stream), words.ids, len(words.strings)))


def _words(stream: Stream) -> list[Runs]:
    kept = stream.positions[~stream.hidden]
    return [Runs.of([stream.hashes[kept]], kept)]


def _grammar(stream: Stream) -> list[Runs]:
    items = np.where(_is_shown(stream), stream.hashes, np.uint64(hash_of(PLACEHOLDER))) + stream.capitals
    return [Runs.of([items] * length, stream.positions) for length in (1, 2, 3)]


class Line(NamedTuple):
    runs: Callable[[Stream], list[Runs]]
    weight: float


# Chosen on novels, plays, speeches, news and mail. Weights fitted to each corpus's trials did no better.
LINES = {
    "words": Line(_words, 0.3),
    "letters": Line(views.letter_runs, 0.2),
    "grammar": Line(_grammar, 0.4),
    "punctuation": Line(views.rhythm, 0.1),
}


@dataclass(frozen=True)
class Regression:
    """`blocks` times `scales` are the known blocks' vectors, and `likeness` the tested samples' products with them."""

    terms: NDArray[np.int32]
    blocks: sparse.csr_array
    scales: NDArray
    inverse: NDArray
    likeness: NDArray

    @classmethod
    def fit(cls, table: HashedCounts, blocks: NDArray, tested: NDArray) -> Regression:
        others = np.setdiff1d(tested, blocks)
        order, known = np.concatenate([blocks, others]), len(blocks)
        values, tested = table.values.tocsr()[order], np.argsort(order)[tested]
        values.data = _steps(values.data)
        products = _products(values, known).astype(float)
        scales = 1 / np.sqrt(np.maximum((values * values).sum(axis=1, dtype=float), 1))
        products *= np.outer(scales, scales[:known])
        variance = np.diag(products).mean() - products[:known].mean()
        # A line in which the known texts do not differ, as when they have no punctuation, scores 0.
        factor = 1 / variance if variance > 1e-9 else 0
        products *= factor
        inverse = linalg.inv(products[:known] + INTERCEPT + RIDGE * np.eye(known), check_finite=False)
        return cls(table.terms, values[:known], scales[:known] * factor, inverse, products[tested])

    def duals(self, own: NDArray, pool: NDArray) -> NDArray:
        """Each block's weight in the score, had only these blocks been known."""
        absent = np.ones(len(self.inverse), bool)
        absent[own] = absent[pool] = False
        duals, across = self.inverse[own].sum(axis=0), self.inverse[absent]
        duals -= np.linalg.solve(across[:, absent], duals[absent]) @ across
        duals[absent] = 0
        return duals


class Lines:
    def __init__(self, blocks: Sequence[Sample], tested: Sequence[Sample], preparation: Preparation) -> None:
        self.preparation = preparation
        stretches: dict[Sample, list[Sample]] = defaultdict(list)
        for sample in dict.fromkeys([*blocks, *tested]):
            is_long = sample.document.word_count > LONGEST_READ_WHOLE
            stretches[sample if is_long else Sample.whole(sample.document)].append(sample)
        streams = []
        for stretch, samples in stretches.items():
            stream = Stream(stretch, preparation)
            streams.append(
                (stream, np.searchsorted(stream.starts, [(own.start, own.end) for own in samples]))
            )
        rows = {sample: row for row, sample in enumerate(chain.from_iterable(stretches.values()))}
        known = np.array([rows[block] for block in blocks])
        at = np.array([rows[sample] for sample in tested])

        def regression(line: Line) -> Regression:
            table = HashedCounts.of(tally(line.runs(stream), edges) for stream, edges in streams)
            return Regression.fit(table, known, at)

        words = sum(block.word_count for block in blocks)
        self.regressions = in_threads(regression, list(LINES.values()), words=words)

    def scores(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        """A column for each line, already weighted, so that a row's sum is its score."""
        # BLAS would round a row's sum differently according to the other rows.
        columns = [
            (regression.likeness[list(rows)] * duals).sum(axis=1) + offset
            for regression, duals, offset in self._fits(own, pool)
        ]
        return np.transpose(columns)

    def terms(
        self, samples: Sequence[Sample], turns: Sequence[tuple[NDArray, NDArray]]
    ) -> tuple[Masked, NDArray]:
        """The tokens of a text's consecutive samples, and each one's part in the mean score over these turns."""
        streams = [Stream(sample, self.preparation) for sample in samples]
        found = [np.zeros(len(stream.words)) for stream in streams]
        by_line = zip(*(self._fits(own, pool) for own, pool in turns), strict=True)
        for line, fits in zip(LINES.values(), by_line, strict=True):
            regression, offset = fits[0][0], np.mean([fit[2] for fit in fits])
            duals = np.mean([fit[1] for fit in fits], axis=0)
            weights = np.append((duals * regression.scales) @ regression.blocks, 0)
            for stream, terms in zip(streams, found, strict=True):
                hashes, lasts = _joined(line.runs(stream))
                distinct, places, counts = np.unique(hashes, return_inverse=True, return_counts=True)
                values = _steps(counts) / max(float(np.linalg.norm(_steps(counts))), 1)
                parts = values * weights[columns_of(distinct, regression.terms)] / counts
                terms += np.bincount(lasts, parts[places], len(terms)) + offset / max(len(terms), 1)
        tokens = Tokens.join(
            [Tokens(n.starts, n.ends, {"form": n.words.compacted()}) for n in streams], [0] * len(streams)
        )
        text = samples[0].document
        sentences = np.searchsorted(tokens.starts, text.words.starts[sentence_starts(text.text, text.words)])
        masked = Masked(tokens, Column.join(map(_masked, streams)), np.union1d(sentences, [0]))
        return masked, np.concatenate(found) / len(streams)

    def _fits(self, own: NDArray, pool: NDArray) -> list[tuple[Regression, NDArray, float]]:
        """Each line's regression, duals and offset. The average block scores 0."""
        usual = len(own) / (len(own) + len(pool))
        fits = []
        for line, regression in zip(LINES.values(), self.regressions, strict=True):
            duals = regression.duals(own, pool)
            scale = 10 * line.weight / duals[own].sum() ** LEVELLING * regression.scales.any()
            fits.append((regression, scale * duals, scale * (INTERCEPT * duals.sum() - usual)))
        return fits


def _joined(kinds: list[Runs]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The runs' hashes, and the token at which each ends."""
    return np.concatenate([runs.hashes for runs in kinds]).astype(np.int32), np.concatenate(
        [runs.lasts for runs in kinds]
    )


def _steps(counts: NDArray) -> NDArray[np.float32]:
    return np.rint(STEPS * (1 + np.log(counts, dtype=np.float32)))


def _products(rows: sparse.csr_array, known: int) -> NDArray[np.float32]:
    """Of every row with each of the first. Common terms are multiplied fastest as dense arrays."""
    holders = np.bincount(rows.indices[: rows.indptr[known]], minlength=rows.shape[1])
    common = holders > DENSE_SHARE * known
    rare = rows[:, np.flatnonzero(~common & (holders > 0))]
    products = (rare @ rare[:known].T).toarray()
    dense = rows[:, np.flatnonzero(common)]
    for start in range(0, dense.shape[1], DENSE_COLUMNS):
        columns = dense[:, start : start + DENSE_COLUMNS].toarray()
        products += columns @ columns[:known].T
    return products
