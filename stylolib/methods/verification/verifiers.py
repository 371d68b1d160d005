"""The verifiers that a job can choose, behind one interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.editions.typists import Typing
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.verification.imposters import Imposters
from stylolib.methods.verification.lambdag import LambdaG
from stylolib.methods.verification.lines import LINES, Lines
from stylolib.methods.verification.populations import MOST_WRITERS
from stylolib.methods.verification.trials import Verifier
from stylolib.text.samples import Sample

Name = Literal["lines", "lambdag", "imposters", "both"]


@dataclass(frozen=True)
class Choice:
    """`scores` names a verifier's columns. Those that fit models anew in each turn can afford fewer trials."""

    scores: tuple[str, ...]
    most_parts: int = 3
    most_tried: int = 24

    @property
    def grammar(self) -> int | None:
        """The column that a subject sways least."""
        return next((n for n, name in enumerate(self.scores) if name in ("grammar", "lambdag")), None)


CHOICES: dict[Name, Choice] = {
    "lines": Choice(tuple(LINES), most_parts=5, most_tried=MOST_WRITERS),
    "lambdag": Choice(("lambdag",)),
    "imposters": Choice(("imposters",)),
    "both": Choice(("lambdag", "imposters")),
}


@dataclass(frozen=True)
class Together:
    verifiers: Sequence[Verifier]

    def scores(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        return np.hstack([verifier.scores(own, pool, rows, random) for verifier in self.verifiers])


def fit(
    name: Name, blocks: Sequence[Sample], tested: Sequence[Sample], *, levelling: Levelling, tagged: bool
) -> Verifier:
    if name == "lines":
        return Lines(blocks, tested, Preparation.of([], levelling, Typing([], "editor"), use_tags=False))
    return Together(
        [
            LambdaG(blocks, tested, levelling, tagged=tagged)
            if each == "lambdag"
            else Imposters(blocks, tested, levelling)
            for each in CHOICES[name].scores
        ]
    )
