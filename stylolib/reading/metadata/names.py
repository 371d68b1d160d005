"""Finds spellings that may be one author's name. They are offered for merging, never merged unasked."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import regex

from stylolib.reading.cleaning.characters import fold

_ASIDES = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\b\d{4} ?[-–] ?\d{4}\b")
_WORD_BREAK = regex.compile(r"[\s._-]+|(?<=\p{Ll})(?<!\bMa?c)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_IGNORED = frozenset(
    ["sir", "lord", "lady", "mr", "mrs", "miss", "dr", "mme", "rev", "von", "van", "de", "du", "la", "le"]
)
_SHORTEST_MISSPELT = 6


class _Name(NamedTuple):
    given: tuple[str, ...]
    surname: str


def similar_names(names: Iterable[str]) -> list[list[str]]:
    """Groups of two or more. "Brontë" joins no group while there are both an Anne and a Charlotte."""
    spellings = defaultdict(list)
    for name in sorted(set(names)):
        spellings[_parse(name)].append(name)
    alike = {name: {name} for name in spellings}
    buckets = defaultdict(set)
    for parsed in spellings:
        for key in _keys(parsed):
            buckets[key].add(parsed)
    for bucket in buckets.values():
        for one, other in combinations(bucket, 2):
            if _compatible(one, other):
                alike[one].add(other)
                alike[other].add(one)

    clear = {name for name, others in alike.items() if all(others <= alike[other] for other in others)}
    groups = {frozenset(alike[name] & clear if name in clear else [name]) for name in spellings}
    merged = [sorted(spelling for name in group for spelling in spellings[name]) for group in groups]
    return sorted(group for group in merged if len(group) > 1)


def _parse(name: str) -> _Name:
    surname, _, given = _ASIDES.sub(" ", name[:200]).partition(",")
    words = [word for word in map(fold, _WORD_BREAK.split(f"{given} {surname}")) if word]
    words = [word for word in words[:-1] if word not in _IGNORED] + words[-1:] or [name]
    *first, last = (re.sub("(?<=[aou])e", "", word) if len(word) > 4 else word for word in words)  # ü as ue
    if len(last) == 1 and len(first) == 1 and len(first[0]) > 1 and first[0] not in ("author", "suspect"):
        return _Name((last,), first[0])  # "Austen J."
    return _Name(tuple(first), last)


def _keys(name: _Name) -> set[str]:
    """Surnames one letter apart share a key."""
    keys = {name.surname, "".join(name.given) + name.surname, name.surname + "".join(name.given)}
    if len(name.surname) >= _SHORTEST_MISSPELT and name.surname.isalpha():
        keys |= {name.surname[:at] + name.surname[at + 1 :] for at in range(1, len(name.surname) - 1)}
    return keys


def _compatible(one: _Name, other: _Name) -> bool:
    if "".join((*one.given, one.surname)) == "".join((*other.given, other.surname)):
        return True
    if sorted((*one.given, one.surname)) == sorted((*other.given, other.surname)):
        return True
    if not _keys(_Name((), one.surname)) & _keys(_Name((), other.surname)):
        return False
    pairs = zip(one.given, other.given, strict=False)
    return all(a == b or (min(len(a), len(b)) == 1 and a[0] == b[0]) for a, b in pairs)
