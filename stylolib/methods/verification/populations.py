"""Which known writers stand for those who could have written a text.

Writers of another kind are easy to beat, so they would make any writer of the candidate's kind look like the candidate.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylolib.features.terms import Terms
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Samples

WORDS = 2000
NEIGHBOURS = 7
NEIGHBOURS_COVERED = 0.75
# On PAN 2014's training sets the evidence grows up to about a hundred writers.
MOST_WRITERS = 250


class Populations:
    """`kinds` gives each known text's corpus and genre. Writers are chosen a whole kind at a time, because one
    by one the likest would be chosen for their style. Likeness is that of the commoner words' frequencies.
    """

    def __init__(self, kinds: Mapping[Document, tuple[str, ...]]) -> None:
        known = list(kinds)
        self.authors = authors_of(known)
        self._numbers = {author: number for number, author in enumerate(self.authors)}
        owners = [self._numbers[text.author or ""] for text in known]
        written: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for owner, text in zip(owners, known, strict=True):
            written[owner][kinds[text]] += text.word_count
        main = [max(sorted(written[n]), key=written[n].__getitem__) for n in range(len(self.authors))]
        self._kinds = np.array(list(map(sorted(set(main)).index, main)))

        counts = Samples.whole(known).counts(Terms())
        self._terms = counts.most_frequent(WORDS)
        membership = sparse.csr_array((np.ones(len(known)), (owners, np.arange(len(known)))))
        profiles = _unit(np.sqrt((membership @ counts.select(self._terms)).toarray()))
        self._mean = profiles.mean(axis=0)
        self._profiles = _unit(profiles - self._mean)
        self._near_kind = cache(self._kinds_near)
        self._divided = cache(self._division)
        self.nearest_first = cache(self._nearest_first)

    def kind_of(self, text: Document) -> frozenset[int]:
        """The kind, if any, of nearly all the writers nearest to a questioned text."""
        if not self._kinds.any():
            return frozenset()
        counts = Terms().count(text, [(0, text.characters)]).select(self._terms).toarray()
        likeness = self._profiles @ (_unit(np.sqrt(counts))[0] - self._mean)
        votes = np.bincount(self._kinds[np.argsort(-likeness, kind="stable")[:NEIGHBOURS]])
        return frozenset(np.flatnonzero(votes >= NEIGHBOURS_COVERED * votes.sum()).tolist())

    def around(self, candidate: str, kind: frozenset[int]) -> tuple[str, ...]:
        """The candidate and the reference writers, for a text of this kind."""
        number = self._numbers[candidate]
        return self._divided(self._near_kind(int(self._kinds[number])) | kind)[number]

    def _nearest_first(self, candidate: str, writers: tuple[str, ...]) -> list[str]:
        others = [writer for writer in writers if writer != candidate]
        likeness = (
            self._profiles[[self._numbers[n] for n in others]] @ self._profiles[self._numbers[candidate]]
        )
        return [others[n] for n in np.argsort(-likeness, kind="stable").tolist()]

    def _kinds_near(self, kind: int) -> frozenset[int]:
        """A kind, those that hold most of its writers' nearest neighbours, and small ones that are as often near."""
        members = np.flatnonzero(self._kinds == kind)[:MOST_WRITERS]
        likeness = self._profiles[members] @ self._profiles.T
        likeness[np.arange(len(members)), members] = -np.inf
        nearest = np.argsort(-likeness, kind="stable")[:, : min(NEIGHBOURS, len(self.authors) - 1)]
        votes = np.bincount(self._kinds[nearest].ravel(), minlength=self._kinds.max() + 1)
        chosen = {kind}
        for other in np.argsort(-votes, kind="stable").tolist():
            if votes[list(chosen)].sum() < NEIGHBOURS_COVERED * nearest.size:
                chosen.add(other)
        rates = votes / np.bincount(self._kinds)
        usual = votes[list(chosen)].sum() / np.isin(self._kinds, list(chosen)).sum()
        return frozenset([*chosen, *np.flatnonzero(rates >= usual / 2).tolist()])

    def _division(self, kinds: frozenset[int]) -> dict[int, tuple[str, ...]]:
        groups = self._halved(np.flatnonzero(np.isin(self._kinds, list(kinds))))
        named = [tuple(self.authors[number] for number in sorted(group)) for group in groups]
        return {number: names for group, names in zip(groups, named, strict=True) for number in group}

    def _halved(self, writers: NDArray) -> Sequence[list[int]]:
        """Too many writers are divided where they differ most: along their first principal axis."""
        if len(writers) <= MOST_WRITERS:
            return [writers.tolist()]
        profiles = self._profiles[writers] - self._profiles[writers].mean(axis=0)
        places = profiles @ profiles[0]
        for _ in range(20):
            places = profiles @ _unit((places @ profiles)[None])[0]
        halves = np.array_split(writers[np.argsort(places, kind="stable")], 2)
        return [group for half in halves for group in self._halved(half)]


def _unit(rows: NDArray) -> NDArray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
