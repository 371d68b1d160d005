"""From one text's measures to its two answers."""

from dataclasses import dataclass

from stylolib.methods.answers import Answer, Doubt, Line, Outsider
from stylolib.methods.auto.calibration import Calibration, Thresholds
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.views import LINES
from stylolib.methods.subjects import Coverage, least_share_on_own_subject
from stylolib.text.counts import Floats
from stylolib.wording import listed

# docs/auto.md says what these were chosen on.
LEAST_PROBABILITY = 0.9
# In log odds: a line that prefers a rival by less than the first is undecided, and by more than the second objects.
UNDECIDED, OBJECTION = 0.3, 2
# The candidates are a poor sample of outsiders, the poorer the fewer. So a text must also reach this share of a
# typical known one's fit.
LEAST_SHARE, LEAST_SHARE_WITH_FEW = 0.7, 0.3

TOO_CLOSE = Doubt(
    "candidates too close",
    f"The best candidate is not clear enough of the others: that takes a probability of {LEAST_PROBABILITY:.0%}. A "
    "longer text, or more known works, may settle it.",
)
UNUSUAL = Doubt(
    "unlike the known texts",
    "The text uses common words more unusually than the known texts do, as happens with another genre, an imitation "
    "or an outsider: add known texts of its kind.",
)
OUTSIDER_POSSIBLE = Doubt(
    "an outsider could score as well",
    "An author who is not a candidate could have scored as well. More candidates of the same genre and period would "
    "test that better.",
)
OUTSIDER_LIKELY = Doubt(
    "fits no candidate",
    "Even the best candidate fits as poorly as outsiders do, and known texts hardly ever.",
)
NOBODY_ON_SUBJECT = Doubt(
    "no candidate on this subject",
    "No candidate writes on the text's subject, so outsiders who do are untested: add texts on it, by the candidates "
    "and by others.",
)


def alone_on_subject(author: str) -> Doubt:
    return Doubt(
        "no rival on this subject",
        f"Only {author} writes on the text's subject, so an outsider who does is untested and could have scored as "
        "well: add texts on that subject by other authors.",
    )


def _caution(author: str, coverage: Coverage) -> str:
    """For a text that fits well enough in spite of its subject."""
    if coverage == "exclusive":
        return (
            f"Only {author} writes on the subject, so outsiders who do are untested. The fit is as close as that of "
            f"{author}'s own works, but texts on that subject by other authors would test it better."
        )
    return NOBODY_ON_SUBJECT.text if coverage == "absent" else ""


@dataclass(frozen=True)
class Judge:
    """`lines` are the lines of evidence that the known texts have.

    Without `one_edition`, what levelling missed makes known texts fit too well, so a poor fit proves no outsider.
    """

    authors: list[str]
    lines: list[str]
    calibration: Calibration
    one_edition: bool

    def answer(self, text: Measures, words: int, coverage: Coverage) -> Answer:
        thresholds, (scores,) = self.calibration.at(words), text.scores
        probabilities = thresholds.probabilities(thresholds.inverse_temperature * scores)
        log_odds = dict(zip(LINES, thresholds.line_temperatures[:, None] * text.lines[0], strict=True))
        log_odds = {line: log_odds[line] for line in self.lines}
        best = int(scores.argmax())
        if probabilities[best] < LEAST_PROBABILITY:
            doubt: Doubt | None = TOO_CLOSE
        elif text.outlier_scores[0] > thresholds.most_outlier_score:
            doubt = UNUSUAL
        else:
            doubt = self._disagreement(log_odds, best)
        outsider, outsider_doubt = self._outsider(text, best, thresholds, words, coverage)
        return Answer(
            dict(zip(self.authors, scores.tolist(), strict=True)),
            dict(zip(self.authors, probabilities.tolist(), strict=True)),
            judges=True,
            choice_doubt=doubt,
            outsider=outsider,
            outsider_doubt=outsider_doubt,
            caution=_caution(self.authors[best], coverage) if outsider == "unlikely" else "",
            lines={
                line: Line(self.authors[own.argmax()], float(thresholds.probabilities(own).max()))
                for line, own in log_odds.items()
            },
        )

    def _disagreement(self, log_odds: dict[str, Floats], best: int) -> Doubt | None:
        """Of three lines or more, one may differ: mildly, unless it is punctuation, which may be an editor's."""
        against = {
            line: lead for line, own in log_odds.items() if (lead := own.max() - own[best]) > UNDECIDED
        }
        objects = any(lead > OBJECTION for line, lead in against.items() if line != "punctuation")
        if not objects and len(against) <= (len(log_odds) > 2):
            return None
        others = listed([f"its {line} to {self.authors[log_odds[line].argmax()]}" for line in against])
        return Doubt(
            "lines of evidence disagree",
            f"The lines of evidence disagree: the text as a whole points to {self.authors[best]}, but {others}. "
            "An imitation, a collaboration or a shared subject can do that.",
        )

    def _outsider(
        self, text: Measures, best: int, thresholds: Thresholds, words: int, coverage: Coverage
    ) -> tuple[Outsider, Doubt | None]:
        # A text longer than any tested is less noisy, which must not pass for a better fit.
        fits = text.fits[0] / max(text.outlier_scores[0], thresholds.least_outlier_score)
        if thresholds.floor and self.one_edition and fits.max() < thresholds.floor:
            return "likely", OUTSIDER_LIKELY
        share = fits[best] / max(thresholds.typical * self.calibration.standings[best], 1e-12)
        passes = fits[best] >= thresholds.bar and share >= LEAST_SHARE + LEAST_SHARE_WITH_FEW / (
            len(fits) - 1
        )
        if coverage == "exclusive" and not (passes and share >= least_share_on_own_subject(words)):
            return "untested", alone_on_subject(self.authors[best])
        if not passes:
            return (
                ("untested", NOBODY_ON_SUBJECT) if coverage == "absent" else ("possible", OUTSIDER_POSSIBLE)
            )
        return "unlikely", None
