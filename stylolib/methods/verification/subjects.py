"""Ratios for texts on a subject that only the candidate writes on.

The reference writers then stand for nobody who could have written the text, and any writer on that subject beats them.
"""

from collections.abc import Sequence

import numpy as np

from stylolib.editions.levelling import Levelling
from stylolib.methods.subjects import Subjects, least_share_on_own_subject
from stylolib.methods.verification.trials import Trial
from stylolib.text.documents import Document
from stylolib.text.samples import Samples


class SubjectCheck:
    def __init__(
        self, known: Sequence[Document], questioned: Sequence[Document], levelling: Levelling
    ) -> None:
        samples = Samples.whole(known)
        self.subjects = Subjects(samples, samples.authors, levelling)
        self.likeness = dict(zip(questioned, self.subjects.likeness(Samples.whole(questioned)), strict=True))

    def doubt(self, text: Document, candidate: str, lambda_g: float | None, trials: Sequence[Trial]) -> str:
        """Why a ratio in the candidate's favour cannot stand. LambdaG's is the first of a trial's scores.

        It stands if the text's grammar is as like the candidate's as that of their own held-out works.
        """
        author = int(np.searchsorted(self.subjects.authors, candidate))
        if self.subjects.coverage(self.likeness[text], author) != "exclusive":
            return ""
        own = [trial.scores[0] for trial in trials if trial.same and trial.candidate == candidate]
        least = least_share_on_own_subject(text.word_count)
        if lambda_g is not None and own and lambda_g >= least * np.median(own) > 0:
            return ""
        return (
            f"There is no likelihood ratio for {candidate} where only {candidate} writes on the text's subject, and "
            "another writer on it could have scored as well: add texts on that subject by other authors."
        )
