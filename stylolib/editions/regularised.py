"""The regularised forms that a TEI file gives, in place of its printed ones."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stylolib.reading.cleaning.typography import unify_token
from stylolib.text.structure import Span, Structure
from stylolib.text.tokens import Column, Tokens
from stylolib.text.words import tokenise


def regularised(tokens: Tokens, structure: Structure) -> Tokens:
    """Where two words stand for one, both have its place. Where one stands for two, it has the first one's."""
    forms: list[str] = []
    sources: list[int] = []
    printed, done = tokens["form"].values(), 0
    for first, stop, text in _stretches(tokens, structure):
        words = _words(text)
        forms += (*printed[done:first], *words)
        sources += (
            *range(done, first),
            *(first + n * (stop - first) // len(words) for n in range(len(words))),
        )
        done = stop
    rows = np.array([*sources, *range(done, len(tokens))], np.intp)
    columns = {name: Column(column.strings, column.ids[rows]) for name, column in tokens.columns.items()}
    columns["form"] = Column.of(forms + printed[done:])
    sentences = np.unique(np.searchsorted(rows, tokens.sentences)).astype(np.int32)
    return Tokens(tokens.starts[rows], tokens.ends[rows], columns, sentences[sentences < len(rows)])


def _stretches(tokens: Tokens, structure: Structure) -> Iterator[tuple[int, int, str]]:
    """Runs of tokens and their regular text. A form may stand for a letter, a word or a whole line."""
    spans, text = structure.regular_forms, structure.text
    firsts = np.searchsorted(tokens.ends, [span.start for span in spans], "right").tolist()
    stops = np.searchsorted(tokens.starts, [span.end for span in spans]).tolist()
    groups: list[tuple[int, int, list[Span]]] = []
    for span, first, stop in zip(spans, firsts, stops, strict=True):
        if groups and first < groups[-1][1]:
            first, _, own = groups.pop()
            own.append(span)
            groups.append((first, stop, own))
        elif first < stop:
            groups.append((first, stop, [span]))
    for first, stop, own in groups:
        pieces, at = list[str](), int(tokens.starts[first])
        for span in own:
            pieces += text[at : span.start], span.title
            at = span.end
        yield first, stop, "".join(pieces) + text[at : tokens.ends[stop - 1]]


@lru_cache(maxsize=50_000)
def _words(text: str) -> list[str]:
    return tokenise(" ".join(map(unify_token, text.split())))["form"].values()
