import numpy as np
import pytest

from stylolib.methods.exploring.networks import ties
from stylolib.methods.exploring.trees import Tree, consensus, grow


def on_a_line(*places):
    return np.abs(np.subtract.outer(places, places)).astype(float)


@pytest.mark.parametrize(
    ("method", "height"),
    # Ward's rule on distances of 1, 4 and 5 is (2 * 4 + 2 * 5 - 1) / 3; ward2 applies it to their squares.
    [("ward", 17 / 3), ("ward2", 27**0.5), ("average", 4.5), ("single", 4), ("complete", 5)],
)
def test_linkage_heights(method, height):
    assert grow(on_a_line(0, 1, 5), method).depths[:3] == pytest.approx([height] * 3)


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_recovers_a_tree_from_its_path_lengths(seed):
    random = np.random.default_rng(seed)
    true = grow(on_a_line(*random.random(12)), "average")
    below = np.eye(23, 12)
    for node, children in true.children.items():
        below[node] = below[children].sum(axis=0)
    lengths = random.random(23) + 0.05
    paths = np.tensordot(lengths, below[:, :, None] != below[:, None, :], 1)
    found = grow(paths, "nj")
    assert found.splits() == true.splits()
    assert sum(found.lengths) == pytest.approx(lengths[:-1].sum())


def ladder(*leaves):
    children = {5: list(leaves[:2])} | {6 + n: [5 + n, leaf] for n, leaf in enumerate(leaves[2:])}
    return Tree(5, children, [1.0] * 9)


def test_consensus_keeps_majority_splits_wherever_the_root_lies():
    trees = [ladder(0, 1, 2, 3, 4), ladder(0, 1, 3, 2, 4), ladder(4, 3, 2, 1, 0)]
    assert consensus(trees, 0.5).newick("abcde") == "(('e':1,'d':1)0.67:1,'c':1,('b':1,'a':1)1.00:1);"
    assert consensus(trees, 1).splits() == {0b00011}
    assert consensus(trees[:2], 0.5).splits() == {0b00011}


def test_ties_weigh_the_nearest_most():
    assert ties(on_a_line(0, 1, 3, 7), 2).tolist() == [[0, 4, 2, 0], [4, 0, 3, 1], [2, 3, 0, 2], [0, 1, 2, 0]]
