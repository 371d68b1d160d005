"""Where in a questioned text LambdaG finds for and against a candidate."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.methods.verification.lambdag import LambdaG
from stylolib.methods.verification.masking import Masked
from stylolib.methods.verification.trials import training_samples
from stylolib.reports.schema import Block, Cell, Link, Section, Shading, Stretch, Table
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample

MOST_SHADED_CHARACTERS = 200_000
PATTERN = 3  # tokens
PATTERNS_SHOWN = 7


def evidence(
    known: Sequence[Document],
    candidates: Mapping[Document, str],
    levelling: Levelling,
    *,
    tagged: bool,
    seed: int,
) -> list[Section]:
    samples = [Sample(text, 0, min(text.characters, MOST_SHADED_CHARACTERS)) for text in candidates]
    model = LambdaG(training_samples(known), samples, levelling, tagged=tagged)
    sections = []
    for row, (text, candidate) in enumerate(candidates.items()):
        pool = [author for author in authors_of(known) if author != candidate]
        [terms] = model.terms(candidate, pool, [row], np.random.default_rng(seed))
        masked = model.masked[text]
        blocks: list[Block] = [
            _patterns(text, masked, terms, candidate),
            _shading(text, masked, terms, candidate),
        ]
        sections.append(Section(title=f"Evidence in {text.title}", blocks=blocks, folded=len(candidates) > 1))
    return sections


def _shading(text: Document, masked: Masked, terms: NDArray, candidate: str) -> Shading:
    firsts = masked.sentences[masked.sentences < len(terms)]
    stops = np.append(firsts[1:], len(terms))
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
        f"Each sentence is coloured by whether {candidate}'s grammar or the other authors' predicts its words "
        "better. Single sentences point either way in any text."
    )
    if len(terms) < len(masked.tokens):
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
        formats={"Weight": "+.1f"},
        note="Capitals stand for masked words. A weight is the sum of LambdaG's terms for the pattern's last word.",
        holds="quotations",
    )
