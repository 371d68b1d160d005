"""From one text's measures to its two answers."""

from dataclasses import dataclass

import numpy as np

from stylolib.methods.answers import Answer, Doubt, Fit, Line, Outsider, Spread
from stylolib.methods.auto import doubts
from stylolib.methods.auto.calibration import Calibration, Thresholds
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.auto.views import LINES
from stylolib.methods.subjects import Coverage, least_share_on_own_subject
from stylolib.text.counts import Floats

# docs/guides/auto.md says what these were chosen on.
LEAST_PROBABILITY, LEAST_FOR_MESSAGES = 0.9, 0.92
# In log odds: a line that prefers a rival by less than the first is undecided, and by more than the second objects.
UNDECIDED, OBJECTION = 0.3, 2
# The candidates are a poor sample of outsiders, the poorer the fewer. So a text must also reach this share of a
# typical known one's fit.
LEAST_SHARE, LEAST_SHARE_WITH_FEW = 0.7, 0.3
# Typing tells writers on one subject apart, so a typed text is asked no more than an edited one of this length.
TYPED_AS_LONG = 1000
FITS_KEPT = 5


@dataclass(frozen=True)
class Judge:
    """`lines` are the lines of evidence that the known texts have, and `works` how many each author has."""

    authors: list[str]
    works: list[int]
    lines: list[str]
    calibration: Calibration
    preparation: Preparation

    def answer(self, text: Measures, words: int, coverage: Coverage) -> Answer:
        thresholds, (scores,) = self.calibration.at(words), text.scores
        probabilities = thresholds.probabilities(thresholds.inverse_temperature * scores)
        log_odds = dict(zip(LINES, thresholds.line_temperatures[:, None] * text.lines[0], strict=True))
        log_odds = {line: log_odds[line] for line in self.lines}
        ranking = np.argsort(-scores, kind="stable").tolist()
        best = ranking[0]
        if probabilities[best] < self._least_probability:
            doubt: Doubt | None = doubts.too_close(
                self._least_probability, self._remedy(scores, ranking, words)
            )
        elif text.outlier_scores[0] > thresholds.most_outlier_score:
            doubt = doubts.UNUSUAL
        elif self.preparation.messages:
            doubt = self._objection_of_words(thresholds.inverse_temperature * text.parts[0, 1], best)
        else:
            doubt = self._disagreement(log_odds, best)
        # A text longer than any tested is less noisy, which must not pass for a better fit.
        fits = text.fits[0] / max(text.outlier_scores[0], thresholds.least_outlier_score)
        needed = self._needed(thresholds, best, words, coverage)
        outsider, outsider_doubt = self._outsider(fits, best, needed, thresholds, coverage)
        return Answer(
            dict(zip(self.authors, scores.tolist(), strict=True)),
            dict(zip(self.authors, probabilities.tolist(), strict=True)),
            judges=True,
            choice_doubt=doubt,
            outsider=outsider,
            outsider_doubt=outsider_doubt,
            caution=doubts.in_spite_of_subject(self.authors[best], coverage)
            if outsider == "unlikely"
            else "",
            lines={
                line: Line(self.authors[own.argmax()], float(thresholds.probabilities(own).max()))
                for line, own in log_odds.items()
            },
            fits={
                self.authors[author]: _fit(fits[author], needed, author, thresholds)
                for author in ranking[:FITS_KEPT]
                if thresholds.typical > 0
            },
        )

    @property
    def _least_probability(self) -> float:
        return LEAST_FOR_MESSAGES if self.preparation.messages else LEAST_PROBABILITY

    def _remedy(self, scores: Floats, ranking: list[int], words: int) -> str:
        if single := [self.authors[author] for author in ranking[:2] if self.works[author] == 1]:
            return doubts.second_work(single[0])
        for rung in self.calibration.rungs:
            is_enough = rung.probabilities(rung.inverse_temperature * scores).max() >= self._least_probability
            if is_enough and np.exp(rung.log_words) > 1.5 * words:
                return doubts.longer_text(np.exp(rung.log_words))
        if self.preparation.messages:
            return doubts.MORE_MESSAGES
        return (
            f"More known works by {' and by '.join(sorted(self.authors[author] for author in ranking[:2]))}."
        )

    def _disagreement(self, log_odds: dict[str, Floats], best: int) -> Doubt | None:
        """Of three lines or more, one may differ: mildly, unless it is punctuation, which may be an editor's."""
        against = {
            line: lead for line, own in log_odds.items() if (lead := own.max() - own[best]) > UNDECIDED
        }
        objects = any(lead > OBJECTION for line, lead in against.items() if line != "punctuation")
        if not objects and len(against) <= (len(log_odds) > 2):
            return None
        return doubts.disagreement(
            self.authors[best], {line: self.authors[log_odds[line].argmax()] for line in against}
        )

    def _objection_of_words(self, log_odds: Floats, best: int) -> Doubt | None:
        """A message has too little of any one line. But its words, which no device changes, must not object."""
        if log_odds.max() - log_odds[best] <= OBJECTION:
            return None
        doubt = doubts.disagreement(self.authors[best], {"wording": self.authors[log_odds.argmax()]})
        return doubt._replace(remedy=doubts.MORE_MESSAGES)

    def _needed(self, thresholds: Thresholds, best: int, words: int, coverage: Coverage) -> float:
        """The fit at which an outsider is unlikely."""
        share = LEAST_SHARE + LEAST_SHARE_WITH_FEW / (len(self.authors) - 1)
        if coverage == "exclusive":
            as_long = max(words, TYPED_AS_LONG * self.preparation.typing.is_writers)
            share = max(share, least_share_on_own_subject(as_long))
        return max(thresholds.bar, share * max(thresholds.typical * self.calibration.standings[best], 1e-12))

    def _outsider(
        self, fits: Floats, best: int, needed: float, thresholds: Thresholds, coverage: Coverage
    ) -> tuple[Outsider, Doubt | None]:
        # What levelling missed in unlike editions makes known texts fit too well, so a poor fit proves no outsider.
        if thresholds.floor and not self.preparation.levelling.pervasive and fits.max() < thresholds.floor:
            return "likely", doubts.OUTSIDER_LIKELY
        if fits[best] >= needed:
            return "unlikely", None
        if coverage == "exclusive":
            return "untested", doubts.alone_on_subject(self.authors[best])
        if coverage == "absent":
            return "untested", doubts.NOBODY_ON_SUBJECT
        if self.works[best] == 1:
            return "possible", doubts.OUTSIDER_POSSIBLE._replace(
                remedy=doubts.second_work(self.authors[best])
            )
        return "possible", doubts.OUTSIDER_POSSIBLE


def _fit(value: float, needed: float, author: int, thresholds: Thresholds) -> Fit:
    own, unit = thresholds.own_spreads[author], thresholds.typical
    spread = None if np.isnan(own).any() else Spread(*(own / unit).tolist())
    return Fit(
        float(value / unit), needed / unit, spread, Spread(*(thresholds.outsiders_spread / unit).tolist())
    )
