"""Who writes on a text's subject.

If only one candidate does, then the known texts hold no outsider on that subject, and a test on them cannot show
how such an outsider would score.
"""

from typing import Literal

import numpy as np
from scipy import sparse

from stylolib.editions.levelling import Levelling
from stylolib.features.grouping import averaging
from stylolib.text.counts import Counts, Floats
from stylolib.text.cutting import equal_parts, spread
from stylolib.text.samples import Sample, Samples

Coverage = Literal["shared", "exclusive", "absent"]

PASSAGE_WORDS = 250
# Of one text, and of all the known ones.
MOST_PASSAGES, MOST_KNOWN_PASSAGES = 120, 8000
COMMON_WORDS = 250
# An author's works are this much nearer in subject to each other than to any rival's: reporters with a beat of
# their own reach 1.6 to 2.1, novelists 0.8 to 1.2.
EXCLUSIVE_AUTHOR = 1.45
EXCLUSIVE_TEXT = 1.25
# A text is this near to its nearest author, as a share of a typical known work's nearness to its own.
ABSENT = 0.6
# On a subject of the candidate's own, a text must reach this share of a known text's fit, and more the shorter it is.
OWN_RANGE, OWN_RANGE_WORDS = 0.8, 200


def least_share_on_own_subject(words: float) -> float:
    return OWN_RANGE + OWN_RANGE_WORDS / max(words, 1)


class Subjects:
    """A subject is the TF-IDF vector of all but the common words, names included."""

    def __init__(self, known: Samples, authors: np.ndarray, levelling: Levelling) -> None:
        self.extractor = levelling.terms()
        counts, sources = self._counted(known, min(max(MOST_KNOWN_PASSAGES // len(known), 1), MOST_PASSAGES))
        self.terms = counts.most_frequent(skip=COMMON_WORDS)
        self.rarity = np.log((len(counts) + 1) / (counts.select(self.terms).count_nonzero(axis=0) + 1))
        self.authors, owners = np.unique(authors, return_inverse=True)
        keys = (owners * len(known) + known.works)[sources]
        _, firsts, works = np.unique(keys, return_index=True, return_inverse=True)
        by_work = averaging(works, np.ones(len(works))).tocsr() @ self._vectors(counts)
        owners, sizes = owners[sources][firsts], np.bincount(works).astype(float)
        sums = sparse.csr_array((sizes, (owners, np.arange(len(owners))))) @ by_work
        self.profiles = _unit(sums)

        # Each work against its author's other works, and against the rivals.
        rows, lengths = np.arange(len(owners)), (by_work * by_work).sum(axis=1)
        products, squares = (by_work @ sums.T).toarray(), (sums * sums).sum(axis=1)
        own = products[rows, owners] - sizes * lengths
        own /= np.sqrt(np.maximum(squares[owners] - 2 * sizes * own - sizes**2 * lengths, 1e-12))
        products[rows, owners] = 0
        ratios = own / np.maximum((products / np.sqrt(np.maximum(squares, 1e-12))).max(axis=1), 1e-12)
        tested = np.bincount(owners)[owners] > 1
        self.typical = float(np.median(own[tested])) if tested.any() else 0.0
        # Few works say little of an author, so the corpus as a whole counts as much.
        overall = np.median(ratios[tested]) if tested.any() else np.inf
        medians = [
            np.median(ratios[mine]) if mine.sum() > 1 else np.inf
            for mine in owners == np.unique(owners)[:, None]
        ]
        self.exclusiveness = (np.array(medians) + overall) / 2

    def likeness(self, samples: Samples) -> Floats:
        """Texts by authors: the mean cosine of each text's passages."""
        counts, sources = self._counted(samples, MOST_PASSAGES)
        by_text = averaging(samples.texts[sources], np.ones(len(sources))).tocsr() @ self._vectors(counts)
        return (by_text @ self.profiles.T).toarray()

    def coverage(self, likeness: Floats, author: int) -> Coverage:
        """Of one text's subject, given its likeness to each author."""
        if not self.terms:
            return "shared"
        is_own = likeness[author] > EXCLUSIVE_TEXT * np.delete(likeness, author).max()
        if is_own and self.exclusiveness[author] >= EXCLUSIVE_AUTHOR:
            return "exclusive"
        return "absent" if likeness.max() < ABSENT * self.typical else "shared"

    def _counted(self, samples: Samples, most: int) -> tuple[Counts, np.ndarray]:
        parts = [spread(equal_parts(sample, PASSAGE_WORDS), most) for sample in samples]
        passages: list[Sample] = [passage for own in parts for passage in own]
        return Samples(passages).counts(self.extractor), np.repeat(
            np.arange(len(parts)), list(map(len, parts))
        )

    def _vectors(self, counts: Counts) -> sparse.csr_array:
        return _unit(counts.select(self.terms).sqrt() * self.rarity)


def _unit(rows: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(rows / np.maximum(np.sqrt((rows * rows).sum(axis=1)), 1e-12)[:, None])
