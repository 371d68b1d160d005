"""One level of a cascade: regular patterns over labels, compiled into one deterministic automaton."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"[()|?*+]|[^\s()|?*+]+")


class _Fragment(NamedTuple):
    """The places at which part of a pattern can begin and end, and whether it can match nothing."""

    first: frozenset[int]
    last: frozenset[int]
    optional: bool


class _Places:
    """Glushkov's construction: each mention of a label is a place, linked to those that can follow it."""

    def __init__(self, classes: Mapping[str, str], symbols: Mapping[str, int]) -> None:
        self.classes, self.symbols = classes, symbols
        # Place 0 stands before every pattern.
        self.symbol = [-1]
        self.follow: list[set[int]] = [set()]

    def read(self, pattern: str) -> _Fragment:
        tokens = deque(_TOKEN.findall(f"({pattern})"))
        try:
            fragment = self._item(tokens)
        except IndexError:
            raise ValueError(f"A bracket is left open in the pattern {pattern!r}.") from None
        if tokens:
            raise ValueError(f"A bracket is closed but never opened in the pattern {pattern!r}.")
        return fragment

    def _choice(self, tokens: deque[str]) -> _Fragment:
        first, last, optional = self._sequence(tokens)
        while tokens.popleft() == "|":
            other = self._sequence(tokens)
            first, last, optional = first | other.first, last | other.last, optional or other.optional
        return _Fragment(first, last, optional)

    def _sequence(self, tokens: deque[str]) -> _Fragment:
        first, last, optional = self._item(tokens)
        while tokens[0] not in ("|", ")"):
            item = self._item(tokens)
            self._link(last, item.first)
            first = first | item.first if optional else first
            last = last | item.last if item.optional else item.last
            optional = optional and item.optional
        return _Fragment(first, last, optional)

    def _item(self, tokens: deque[str]) -> _Fragment:
        token = tokens.popleft()
        if token == "(":
            fragment = self._choice(tokens)
        elif token in self.classes:
            fragment = self.read(self.classes[token])
        elif token in self.symbols:
            place = frozenset([len(self.symbol)])
            self.symbol.append(self.symbols[token])
            self.follow.append(set())
            fragment = _Fragment(place, place, False)
        else:
            raise ValueError(f"A pattern has {token!r} where a label or a class should be.")
        repeat = tokens.popleft() if tokens and tokens[0] in ("?", "*", "+") else ""
        if repeat in ("*", "+"):
            self._link(fragment.last, fragment.first)
        return fragment._replace(optional=fragment.optional or repeat in ("?", "*"))

    def _link(self, sources: frozenset[int], targets: frozenset[int]) -> None:
        for place in sources:
            self.follow[place] |= targets


class Automaton:
    """`patterns` maps a phrase's label to its pattern. Of two equally long matches, the earlier one wins."""

    def __init__(
        self, patterns: Mapping[str, str], classes: Mapping[str, str], symbols: Mapping[str, int]
    ) -> None:
        places = _Places(classes, symbols)
        endings = {}
        for label, pattern in patterns.items():
            fragment = places.read(pattern)
            places.follow[0] |= fragment.first
            endings[symbols[label]] = fragment.last

        # A state is a set of places. State 0 is the start, to which no move leads back.
        states = [frozenset([0])]
        numbers = {states[0]: 0}
        self.moves: list[dict[int, int]] = []
        for state in states:
            targets: dict[int, set[int]] = {}
            for place in set().union(*(places.follow[source] for source in state)):
                targets.setdefault(places.symbol[place], set()).add(place)
            reached = {symbol: frozenset(target) for symbol, target in targets.items()}
            for target in reached.values():
                if target not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
            self.moves.append({symbol: numbers[target] for symbol, target in reached.items()})
        self.builds = [next((label for label, last in endings.items() if last & s), None) for s in states]

    def matches(self, symbols: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """The start, end and label of each longest match, left to right. The last symbol must match nothing.

        A scan that reaches a state where an earlier scan stood, beyond that scan's match, cannot succeed
        either. Stopping there keeps the time linear (Reps's maximal munch).
        """
        moves, builds, opening = self.moves, self.builds, self.moves[0]
        tried = [0] * (len(symbols) + 1)
        end = 0
        for start in [at for at, symbol in enumerate(symbols) if symbol in opening]:
            if start < end:
                continue
            state: int | None = opening[symbols[start]]
            at, label = start + 1, None
            while state:
                if builds[state] is not None:
                    end, label = at, builds[state]
                elif tried[at] >> state & 1:
                    break
                else:
                    tried[at] |= 1 << state
                state = moves[state].get(symbols[at])
                at += 1
            if label is not None:
                yield start, end, label
