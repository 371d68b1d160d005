"""One spelling for each word, where conventions divide the authors."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.substitutions import (
    FEWEST_PAIRS,
    LONGEST_WORD,
    NEXT_TO_NEVER,
    RATE_TOLERANCE,
    Edit,
    Substitution,
    find_substitutions,
)
from stylolib.editions.usage import Usage

MOST_EDITS, MOST_TRIED = 3, 12
MOST_RULES = 40
# Past this share of an author's words, the editions differ in more ways than can be listed. It lies between the
# shares of British and American novels, under 0.4%, and those of old spelling or poor OCR, over 1.5%.
PERVASIVE_SHARE = 0.01
# An essayist lacks the pronouns of fiction, up to 7% of its words. Another script lacks far more.
# No one word counts for more than the second share.
MOST_SHARE_LACKING, MOST_OF_ONE = 0.15, 0.005
COMMON_WORDS, LEAST_EXPECTED = 500, 10

_ACCENTS = re.compile("[\u0300-\u036f]")


class Spelling:
    """`words` are in lower case. `printed_sides` are groups of authors who stood apart before a table respelt them."""

    def __init__(self, words: Usage, *, level: bool = True, printed_sides: Sequence[list[str]] = ()) -> None:
        self.printed_sides = printed_sides
        rules = _distinct(find_substitutions(words)) if level else []
        # Editions that differ in some accents differ in others, so all are dropped. That says nothing of the rest.
        self.accent_rules = [rule for rule in rules if rule.is_of_accents]
        if self.accent_rules:
            words = words.as_terms([[_unaccented(word)] for word in words.terms])
            rules = _distinct(find_substitutions(words))
        self.words, self.rules = words, rules[:MOST_RULES]
        self._own_to: dict[bytes, NDArray[np.bool_]] = {}
        self._rates: dict[bytes, tuple[NDArray, NDArray]] = {}
        self._folded: dict[str, str] = {}
        for rule in self.rules:
            inside, outside = words.rates(rule.side), words.rates(~rule.side)
            self._rates[rule.side.tobytes()] = inside, outside
            self._own_to[rule.side.tobytes()] = outside <= NEXT_TO_NEVER * inside
        self._join_known_words()
        self.folded = words.as_terms([[self.fold(word)] for word in words.terms]) if self.rules else words
        self.lacking = _lacking(self.folded) if level else {}

    @cached_property
    def share(self) -> float:
        """The largest share of an author's words that stand in a spelling of their side's own."""
        columns = sorted({self.words.index[own] for rule in self.rules for own, _ in rule.pairs})
        return float((self.words.counts[:, columns].sum(axis=1) / self.words.sizes).max(initial=0))

    @property
    def is_pervasive(self) -> bool:
        of_spelling = not all(rule.may_be_inflection for rule in self.rules)
        return (of_spelling and self.share >= PERVASIVE_SHARE) or bool(self.lacking or self.printed_sides)

    @property
    def sides(self) -> list[list[str]]:
        """The groups of authors that some convention sets apart."""
        sides = [self.words.named(rule.side) for rule in self.rules] + [[own] for own in self.lacking]
        return list(map(list, dict.fromkeys(map(tuple, [*sides, *self.printed_sides]))))

    def examples(self) -> list[Substitution]:
        """The rules as a reader should see them: each once, from the smaller side, with the pairs that were joined."""
        shown: list[Substitution] = []
        told: set[frozenset[str]] = set()
        for rule in sorted(
            self.accent_rules + self.rules, key=lambda rule: 2 * rule.side.sum() > len(rule.side)
        ):
            joined = [pair for pair in rule.pairs if self.fold(pair[0]) == self.fold(pair[1])]
            if 2 * sum(frozenset(pair) not in told for pair in joined) > len(rule.pairs):
                shown.append(replace(rule, pairs=joined))
                told.update(map(frozenset, joined))
        return sorted(shown, key=lambda rule: -len(rule.pairs))

    def fold(self, word: str) -> str:
        """A word that no known text has takes the nearest spelling that one does."""
        word = _unaccented(word) if self.accent_rules else word
        if word not in self._folded and word not in self.words.index:
            nearest = next(filter(None, self._respellings(word, [rule.edit for rule in self.rules])), None)
            return self.fold(self.words.terms[min(nearest)]) if nearest else word
        while (next_word := self._folded.get(word)) is not None:
            word = next_word
        return word

    @cached_property
    def shared(self) -> frozenset[str]:
        """The folded words that no side lacks. Any other may be a spelling that was not recognised."""
        folded = self.folded
        kept = np.ones(len(folded.terms), bool)
        for side in (np.isin(folded.authors, authors) for authors in self.sides):
            rates = np.array([folded.rates(side), folded.rates(~side)])
            # A side with little text lacks most words by chance.
            sizes = np.array([side @ folded.sizes, ~side @ folded.sizes])
            expected = rates.max(axis=0) * sizes[rates.argmin(axis=0)]
            kept &= (rates.min(axis=0) > NEXT_TO_NEVER * rates.max(axis=0)) | (expected < 1)
        return frozenset(word for word, inside in zip(folded.terms, kept, strict=True) if inside)

    @cached_property
    def share_left(self) -> float:
        """The share of the words that are shared, for the author who keeps fewest."""
        kept = np.array([word in self.shared for word in self.folded.terms], float)
        return float((self.folded.counts @ kept / self.folded.sizes).min())

    def _join_known_words(self) -> None:
        if not self.rules:
            return
        own = np.array([self._own_to[rule.side.tobytes()] for rule in self.rules])
        editable = re.compile("|".join(rule.edit.pattern.pattern for rule in self.rules)).search
        # From the rarest up, so that the commoner of two spellings stays.
        for number in np.flatnonzero(own.any(axis=0))[::-1].tolist():
            if not editable(word := self.words.terms[number]):
                continue
            rules = list(compress(self.rules, own[:, number].tolist()))
            for found in self._respellings(word, [rule.edit for rule in rules]):
                gains = {
                    twin: gain
                    for twin in sorted(found)
                    if (gain := self._gain(number, twin, rules)) is not None
                }
                if gains:
                    if self.fold(twin := self.words.terms[max(gains, key=gains.__getitem__)]) != word:
                        self._folded[word] = twin
                    break

    def _gain(self, word: int, twin: int, rules: list[Substitution]) -> float | None:
        """How much nearer the sides come if the two are one word. None if the twin is too rare to stand for it."""
        for inside, outside in (self._rates[rule.side.tobytes()] for rule in rules):
            if outside[twin] * RATE_TOLERANCE > inside[word]:
                apart = abs(inside[twin] - outside[twin]) - abs(inside[word] + inside[twin] - outside[twin])
                # A twin that the word's own side lacks is the likelier.
                return apart / inside[word] + outside[twin] / (inside[twin] + outside[twin])
        return None

    def _respellings(self, word: str, edits: list[Edit]) -> Iterator[set[int]]:
        """The known words one edit away, then two, then three."""
        seen, latest = {word}, {word}
        for _ in range(min(max(len(word) // 3, 1), MOST_EDITS) if len(word) <= LONGEST_WORD else 0):
            latest = {
                new for old in latest for edit in edits if edit.old in old for new in edit.applied(old)
            } - seen
            yield {self.words.index[new] for new in latest if new in self.words.index}
            if not 0 < len(latest) <= MOST_TRIED:
                return
            seen |= latest


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))) or word


def _lacking(words: Usage) -> dict[str, list[str]]:
    """The authors who do without so many common words that they must spell them in ways that no rule found."""
    counts, found = words.counts[:, :COMMON_WORDS].toarray(), {}
    rates = counts / words.sizes[:, None]
    for number, author in enumerate(words.authors if len(words.authors) > 1 else []):
        usual = np.median(np.delete(rates, number, axis=0), axis=0)
        expected = usual * words.sizes[number]
        absent = (expected >= LEAST_EXPECTED) & (counts[number] <= NEXT_TO_NEVER * expected)
        if np.minimum(usual[absent], MOST_OF_ONE).sum() >= MOST_SHARE_LACKING:
            found[author] = [words.terms[column] for column in np.flatnonzero(absent)]
    return found


def _distinct(rules: list[Substitution]) -> list[Substitution]:
    """Without those whose words a larger one explains, as “knowes” for “know” beside “knowes” for “knows”."""
    explained: set[str] = set()
    kept = []
    for rule in rules:
        if sum(own not in explained for own, _ in rule.pairs) >= max(len(rule.pairs) / 2, FEWEST_PAIRS):
            kept.append(rule)
            explained.update(own for own, _ in rule.pairs)
    return kept
