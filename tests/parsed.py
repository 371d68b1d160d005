"""Tagged texts written out by hand, for tests of the parser and of what is counted from it."""

import random
import re

import numpy as np

from stylolib.text.documents import MemoryStore
from stylolib.text.tokens import Column, Tokens

UNIVERSAL = {"DT": "DET", "IN": "ADP", "PRP": "PRON", "CC": "CCONJ"}
PLAIN = "She/PRP saw/VBD the/DT house/NN ./."
JOINED = "He/PRP ran/VBD ,/, and/CC they/PRP followed/VBD ./."
NOUNS = [
    first + second for first in ("mill", "barn", "sea", "hill") for second in ("cat", "man", "way", "top")
]
SHARED_SENTENCES = [
    "The/DT old/JJ dog/NN slept/VBD in/IN a/DT barn/NN ./.",
    "Rain/NN fell/VBD on/IN the/DT roof/NN of/IN the/DT mill/NN ./.",
    "It/PRP was/VBD very/RB cold/JJ !/.",
]


def tagged(*sentences):
    """The text and tagged layer of sentences written as `word/TAG word/TAG`."""
    pairs = [item.rsplit("/", 1) for sentence in sentences for item in sentence.split()]
    forms, tags = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    starts = np.cumsum([0, *(len(form) + 1 for form in forms)], dtype=np.int32)
    firsts = np.cumsum([0, *(len(sentence.split()) for sentence in sentences)], dtype=np.int32)[:-1]
    columns = {"form": forms, "lemma": forms, "tag": tags, "pos": [UNIVERSAL.get(tag, "X") for tag in tags]}
    layer = Tokens(
        starts[:-1], starts[1:] - 1, {name: Column.of(own) for name, own in columns.items()}, firsts
    )
    return " ".join(forms), layer


def document(*sentences, store=None, name="Text.txt", **labels):
    text, layer = tagged(*sentences)
    return (store or MemoryStore()).add(text, name=name, tagged=layer, **labels)


def written(habit, seed, sentences=200):
    """Sentences that all authors share, and among them one author's habit."""
    chosen = random.Random(seed).choices([*SHARED_SENTENCES, habit], [1, 1, 1, 3], k=sentences)
    # With the same nouns throughout, the texts would count as copies of each other.
    nouns = random.Random(seed)
    return [re.sub(r"\w+(?=/NN)", lambda _: nouns.choice(NOUNS), own) for own in chosen]


def two_authors(works=2):
    store = MemoryStore()
    return [
        document(*written(habit, f"{author}{n}"), store=store, name=f"{author}_{n}.txt", author=author)
        for author, habit in (("Plain", PLAIN), ("Joiner", JOINED))
        for n in range(works)
    ]
