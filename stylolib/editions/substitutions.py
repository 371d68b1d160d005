"""Finds spelling conventions, in any language, as substitutions of letters.

One pair of like words that two authors divide between them proves nothing: subjects give as many (bank, tank).
A convention is one substitution that explains many such pairs, and most of the pairs to which it applies.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.usage import Usage
from stylolib.text.counts import Floats, Indices

COMMONEST_WORDS, LONGEST_WORD = 6000, 20
# These were chosen so that no rule is found in corpora without editions: news, mail, essays and Latin prose.
FEWEST_PAIRS = 5
# Where only the ends of words differ.
FEWEST_PAIRS_OF_ENDINGS = 25
LEAST_SHARE_DIVIDED = 0.6
FEWEST_USES, LEAST_EXPECTED = 3, 4
# One side "never" uses a spelling if it does so this share as often as the other side's habit predicts.
NEXT_TO_NEVER = 0.05
# The two spellings together must be about as common on both sides, as one word would be.
RATE_TOLERANCE = 4

# Where a substitution applies, unless that is after a given letter.
ANYWHERE, START, END = "", "^", "$"
# A rule for the end of words is preferred to a wider one that explains few more.
BREADTH = {END: 1.3}


class Edit(NamedTuple):
    old: str
    new: str
    place: str

    @property
    def pattern(self) -> re.Pattern[str]:
        """It matches the places at which the edit can be made."""
        return _pattern(self)

    def applied(self, word: str) -> list[str]:
        """The word with the edit made at each place in turn."""
        places = (match.start() for match in self.pattern.finditer(word))
        return [word[:at] + self.new + word[at + len(self.old) :] for at in places]


@lru_cache(maxsize=1024)
def _pattern(edit: Edit) -> re.Pattern[str]:
    before = {ANYWHERE: "", END: "", START: "^"}.get(edit.place, f"(?<={re.escape(edit.place)})")
    return re.compile(f"{before}(?={re.escape(edit.old)}{'$' * (edit.place == END)})")


@dataclass(frozen=True, eq=False)
class Substitution:
    """The authors of `side` write `edit.old` where the others write `edit.new`.

    `pairs` are the words that show it, the commonest first: theirs, then the others'. They are `exclusive`
    if this side does without the others' spellings too.
    """

    edit: Edit
    side: NDArray[np.bool_]
    pairs: list[tuple[str, str]]
    exclusive: bool

    @property
    def is_of_accents(self) -> bool:
        old, new = (unicodedata.normalize("NFD", letters) for letters in self.edit[:2])
        return len(self.edit.old) == len(self.edit.new) == 1 and old[0] == new[0]

    @property
    def may_be_inflection(self) -> bool:
        """One author's narrator can avoid a tense or a gender, which also changes the ends of many words."""
        at_end = sum(own.startswith(other[: max(len(own), len(other)) - 2]) for own, other in self.pairs)
        is_spelling = self.exclusive or "'" in self.edit[:2]
        return not is_spelling and 2 * at_end > len(self.pairs)


def find_substitutions(words: Usage) -> list[Substitution]:
    """Those that explain most words come first."""
    if len(words.authors) < 2 or not words.terms:
        return []
    terms = words.terms[:COMMONEST_WORDS]
    counts = words.counts[:, :COMMONEST_WORDS].toarray().astype(np.float32)
    found = []
    for edit, (own, other) in _promising(terms, counts).items():
        halves = np.unique([terms[number][:3] for number in other], return_inverse=True)[1] % 2 == 0
        if not _holds_out(counts[:, own], counts[:, other], words.sizes, halves):
            continue
        side = _side(counts[:, own], counts[:, other])
        divided, tested = _divided(counts[:, own], counts[:, other], words.sizes, side)
        own, other = own[divided], other[divided]
        theirs, others = side @ counts[:, own], side @ counts[:, other]
        # A rare word beside a far commoner one can be a pair by accident, and makes a poor example.
        shares = theirs / (theirs + others)
        order = np.lexsort([own, shares < np.median(shares) / 4]) if len(own) else own
        pairs = [(terms[a], terms[b]) for a, b in zip(own[order], other[order], strict=True)]
        if len(pairs) >= max(FEWEST_PAIRS, LEAST_SHARE_DIVIDED * tested) and _are_several_words(pairs):
            found.append(
                Substitution(edit, side, pairs, bool(others.sum() <= 2 * NEXT_TO_NEVER * theirs.sum()))
            )
    if all(rule.may_be_inflection for rule in found):
        found = [rule for rule in found if len(rule.pairs) >= FEWEST_PAIRS_OF_ENDINGS]
    return sorted(found, key=lambda rule: (-len(rule.pairs) * BREADTH.get(rule.edit.place, 1), rule.edit))


def _holds_out(own: Floats, other: Floats, sizes: Floats, halves: NDArray[np.bool_]) -> bool:
    """Among many authors, some will divide any few pairs by chance. So each half must foretell the other."""
    foretold = [
        _divided(own[:, ~half], other[:, ~half], sizes, _side(own[:, half], other[:, half]))[0].sum()
        for half in (halves, ~halves)
    ]
    return int(sum(foretold)) >= FEWEST_PAIRS - 1


def _are_several_words(pairs: list[tuple[str, str]]) -> bool:
    """Rather than the inflected forms of two words, such as tua, tuo and tota, toto."""
    return len({other[:3] for _, other in pairs}) >= FEWEST_PAIRS - 1


