"""Where in a questioned text a verifier finds for and against a candidate."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from stylolib.methods.verification.masking import Masked
from stylolib.reports.schema import Block, Cell, Link, Shading, Stretch, Table
from stylolib.text.documents import Document

MOST_SHADED_CHARACTERS = 200_000
PATTERN = 3  # tokens
PATTERNS_SHOWN = 7


def evidence(text: Document, candidate: str, masked: Masked, terms: NDArray) -> list[Block]:
    """`terms` are the first tokens' parts in the score."""
    return [_patterns(text, masked, terms, candidate), _shading(text, masked, terms, candidate)]


def _shading(text: Document, masked: Masked, terms: NDArray, candidate: str) -> Shading:
    firsts = masked.sentences[masked.sentences < len(terms)]
    stops = np.append(firsts[1:], [len(terms)])
    weights = np.add.reduceat(terms, firsts) / np.sqrt(stops - firsts)
    strengths = np.minimum(np.abs(weights) / max(np.quantile(np.abs(weights), 0.95), 1e-9), 1)
    stretches = [
        Stretch(
            start=masked.tokens.starts[first],
            end=masked.tokens.ends[stop - 1],
            label=f"like {candidate}" if weight > 0 else "like the other authors",
            strength=round(strength, 2),
        )
        for first, stop, weight, strength in zip(firsts, stops, weights, strengths, strict=True)
    ]
    note = (
        f"Each sentence is coloured by whether it moves the score towards {candidate} or towards the other authors. "
        "Single sentences point either way in any text."
    )
    if text.characters > MOST_SHADED_CHARACTERS:
        note += f" Only the first {MOST_SHADED_CHARACTERS:,} characters are coloured."
    return Shading(title="Sentence by sentence", document=text.id, stretches=stretches, note=note)


def _patterns(text: Document, masked: Masked, terms: NDArray, candidate: str) -> Table:
    symbols = masked.symbols.values(0, len(terms))
    weights: dict[str, float] = {}
    counts: Counter[str] = Counter()
    examples: dict[str, Link] = {}
    firsts = masked.sentences[np.searchsorted(masked.sentences, np.arange(len(terms)), "right") - 1].tolist()
    for token, term in enumerate(terms.tolist()):
        first = max(token - PATTERN + 1, firsts[token])
        pattern = " ".join(symbols[first : token + 1])
        weights[pattern] = weights.get(pattern, 0) + term
        counts[pattern] += 1
        if pattern not in examples:
            start, end = int(masked.tokens.starts[first]), int(masked.tokens.ends[token])
            examples[pattern] = Link(
                text=" ".join(text.text[start:end].split()), document=text.id, start=start, end=end
            )
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    shown = dict.fromkeys([*ranked[:PATTERNS_SHOWN], *ranked[-PATTERNS_SHOWN:]])
    rows: list[list[Cell]] = [[each, examples[each], counts[each], weights[each]] for each in shown]
    return Table(
        title=f"Patterns that weigh most for and against {candidate}",
        columns=["Pattern", "First example", "Times", "Weight"],
        rows=rows,
        formats={"Weight": "+.2g"},
        note="Capitals stand for masked words, and ¤ for a name. A weight is what the pattern's last word adds to the "
        "score, in all the places where it stands: above 0, it speaks for the candidate.",
        holds="quotations",
    )
