"""Authors with a large vocabulary, and editors who change their texts."""

import re
from functools import cache

import numpy as np

from stylolib.text.documents import MemoryStore

SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]


@cache
def vocabulary(seed=0, size=700):
    random = np.random.default_rng(seed)
    words = ("".join(random.choice(SYLLABLES, 2 + n % 2)) + random.choice(list("nrsy")) for n in range(size))
    return list(dict.fromkeys(words))


def composed(style, seed, words=3000, subject=None):
    """Zipf's law, bent by the style. A subject's words make a fifth of the text."""
    known, random = vocabulary(), np.random.default_rng([style, seed])
    weights = np.random.default_rng(500 + style).lognormal(0, 0.35, len(known)) / np.arange(3, len(known) + 3)
    drawn = random.choice(known, words, p=weights / weights.sum()).astype(object)
    if subject is not None:
        places = random.random(words) < 0.2
        drawn[places] = random.choice(vocabulary(100 + subject, 80), places.sum())
    marks = random.choice([",", ";", "."], words // 8 + 1, p=[0.5, 0.2, 0.3])
    return " ".join(" ".join(drawn[at : at + 8]) + marks[at // 8] for at in range(0, words, 8))


def old_spelling(text):
    return re.sub(r"y\b", "ie", text).replace("v", "u")


def corpus(edit=str, *, authors=4, edited="A", subjects=False):
    """Three works each by A, B and so on. One author's are edited."""
    store = MemoryStore()
    return [
        store.add(
            (edit if name in edited else str)(composed(style, work, subject=style if subjects else None)),
            name=f"{name}_{work}.txt",
            author=name,
        )
        for style, name in enumerate("ABCDEFGH"[:authors])
        for work in range(3)
    ]


def asking(known, *texts, **labels):
    return [*known, *(known[0].store.add(text, name=f"q{n}.txt", **labels) for n, text in enumerate(texts))]


def regularised_tei():
    """Files by name. The questioned text is B's, but in the spelling of A's printer."""

    def edition(style, seed, ending):
        def word(found):
            return f"<choice><orig>{found[0]}{ending}</orig><reg>{found[0]}</reg></choice>"

        chapters = (re.sub(r"\w+", word, composed(style, seed + 50 * part, 600)) for part in range(2))
        body = "".join(f'<div type="chapter"><p>{chapter}</p></div>' for chapter in chapters)
        return f"<TEI><text><body>{body}</body></text></TEI>"

    files = {f"{'AB'[style]}_{n}.xml": edition(style, n, "es"[style]) for style in range(2) for n in range(2)}
    return files | {"Unknown_Tale.xml": edition(1, 9, "e")}
