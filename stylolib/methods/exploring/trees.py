"""Trees of texts: from distances, and as the consensus of several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import scipy

from stylolib.text.counts import Floats

Linkage = Literal["ward", "ward2", "average", "complete", "single", "nj"]


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered leaves first, each before its parent, and the root last.

    `lengths` are those of the branches above the nodes.
    """

    leaves: int
    children: dict[int, list[int]]
    lengths: Sequence[float]
    support: dict[int, float] = field(default_factory=dict)

    @property
    def root(self) -> int:
        return self.leaves + len(self.children) - 1

    @cached_property
    def order(self) -> list[int]:
        """The leaves, so that no branches cross."""
        order, waiting = [], [self.root]
        while waiting:
            node = waiting.pop()
            if node < self.leaves:
                order.append(node)
            else:
                waiting += reversed(self.children[node])
        return order

    @cached_property
    def depths(self) -> Floats:
        depths = np.zeros(self.root + 1)
        for node in range(self.root, self.leaves - 1, -1):
            for child in self.children[node]:
                depths[child] = depths[node] + self.lengths[child]
        return depths

    @cached_property
    def places(self) -> Floats:
        """Each leaf's place in the order; a fork lies midway between its outermost branches."""
        places: Floats = np.append(np.argsort(self.order), np.zeros(len(self.children)))
        for node, children in self.children.items():
            places[node] = (places[children].min() + places[children].max()) / 2
        return places

    def splits(self) -> set[int]:
        """The ways its inner branches part the leaves, each as the bits of the smaller side. The root is ignored."""
        below = [1 << leaf for leaf in range(self.leaves)]
        for children in self.children.values():
            below.append(sum(below[child] for child in children))
        sides = (min(side, below[-1] ^ side, key=lambda bits: (bits.bit_count(), bits)) for side in below)
        return {side for side in sides if side.bit_count() > 1}

    def newick(self, names: Sequence[str]) -> str:
        parts = {leaf: "'" + name.replace("'", "''") + "'" for leaf, name in enumerate(names)}
        for node, children in self.children.items():
            inner = ",".join(f"{parts.pop(child)}:{self.lengths[child]:.6g}" for child in children)
            parts[node] = f"({inner}){f'{self.support[node]:.2f}' if node in self.support else ''}"
        return f"{parts[self.root]};"


def grow(distances: Floats, method: Linkage) -> Tree:
    if method == "nj":
        return _neighbour_joining(distances)
    # R's ward.D, which stylo uses, applies Ward's rule to the distances themselves, not to their squares.
    power = 2 if method == "ward" else 1
    condensed = scipy.spatial.distance.squareform(distances, checks=False)
    merges = scipy.cluster.hierarchy.linkage(condensed ** (1 / power), method.removesuffix("2"))
    leaves = len(distances)
    heights = np.append(np.zeros(leaves), merges[:, 2] ** power)
    children, lengths = dict(enumerate(merges[:, :2].astype(int).tolist(), leaves)), np.zeros(len(heights))
    for node, pair in children.items():
        lengths[pair] = heights[node] - heights[pair]
    return Tree(leaves, children, lengths.tolist())


def _neighbour_joining(distances: Floats) -> Tree:
    """Saitou and Nei (1987)."""
    leaves, table = len(distances), distances.copy()
    nodes, lengths = list(range(leaves)), [0.0] * (2 * leaves - 1)
    children: dict[int, list[int]] = {}
    for size in range(leaves, 1, -1):
        table = table[:size, :size]
        reach = table.sum(axis=1) / max(size - 2, 1)
        costs = table - reach[:, None] - reach
        np.fill_diagonal(costs, np.inf)
        one, other = sorted(divmod(int(costs.argmin()), size))
        apart = float(table[one, other])
        lengths[nodes[one]] = float(np.clip((apart + reach[one] - reach[other]) / 2, 0, max(apart, 0)))
        lengths[nodes[other]] = max(apart, 0) - lengths[nodes[one]]
        children[2 * leaves - size] = [nodes[one], nodes[other]]
        # The new fork takes the first one's row, and the last row moves into the other's.
        table[one] = table[:, one] = (table[one] + table[other] - apart) / 2
        table[other] = table[-1]
        table[:, other] = table[:, -1]
        nodes[one], nodes[other] = 2 * leaves - size, nodes[size - 1]
    return Tree(leaves, children, lengths)


def consensus(trees: Sequence[Tree], strength: float) -> Tree:
    """The splits found in more than this share of the trees, which is at least a half; for 1, in all.

    Branches follow the last tree's order. By file name, unresolved texts would seem to group by author.
    """
    leaves, found = trees[0].leaves, Counter(split for tree in trees for split in tree.splits())
    kept = [split for split, times in found.items() if times > strength * len(trees) or times == len(trees)]
    tops = {leaf: 1 << leaf for leaf in range(leaves)}
    places = np.argsort(trees[-1].order).tolist()
    children, support = {}, {}
    for node, side in enumerate(
        [*sorted(kept, key=lambda bits: (bits.bit_count(), bits)), 2**leaves - 1], leaves
    ):
        children[node] = sorted((top for top, bits in tops.items() if bits & side), key=places.__getitem__)
        places.append(places[children[node][0]])
        tops = {top: bits for top, bits in tops.items() if not bits & side} | {node: side}
        if side in found:
            support[node] = found[side] / len(trees)
    return Tree(leaves, children, [1.0] * (leaves + len(children)), support)
