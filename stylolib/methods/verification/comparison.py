"""Questioned texts weighed against their candidates, among one population of writers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.methods.subjects import least_share_on_own_subject
from stylolib.methods.verification import verifiers
from stylolib.methods.verification.calibration import Calibration, calibrate
from stylolib.methods.verification.evidence import MOST_SHADED_CHARACTERS, evidence
from stylolib.methods.verification.known import Known
from stylolib.methods.verification.lambdag import LambdaG
from stylolib.methods.verification.lines import Lines
from stylolib.methods.verification.masking import has_universal_tags
from stylolib.methods.verification.subjects import Hold, SubjectCheck
from stylolib.methods.verification.trials import Claim, Trials
from stylolib.progress import Progress
from stylolib.reports.schema import Block
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import Document
from stylolib.text.samples import Sample

Pair = tuple[Document, str]
# Of reports of about 500 words by outsiders on a candidate's subject, one in twenty is in the candidate's range.
BEYOND_CHANCE_WORDS = 1000


@dataclass(frozen=True)
class Settings:
    verifier: verifiers.Name
    levelling: Levelling
    tagged: bool
    seed: int
    # How many of each writer's words to learn from, if the candidates are known from unusually few.
    amount: int | None


class Comparison:
    """`copies` are, for each questioned text, the known ones that duplicate it. They take no part in its result."""

    def __init__(
        self,
        known: Sequence[Document],
        pairs: Sequence[Pair],
        copies: Mapping[Document, Collection[Document]],
        nearest: Callable[[str], Sequence[str]],
        settings: Settings,
        progress: Progress,
    ) -> None:
        self.settings, self.choice = settings, verifiers.CHOICES[settings.verifier]
        self._texts, self._questioned = known, list(dict.fromkeys(text for text, _ in pairs))
        self.known = Known(known, most_parts=self.choice.most_parts, amount=settings.amount)
        self.trials = Trials(self.known, nearest, most_tried=self.choice.most_tried, seed=settings.seed)
        work_of = self.known.work_of
        works = {
            text: frozenset(work_of[n] for n in copies.get(text, ()) if n in work_of) for text, _ in pairs
        }
        self._claims = {(text, candidate): Claim(text, candidate, works[text]) for text, candidate in pairs}
        self._tagged = (
            settings.tagged and not settings.levelling.pervasive and not self.known.has_joined_texts
        )
        self._tagged = self._tagged and all(map(has_universal_tags, [*known, *self._questioned]))
        fit = partial(verifiers.fit, settings.verifier, levelling=settings.levelling, tagged=self._tagged)
        self._verifier, self._tried, self._scores = self.trials.run(
            list(self._claims.values()), fit, progress
        )
        self.calibrations: dict[int, Calibration | None] = {
            length: calibrate(trials, standardise=settings.verifier == "both")
            for length, trials in self._tried.items()
        }

    def scores(self, pair: Pair) -> NDArray | None:
        """None if no reference writer is left."""
        return self._scores.get(self._claims[pair])

    def reference(self, pair: Pair) -> list[str]:
        """The writers whom the candidate was weighed against, the likest first."""
        present = set(self.known.owners[np.any([pool for _, pool in self._turns(pair)], axis=0)].tolist())
        return [writer for writer in self.trials.nearest(pair[1]) if writer in present]

    def hold_on_subject(self, pair: Pair) -> Hold:
        """A subject cannot explain grammar that is as like the candidate's as that of their own held-out works,
        though in a short text chance can.
        """
        (text, candidate), claim, column = pair, self._claims[pair], self.choice.grammar
        in_range = False
        if column is not None and (own := self._own_scores.get((self.trials.length(text), candidate))):
            least = least_share_on_own_subject(text.word_count) * np.median(own, axis=0)[column]
            in_range = self._scores[claim][column] >= least > 0
        if in_range and text.word_count >= BEYOND_CHANCE_WORDS:
            return "shared"
        copied = self.known.holding([*claim.copies, *self.trials.works[candidate]])
        hold = self._subjects.hold(text, candidate, set(self.known.owners[copied].tolist()))
        return "near" if hold == "alone" and in_range else hold

    def evidence(self, pairs: Sequence[Pair]) -> dict[Pair, list[Block]]:
        samples = [Sample(text, 0, min(text.characters, MOST_SHADED_CHARACTERS)) for text, _ in pairs]
        found = {}
        if isinstance(self._verifier, Lines):
            for pair, sample in zip(pairs, samples, strict=True):
                turns = [
                    (own.nonzero()[0], pool.nonzero()[0]) for own, pool in self._turns(pair) if pool.any()
                ]
                parts = equal_parts(sample, self.trials.length(pair[0]))
                found[pair] = evidence(*pair, *self._verifier.terms(parts, turns))
        elif pairs and "lambdag" in self.choice.scores:
            model = LambdaG(self.known.blocks, samples, self.settings.levelling, tagged=self._tagged)
            for row, pair in enumerate(pairs):
                own, pool = map(np.flatnonzero, np.any(self._turns(pair), axis=0))
                [terms] = model.terms(own, pool, [row], np.random.default_rng(self.settings.seed))
                found[pair] = evidence(*pair, model.masked[pair[0]], terms)
        return found

    def _turns(self, pair: Pair) -> list[tuple[NDArray, NDArray]]:
        return [(turn.own, self.trials.pool(turn, self._claims[pair])) for turn in self.trials.turns(pair[1])]

    @cached_property
    def _subjects(self) -> SubjectCheck:
        return SubjectCheck(self._texts, self._questioned, self.settings.levelling)

    @cached_property
    def _own_scores(self) -> dict[tuple[int, str], list[NDArray]]:
        found = defaultdict(list)
        for length, trials in self._tried.items():
            for trial in trials:
                if trial.same and not trial.is_half:
                    found[length, trial.candidate].append(trial.scores)
        return dict(found)
