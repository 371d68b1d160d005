"""Ratios for texts on a subject that only the candidate writes on.

The reference writers then stand for nobody who could have written the text, and any writer on that subject beats them.
"""

from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from stylolib.editions.levelling import Levelling
from stylolib.methods.subjects import Subjects
from stylolib.text.documents import Document
from stylolib.text.samples import Samples

# Whether the candidate writes on a text's subject alone, or has a subject of their own that the text is near.
Hold = Literal["alone", "near", "shared"]
# Novelists' works are up to this much nearer in subject to each other than to a rival's.
BEYOND_NOVELISTS = 1.2
NEAR = 0.8  # of the nearest rival's likeness


class SubjectCheck:
    def __init__(
        self, known: Sequence[Document], questioned: Sequence[Document], levelling: Levelling
    ) -> None:
        samples = Samples.whole(known)
        self.subjects = Subjects(samples, samples.authors, levelling)
        self.likeness = dict(zip(questioned, self.subjects.likeness(Samples.whole(questioned)), strict=True))

    def hold(self, text: Document, candidate: str, ignored: Collection[str]) -> Hold:
        """The `ignored` writers have a copy of the text or of the candidate's, so they are no rivals on its subject."""
        authors = self.subjects.authors
        likeness = np.where(np.isin(authors, list(ignored)) & (authors != candidate), 0, self.likeness[text])
        author = int(np.searchsorted(authors, candidate))
        if self.subjects.coverage(likeness, author) == "exclusive":
            return "alone"
        is_near = likeness[author] > NEAR * np.delete(likeness, author).max()
        return "near" if is_near and self.subjects.exclusiveness[author] > BEYOND_NOVELISTS else "shared"
