"""An attribution is two answers: which of the candidates it is, and whether it could be somebody else."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

Verdict = Literal["attributed", "inconclusive", "none-of-these"]
Outsider = Literal["unlikely", "possible", "untested", "likely"]
LINE_DEFINITIONS = {
    "vocabulary": "Vocabulary is the choice of words.",
    "grammar": "Grammar is the order of the common words, with the subject masked.",
    "syntax": "Syntax is the partial parser's labels, with no words at all.",
    "punctuation": "Punctuation is the marks and their rhythm.",
    "typing": "Typing is the characters as typed: case, spacing, line breaks, emoji and misspellings.",
}


class Doubt(NamedTuple):
    """`label` fits in a table. `text` gives the reason in full, and `remedy` what would most likely lift it."""

    label: str
    text: str
    remedy: str = ""


class Spread(NamedTuple):
    """The middle nine tenths of some passages' fits, and their median."""

    low: float
    middle: float
    high: float


class Fit(NamedTuple):
    """How well a text fits one candidate, beside held-out passages of its length. 1 is the usual for a known text.

    `own` is None for a candidate who could not be tested. `needed` is the least that rules an outsider out.
    """

    value: float
    needed: float
    own: Spread | None
    outsiders: Spread


class Line(NamedTuple):
    """Whom one line of evidence points to, by itself."""

    author: str
    probability: float | None = None


@dataclass(frozen=True)
class Answer:
    """Scores rank the candidates, the highest first. Only a method that `judges` gives a verdict.

    `choice_doubt` says why the first candidate is not surely the best, and `outsider_doubt` why the author could be
    none of them. Under `closed_set` the user vouches that the author is a candidate. A `caution`
    qualifies even an attribution.
    """

    scores: dict[str, float]
    probabilities: dict[str, float] | None = None
    judges: bool = False
    choice_doubt: Doubt | None = None
    outsider: Outsider = "untested"
    outsider_doubt: Doubt | None = None
    lines: dict[str, Line] = field(default_factory=dict)
    caution: str = ""
    closed_set: bool = False
    fits: dict[str, Fit] = field(default_factory=dict)

    @property
    def ranking(self) -> list[str]:
        return sorted(self.scores, key=lambda author: -self.scores[author])

    @property
    def author(self) -> str:
        return self.ranking[0]

    @property
    def lead(self) -> float:
        best, second = self.ranking[:2]
        return self.scores[best] - self.scores[second]

    @property
    def verdict(self) -> Verdict | None:
        if not self.judges:
            return None
        if self.outsider == "likely" and not self.closed_set:
            return "none-of-these"
        return "inconclusive" if self.reason else "attributed"

    @property
    def reason(self) -> Doubt | None:
        """What stands most in the way of an attribution."""
        outsider = None if self.closed_set else self.outsider_doubt
        return (outsider if self.outsider == "likely" else None) or self.choice_doubt or outsider

    @property
    def doubt(self) -> str:
        """The reason in full. That outsiders are untested is said even where another reason comes first."""
        untested = self.outsider_doubt if self.outsider == "untested" and not self.closed_set else None
        return " ".join(dict.fromkeys(doubt.text for doubt in (self.reason, untested) if doubt))

    def voided(self, doubt: Doubt) -> Self:
        """For a text that no calibration can speak for."""
        return replace(
            self,
            probabilities=None,
            choice_doubt=doubt,
            outsider="untested",
            outsider_doubt=None,
            lines={},
            fits={},
            caution="",
        )
