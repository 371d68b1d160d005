"""Runs of consecutive items in a stream."""

from collections.abc import Sequence

import numpy as np

from stylolib.text.counts import Counts
from stylolib.text.tokens import Column


def count_ngrams(stream: Column, slices: Sequence[slice], n: int) -> Counts:
    """The runs of n items that lie wholly inside each slice. A term is its items, joined by spaces."""
    terms, ids, size = stream.strings, stream.ids.astype(np.intp), max(len(stream.strings), 1)
    for shift in range(1, n):
        # Numbering the distinct runs afresh at each length keeps the codes from overflowing.
        distinct, ids = np.unique(ids[:-1] * size + stream.ids[shift:], return_inverse=True)
        heads, tails = (part.tolist() for part in divmod(distinct, size))
        terms = [f"{terms[head]} {stream.strings[tail]}" for head, tail in zip(heads, tails, strict=True)]
    inside = [slice(part.start, max(part.stop - n + 1, part.start)) for part in slices]
    return Counts.of_stream(Column(terms, ids.astype(np.int32)), inside)
