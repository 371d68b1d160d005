"""What in a typed text is not its writer's own sentences. Lists of addresses and quoted mail pass from hand to hand."""

from collections.abc import Sequence
from statistics import median

import regex

from stylolib.text.cutting import spread
from stylolib.text.samples import Sample

# Fewer words have too few common ones to go by.
FEWEST_WORDS = 50
LEAST_OF_USUAL_SHARE = 0.5
WORDS_A_QUOTED_LINE = 20
KNOWN_SAMPLED = 200
_QUOTED = regex.compile(r"(?<!\S)>++(?!\S)")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")


class Prose:
    def __init__(self, known: Sequence[Sample], common: frozenset[str]) -> None:
        self.common = common
        self.usual = median(self._common_share(sample.text) for sample in spread(list(known), KNOWN_SAMPLED))

    def is_lacking_in(self, text: str) -> bool:
        words = len(_WORD.findall(text))
        if words < FEWEST_WORDS:
            return False
        is_quoted = len(_QUOTED.findall(text)) * WORDS_A_QUOTED_LINE > words
        return is_quoted or self._common_share(text) < LEAST_OF_USUAL_SHARE * self.usual

    def _common_share(self, text: str) -> float:
        words = _WORD.findall(text.casefold())
        return sum(map(self.common.__contains__, words)) / max(len(words), 1)
