"""A whole verification: each claim goes to its population of writers, and comes back as a finding."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from stylolib.editions.levelling import TOO_LITTLE_LEFT, Levelling
from stylolib.editions.options import EditionOptions
from stylolib.methods.verification.bounds import within
from stylolib.methods.verification.comparison import Comparison, Pair, Settings
from stylolib.methods.verification.known import FEWEST_AUTHORS, FEWEST_WORKS, matched_amount
from stylolib.methods.verification.populations import Populations
from stylolib.methods.verification.verifiers import Name
from stylolib.questions.base import Study
from stylolib.questions.groups import value_of
from stylolib.questions.pitfalls import Pitfalls
from stylolib.questions.verification.claims import Claims
from stylolib.questions.verification.findings import Finding, Validation
from stylolib.reports.schema import Block
from stylolib.text.documents import Document
from stylolib.text.works import COPIED_SHARE
from stylolib.wording import listed

MOST_SHADED = 12
# Of a text's findings, when it has more than MOST_LISTED, only the best few list their reference writers.
MOST_LISTED, BEST_LISTED = 25, 3
KIND = ("corpus", "genre")
TOO_SMALL = (
    "There is no likelihood ratio, because the known texts are too few to calibrate one: that takes at least "
    f"{FEWEST_WORKS} works by {FEWEST_AUTHORS} authors or more. The raw scores alone do not show who wrote a text."
)
NO_REFERENCE = (
    "There is no likelihood ratio, because the other writers' texts are all copies: add other writers."
)


class Population(NamedTuple):
    language: str
    writers: tuple[str, ...]


class Inquiry:
    """Each text's `findings` come best first. `evidence` is for the first texts' best candidates."""

    def __init__(
        self, study: Study, claims: Claims, options: EditionOptions, verifier: Name, tagged: bool, seed: int
    ) -> None:
        self.study, self.claims, self.pitfalls = study, claims, Pitfalls(study)
        self.findings: dict[Document, list[Finding]] = {text: [] for text in study.questioned}
        self.evidence: dict[Pair, list[Block]] = {}
        self.validations: list[Validation] = []
        self.used: dict[Document, None] = {}  # the known texts
        self.copies = self._copies()
        self._populations: dict[str, Populations] = {}
        self._shaded = set([text for text in study.questioned if claims.is_testable(text)][:MOST_SHADED])

        plan = self._plan()
        steps = sum(map(len, plan.values()))
        done = 0
        for (language, writers), by_amount in plan.items():
            members = set(writers)
            known = [text for text in claims.known[language] if text.author in members]
            self.used |= dict.fromkeys(known)
            levelling = Levelling(known, options)
            if self.pitfalls.levelling is None or self.pitfalls.levelling.changes_nothing:
                self.pitfalls.levelling = levelling
            nearest = partial(self._populations[language].nearest_first, writers=writers)
            for amount, pairs in by_amount.items():
                settings = Settings(verifier, levelling, tagged, seed, amount)
                progress = study.between(0.1 + 0.85 * done / steps, 0.1 + 0.85 * (done + 1) / steps)
                self._weigh(Comparison(known, pairs, self.copies, nearest, settings, progress), pairs)
                done += 1
        for text, own in self.findings.items():
            self.findings[text] = _best_first(own)
        self.pitfalls.cautions += self._dropped()

    def _plan(self) -> dict[Population, dict[int | None, list[Pair]]]:
        """The pairs to test, by population and by the amount of known text to learn from."""
        plan: dict[Population, dict[int | None, list[Pair]]] = defaultdict(lambda: defaultdict(list))
        typical: dict[Population, float] = {}
        for text in self.study.questioned:
            kind = None
            for candidate in self.claims.candidates(text):
                if obstacle := self.claims.obstacle(text, candidate):
                    self.findings[text].append(Finding(text, candidate, doubt=obstacle))
                    continue
                populations, words = self._populations_in(text.language), self.claims.writers[text.language]
                kind = populations.kind_of(text) if kind is None else kind
                population = Population(text.language, populations.around(candidate, kind))
                if population not in typical:
                    typical[population] = median(words[writer] for writer in population.writers)
                plan[population][matched_amount(words[candidate], typical[population])].append(
                    (text, candidate)
                )
        return plan

    def _populations_in(self, language: str) -> Populations:
        if language not in self._populations:
            known = self.claims.known[language]
            kinds = {text: tuple((value_of(text, n) or "").casefold() for n in KIND) for text in known}
            self._populations[language] = Populations(kinds)
        return self._populations[language]

    def _copies(self) -> dict[Document, dict[Document, None]]:
        copies: dict[Document, dict[Document, None]] = defaultdict(dict)
        for one, other, share in self.pitfalls.copies:
            if share >= COPIED_SHARE and bool(one.author) != bool(other.author):
                text, known = (other, one) if one.author else (one, other)
                copies[text][known] = None
        return dict(copies)

    def _dropped(self) -> list[str]:
        titles = [
            known.title
            for text, own in self.copies.items()
            for known in own
            if known in self.used and any(each.candidate != known.author for each in self.findings[text])
        ]
        if not titles:
            return []
        return [
            "Each of these duplicates a questioned text, and was left out of that text's reference: "
            f"{listed(list(dict.fromkeys(titles)))}."
        ]

    def _weigh(self, comparison: Comparison, pairs: Sequence[Pair]) -> None:
        validations = {
            length: Validation(calibration, length, list(comparison.known.parts), comparison.settings.amount)
            for length, calibration in comparison.calibrations.items()
            if calibration
        }
        self.validations += validations.values()
        found: dict[Document, list[Finding]] = defaultdict(list)
        for pair in pairs:
            found[pair[0]].append(self._finding(comparison, pair, validations))
        best = []
        for text, own in found.items():
            self.findings[text] += own
            first = max(own, key=lambda finding: finding.rank)
            best += [(text, first.candidate)] if text in self._shaded and first.scores else []
        self.evidence |= comparison.evidence(best)

    def _finding(self, comparison: Comparison, pair: Pair, validations: Mapping[int, Validation]) -> Finding:
        text, candidate = pair
        if (scores := comparison.scores(pair)) is None:
            return Finding(text, candidate, doubt=NO_REFERENCE)
        validation = validations.get(comparison.trials.length(text))
        named = dict(zip(comparison.choice.scores, scores.tolist(), strict=True))
        finding = Finding(text, candidate, named, reference=comparison.reference(pair), validation=validation)
        if pitfall := self.pitfalls.doubt(text, candidate):
            return replace(finding, doubt=pitfall.text)
        if comparison.settings.levelling.too_little_left:
            return replace(finding, doubt=TOO_LITTLE_LEFT)
        if validation is None:
            return replace(finding, doubt=TOO_SMALL)
        if not validation.calibration.is_useful:
            doubt = (
                f"There is no likelihood ratio for texts of about {validation.words:,} words: on known passages of "
                "that length, the ratios were hardly better than none."
            )
            return replace(finding, doubt=doubt)
        log_ratio, bounded = validation.calibration.log_ratio(scores)
        return self._unless_confounded(replace(finding, log_ratio=log_ratio, bounded=bounded), comparison)

    def _unless_confounded(self, finding: Finding, comparison: Comparison) -> Finding:
        """What a text shares with the candidate alone can only flatter, so support for another writer stands."""
        text, candidate, log_ratio = finding.text, finding.candidate, finding.log_ratio
        if log_ratio is None or not finding.supports:
            return finding
        withheld = partial(replace, finding, log_ratio=None, bounded=False)
        if shared := self.pitfalls.confounded(text, candidate):
            return withheld(doubt=shared.text)
        hold = comparison.hold_on_subject((text, candidate))
        if hold == "alone":
            return withheld(
                doubt=f"There is no likelihood ratio for {candidate} where only {candidate} writes on the text's "
                "subject, and another writer on it could have scored as well: add texts on that subject by other "
                "authors."
            )
        if hold == "shared":
            return finding
        caution = (
            f"The text's subject is near {candidate}'s own, and a subject can pass for style, so the "
            "ratio was kept under 10."
        )
        lowered = within(np.array(log_ratio), -1, 1).item()
        if lowered >= log_ratio:
            return finding
        return replace(finding, log_ratio=lowered, bounded=False, caution=caution)


def _best_first(findings: list[Finding]) -> list[Finding]:
    ranked = sorted(findings, key=lambda finding: finding.rank, reverse=True)
    if len(ranked) > MOST_LISTED:
        ranked[BEST_LISTED:] = [replace(finding, reference=()) for finding in ranked[BEST_LISTED:]]
    return ranked
