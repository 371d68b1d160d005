"""What a verification finds, and the data that scripts read of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from stylolib.methods.verification.calibration import Calibration, strength
from stylolib.text.documents import Document

NEGLIGIBLE = 0.3  # a ratio within a factor of two of 1


@dataclass(eq=False)
class Validation:
    """The trials behind some ratios: on passages of one length, among one population."""

    calibration: Calibration
    words: int
    writers: Sequence[str]
    # How many of each writer's words were learned from, where that was matched to thinly known candidates.
    known_words: int | None

    @cached_property
    def id(self) -> str:
        """It is the same whichever other texts are questioned."""
        return hashlib.sha256(repr([self.words, self.writers, self.known_words]).encode()).hexdigest()[:12]

    def data(self) -> dict[str, Any]:
        own = self.calibration
        same, different = np.sort(own.log_ratios[own.same]), np.sort(own.log_ratios[~own.same])
        return {
            "id": self.id,
            "words": self.words,
            "writers": len(self.writers),
            "known_words": self.known_words,
            "works": own.works,
            "halved_works": own.halved_works,
            "trials": len(own.same),
            "cllr": own.cllr,
            "auc": own.auc,
            "wrongly_for": float(np.mean(different >= NEGLIGIBLE)),
            "wrongly_against": float(np.mean(same <= -NEGLIGIBLE)),
            "largest_ratio": 10**own.highest,
            "smallest_ratio": 10**own.lowest,
            "same_author": same.round(3).tolist(),
            "different_author": different.round(3).tolist(),
        }


@dataclass(frozen=True)
class Finding:
    """One text against one candidate. Without a ratio, `doubt` says why; with one, `caution` may qualify it."""

    text: Document
    candidate: str
    scores: dict[str, float] = field(default_factory=dict)
    log_ratio: float | None = None
    bounded: bool = False
    doubt: str = ""
    caution: str = ""
    reference: Sequence[str] = ()
    validation: Validation | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.log_ratio is None else 10**self.log_ratio

    @property
    def rank(self) -> tuple[float, ...]:
        """A ratio that was withheld from one candidate would have been in their favour."""
        unrated = NEGLIGIBLE if self.scores else -np.inf
        return (unrated if self.log_ratio is None else self.log_ratio, sum(self.scores.values()))

    @property
    def supports(self) -> bool:
        return (self.log_ratio or 0) >= NEGLIGIBLE

    @property
    def support(self) -> str | None:
        return self.support_for(self.candidate)

    def support_for(self, name: str) -> str | None:
        if self.log_ratio is None:
            return None
        if abs(self.log_ratio) < NEGLIGIBLE:
            return "next to no support either way"
        return f"{strength(self.log_ratio)} support for {name if self.supports else 'another writer'}"

    def data(self) -> dict[str, Any]:
        return {
            "file": self.text.name,
            "candidate": self.candidate,
            "scores": self.scores,
            "likelihood_ratio": self.ratio,
            "bounded": self.bounded,
            "support": self.support,
            "doubt": self.doubt or None,
            "caution": self.caution or None,
            "reference": list(self.reference),
            "calibration": self.validation and self.validation.words,
            "calibration_id": self.validation and self.validation.id,
        }