def _side(own: Floats, other: Floats) -> NDArray[np.bool_]:
    """From authors by pairs: those above the widest gap in their liking for the first words."""
    weights = np.minimum(own + other, 5)
    habits = (np.sqrt(own / np.maximum(own + other, 1)) * weights).sum(axis=1) / np.maximum(
        weights.sum(axis=1), 1
    )
    ordered = np.sort(habits)
    return habits > ordered[np.diff(ordered).argmax()]


def _divided(
    own: Floats, other: Floats, sizes: Floats, side: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], int]:
    """Which pairs divide along the side, and how many are common enough to show it."""
    if not side.any():
        return np.zeros(own.shape[1], bool), 0
    both = own + other
    uses, here, there = side @ own, side @ both, ~side @ both
    expected = uses / np.maximum(here, 1) * there
    tested = (uses >= FEWEST_USES) & (expected >= LEAST_EXPECTED)
    ratio = here / (side @ sizes) * (~side @ sizes) / np.maximum(there, 1)
    alike = (ratio < RATE_TOLERANCE) & (ratio > 1 / RATE_TOLERANCE)
    return tested & alike & (~side @ own <= NEXT_TO_NEVER * expected), int(tested.sum())


def _promising(terms: list[str], counts: Floats) -> dict[Edit, Indices]:
    """The pairs of each edit that has enough of them in which some author seems to avoid the first word."""
    own, other, starts, sizes, before, at_end, changes = _near_pairs(terms)
    totals = counts.sum(axis=0)
    shares = totals[own] / (totals[own] + totals[other])
    avoided = np.zeros(len(own), np.float32)
    for row in counts:
        avoided += np.where(row[own] <= 3 * NEXT_TO_NEVER * shares * row[other], row[other], 0)
    uses = totals[own] / np.maximum(totals[own] + totals[other] - avoided, 1)
    promising = (totals[own] >= FEWEST_USES) & (uses * avoided >= LEAST_EXPECTED)
    found = {}
    for kind, places in enumerate([0 * starts, before, np.where(at_end, 0, np.arange(1, len(own) + 1))]):
        edits = np.unique(changes * 0x1E3779B97F4A7C15 + places, return_inverse=True)[1]
        rows = np.flatnonzero(np.bincount(edits, promising)[edits] >= FEWEST_PAIRS)
        rows = rows[np.argsort(edits[rows], kind="stable")]
        for same in np.split(rows, np.flatnonzero(np.diff(edits[rows])) + 1) if len(rows) else []:
            word, twin, at, size = terms[own[same[0]]], terms[other[same[0]]], starts[same[0]], sizes[same[0]]
            old, new = word[at : at + size], twin[at : len(twin) - len(word) + at + size]
            # An apostrophe for a letter is a printer's (lov'd). Otherwise it is the author's contraction (it's).
            if "'" not in old + new or len(old) == len(new) == 1:
                place = (ANYWHERE, word[at - 1] if at else START, END)[kind]
                found[Edit(old, new, place)] = np.array(
                    divmod(np.unique(own[same] * len(terms) + other[same]), len(terms))
                )
    return found


def _near_pairs(terms: list[str]) -> tuple[NDArray, ...]:
    """Words that are alike but for up to two letters against one, or two exchanged, both ways round.

    For each pair: the two words' numbers; where the first differs, for how many letters, after which letter and
    whether that is its end; and a number for the change.
    """
    letters = (
        np.array(terms, f"<U{LONGEST_WORD + 2}").view(np.uint32).reshape(len(terms), -1).astype(np.int64)
    )
    lengths = np.count_nonzero(letters, axis=1)
    factors = np.random.default_rng(0).integers(2**63, size=(2, LONGEST_WORD + 3))
    places = np.arange(letters.shape[1])
    heads = np.cumsum(np.insert(letters * factors[0, :-1], 0, 0, axis=1), axis=1)
    tails = np.cumsum((letters * factors[1][np.maximum(lengths[:, None] - places, 0)])[:, ::-1], axis=1)[
        :, ::-1
    ]
    gaps = []
    for size in range(3):
        fits = (lengths >= size + 2) & (lengths <= LONGEST_WORD)
        word, at = np.nonzero(fits[:, None] & (places + size <= lengths[:, None]))
        first, second = letters[word, at] * (size > 0), letters[word, at + 1] * (size > 1)
        gaps.append((heads[word, at] + tails[word, at + size], word, at, first, second))
    keys, word, at, first, second = map(np.concatenate, zip(*gaps, strict=True))
    order = np.argsort(keys, kind="stable")
    keys, found, rows = keys[order], [np.zeros((2, 0), np.intp)], np.arange(len(order))
    for shift in range(1, len(order)):
        rows = rows[rows + shift < len(order)]
        if not len(rows := rows[keys[rows] == keys[rows + shift]]):
            break
        found.append(order[np.array([rows, rows + shift])])
    one, two = np.hstack(found)
    last = np.where(second > 0, second, first)
    exchanged = (first[one] == second[two]) & (second[one] == first[two])
    kept = (
        (first[one] != first[two]) & (last[one] != last[two]) & ((second[one] * second[two] == 0) | exchanged)
    )
    # Two letters more are nearly always an ending, as in work and worker.
    kept &= (first[one] * first[two] > 0) | (second[one] + second[two] == 0)
    one, two = np.append(one[kept], two[kept]), np.append(two[kept], one[kept])
    codes = first + second * 2**21
    starts, sizes = at[one], np.count_nonzero([first[one], second[one]], axis=0)
    before, at_end = letters[word[one], starts - 1], starts + sizes == lengths[word[one]]
    return word[one], word[two], starts, sizes, before, at_end, codes[one] * factors[0, 0] + codes[two]
