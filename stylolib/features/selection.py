"""Which terms may be used: culling, pronouns, and a user's own lists."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.function_words import function_words
from stylolib.features.pronouns import pronouns
from stylolib.features.terms import TermOptions
from stylolib.reading.formats.frequency_tables import read_word_list
from stylolib.text.counts import Counts
from stylolib.text.samples import Samples

LONGEST_LIST = 1_000_000


@dataclass(frozen=True)
class TermFilter:
    """`culling` is the per cent of samples in which a term must occur. `words` replace the frequency order."""

    culling: int = 0
    words: tuple[str, ...] = ()
    stop_words: frozenset[str] = frozenset()
    drop_pronouns: bool = False
    only_function_words: bool = False

    def keep(self, ranked: list[str], samples: Samples, counts: Counts) -> list[str]:
        """Those of the ranked terms that may be used, in order. `counts` are the samples' own."""
        if self.words:
            found = set(ranked)
            ranked = [word for word in self.words if word in found]
        if self.culling:
            holders = np.bincount(counts.matrix.indices, minlength=len(counts.terms))
            common = {counts.terms[n] for n in np.flatnonzero(100 * holders >= self.culling * len(counts))}
            ranked = [term for term in ranked if term in common]
        languages = sorted({document.language for document in samples.documents})
        if self.only_function_words:
            ranked = list(
                filter(frozenset[str]().union(*map(function_words, languages)).__contains__, ranked)
            )
        if dropped := self.stop_words.union(*map(pronouns, languages if self.drop_pronouns else [])):
            ranked = [term for term in ranked if term not in dropped and dropped.isdisjoint(term.split())]
        return ranked


class SelectionOptions(TermOptions):
    culling: int = Field(
        0, ge=0, le=100, title="Culling", description="Keep only terms found in this per cent of the samples."
    )
    drop_pronouns: bool = Field(
        False, title="Remove pronouns", description="They follow the point of view more than the author."
    )
    word_list: str = Field(
        "",
        max_length=LONGEST_LIST,
        title="Own word list",
        description="Take terms from the top of this list, such as stylo's wordlist.txt, not by frequency.",
        json_schema_extra={"file": True},
    )
    stop_list: str = Field(
        "",
        max_length=LONGEST_LIST,
        title="Stop list",
        description="Terms to leave out, on lines of their own or parted by commas.",
        json_schema_extra={"file": True},
    )

    def selection(self) -> TermFilter:
        if self.drop_pronouns and self.unit in ("character", "tag"):
            raise Refusal(
                f"Pronouns can be removed from words and lemmas, but not when the unit is {self.unit}."
            )
        return TermFilter(
            self.culling,
            self._listed(self.word_list),
            frozenset(self._listed(self.stop_list)),
            self.drop_pronouns,
        )

    def _listed(self, text: str) -> tuple[str, ...]:
        """Spelt as the terms are."""
        if self.unit != "tag":
            text = text.lower().replace("’", "'")
        terms = read_word_list(text.replace("ß", "ss") if self.sharp_s else text, phrases=self.ngram > 1)
        return tuple(terms)
