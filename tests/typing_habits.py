"""Messages whose writers use the same words and differ only in how they type."""

import numpy as np

from tests.building import WORDS

# Each habit makes a message of its words. Import levels all but the smiley.
HABITS = {
    "A": lambda words: f"{' '.join(words[:6])} ... {' '.join(words[6:])} :)",
    "B": lambda words: f"{' '.join(words[:6])}.... {' '.join(words[6:])} :)",
    "C": lambda words: f"{' '.join(words[:6])}...  {' '.join(words[6:])}  :)",
}


def message(writer, seed, habits=HABITS):
    return habits[writer](np.random.default_rng([ord(writer), seed]).choice(WORDS, 30).tolist())


def messages(each=120, asked=10, habits=HABITS):
    """Texts and authors, with None for the questioned texts, which follow in the writers' order."""
    known = [(message(writer, seed, habits), writer) for writer in habits for seed in range(each)]
    questioned = [(message(writer, 1000 + seed, habits), None) for writer in habits for seed in range(asked)]
    return tuple(map(list, zip(*known, *questioned, strict=True)))
