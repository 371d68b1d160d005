"""Near copies among short texts, whose fingerprints are too few to show them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

# The share of the longer text's pairs of neighbouring words that the other must have: one word in eight may differ.
SHARED_PAIRS = 0.7
# A text is compared with this many others for each of its pairs, which bounds the work on templates.
_MOST_COMPARED = 10


def near_copies(texts: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """Enough pairs of places to link each text, given as its words, with its near copies."""
    sets = [set(pairwise(words)) for words in texts]
    counts = Counter(pair for own in sets for pair in own)
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, own in enumerate(sets):
        # Near copies have one of their rarest pairs in common.
        rarest = sorted(own, key=lambda pair: (counts[pair], pair))[: int(len(own) * (1 - SHARED_PAIRS)) + 1]
        rarest = [pair for pair in rarest if counts[pair] > 1]
        for other in {other for pair in rarest for other in holders[pair][-_MOST_COMPARED:]}:
            if len(own & sets[other]) >= SHARED_PAIRS * max(len(own), len(sets[other])):
                yield other, at
        for pair in rarest:
            holders[pair].append(at)
