"""The partial parser: each level of a grammar groups what the levels before it have left."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from stylolib.syntax.grammar import Grammar
from stylolib.text.tokens import Column, Ints, Tokens, pack, unpack

SENTENCE_END = -1


@dataclass(frozen=True)
class Node:
    """A phrase or, with no children, a token. It covers the tokens from `start` up to `end`."""

    label: str
    start: int
    end: int
    children: list[Node]


@dataclass(frozen=True, eq=False)
class Parse:
    """All the trees of a text. Node i covers the tokens from `starts[i]` up to `ends[i]`.

    The nodes are in pre-order, so `labels` is the label stream and `starts` never falls. `rules` has an
    item for each phrase, such as `pp -> in nx:`, and `phrases` says which node that phrase is.
    """

    labels: Column
    starts: Ints
    ends: Ints
    rules: Column
    phrases: Ints

    def nodes_in(self, tokens: slice) -> slice:
        """The part of `labels` that begins within these tokens."""
        return _within(self.starts, tokens)

    def rules_in(self, tokens: slice) -> slice:
        return _within(self.phrases, self.nodes_in(tokens))

    def trees(self, tokens: slice) -> list[Node]:
        """The trees over a sentence's tokens: a partial parse need not join them under one root."""
        nodes = self.nodes_in(tokens)
        path = [Node("", tokens.start, len(self.labels), [])]
        labels = self.labels.values(nodes.start, nodes.stop)
        for label, start, end in zip(
            labels, self.starts[nodes].tolist(), self.ends[nodes].tolist(), strict=True
        ):
            while path[-1].end <= start:
                path.pop()
            path[-1].children.append(node := Node(label, start, end, []))
            path.append(node)
        return path[0].children

    def to_bytes(self) -> bytes:
        return pack(
            {"labels": self.labels.strings, "rules": self.rules.strings},
            labels=self.labels.ids,
            rules=self.rules.ids,
            steps=np.diff(self.starts, prepend=0),
            lengths=self.ends - self.starts,
            phrase_steps=np.diff(self.phrases, prepend=0),
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        strings, arrays = unpack(data)
        labels, rules = (Column(strings[name], arrays[name].astype(np.int32)) for name in ("labels", "rules"))
        starts, phrases = (np.cumsum(arrays[name], dtype=np.int32) for name in ("steps", "phrase_steps"))
        return cls(labels, starts, starts + arrays["lengths"].astype(np.int32), rules, phrases)


def _within(positions: Ints, span: slice) -> slice:
    return slice(*np.searchsorted(positions, np.array([span.start, span.stop], np.int32)).tolist())


def parse(tokens: Tokens, grammar: Grammar) -> Parse:
    leaves = grammar.retag(tokens)
    positions = np.arange(len(tokens), dtype=np.int32)
    labels, starts, ends = [leaves.ids], [positions], [positions + 1]
    rule_numbers: dict[tuple[int, ...], int] = {}
    rules = [-1] * len(tokens)

    # The row of labels that the next level reads, and the token at which each of them begins.
    breaks = np.append(tokens.sentences, [len(tokens)])
    row, firsts = np.insert(leaves.ids, breaks, SENTENCE_END), np.insert(positions, breaks, breaks)
    for level in grammar.levels:
        symbols = row.tolist()
        found = list(level.matches(symbols))
        rules += [rule_numbers.setdefault((new, *symbols[a:b]), len(rule_numbers)) for a, b, new in found]
        opens, closes, built = np.fromiter(chain.from_iterable(found), np.int32).reshape(-1, 3).T
        labels.append(built)
        starts.append(firsts[opens])
        ends.append(firsts[closes])
        row[opens] = built
        kept = (
            np.cumsum(np.bincount(opens + 1, minlength=len(row)) - np.bincount(closes, minlength=len(row)))
            == 0
        )
        row, firsts = row[kept], firsts[kept]

    # Of the nodes that begin at one token, the last to be built is the outermost.
    all_starts = np.concatenate(starts)
    order = len(all_starts) - 1 - np.argsort(all_starts[::-1], kind="stable")
    rule_ids = np.array(rules, np.int32)[order]
    phrases = np.flatnonzero(rule_ids >= 0).astype(np.int32)
    shown = [f"{label}:" if label in grammar.phrases else label for label in leaves.strings]
    names = [" ".join([leaves.strings[new], "->", *(shown[s] for s in old)]) for new, *old in rule_numbers]
    return Parse(
        Column(leaves.strings, np.concatenate(labels)[order]),
        all_starts[order],
        np.concatenate(ends)[order],
        Column(names, rule_ids[phrases]),
        phrases,
    )
