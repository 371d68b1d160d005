"""A pair of syntactic labels as a reader meets it: in plain words, and in sentences."""

from collections.abc import Mapping

import numpy as np

from stylolib.reports.schema import Link
from stylolib.syntax import Parse, grammar_for
from stylolib.text.documents import Document

BRACKETS = "The words at which the bigram occurs are in ⟦brackets⟧."
EXAMPLES = 2
# An example reads best at about this many tokens; a far longer one is shown in part.
EXAMPLE_LENGTH, CONTEXT = 12, 14


def description(bigram: str, language: str) -> str:
    return grammar_for(language).describe_run(bigram.split(" "))


def examples(bigram: str, parses: Mapping[Document, Parse]) -> list[Link]:
    """Sentences that show the bigram: from different texts, if there are several."""
    first, second = bigram.split(" ")
    candidates = []
    for document, parse in parses.items():
        names, ids = np.array(parse.labels.strings), parse.labels.ids
        nodes = np.flatnonzero((names == first)[ids[:-1]] & (names == second)[ids[1:]])
        edges = np.append(document.tagged.sentences, [len(document.tagged)])
        firsts, lasts = parse.starts[nodes], parse.ends[nodes + 1]
        starts, ends = (
            edges[np.searchsorted(edges, firsts, "right") - 1],
            edges[np.searchsorted(edges, lasts)],
        )
        _, distinct = np.unique(starts, return_index=True)
        misfit = np.abs(ends - starts - EXAMPLE_LENGTH)[distinct]
        for rank, n in enumerate(distinct[np.argsort(misfit, kind="stable")[:EXAMPLES]].tolist()):
            candidates.append((rank, _example(document, starts[n], firsts[n], lasts[n], ends[n])))
    return [link for _, link in sorted(candidates, key=lambda pair: pair[0])[:EXAMPLES]]


def _example(document: Document, start: int, first: int, last: int, end: int) -> Link:
    """The sentence from token `start` up to `end`, with the tokens from `first` up to `last` marked."""
    tokens, text = document.tagged, document.text
    last = min(last, first + CONTEXT)
    left, right = max(start, first - CONTEXT), min(end, last + CONTEXT)
    a, b, c, d = tokens.starts[left], tokens.starts[first], tokens.ends[last - 1], tokens.ends[right - 1]
    shown = f"{'… ' * int(left > start)}{text[a:b]}⟦{text[b:c]}⟧{text[c:d]}{' …' * int(right < end)}"
    return Link(
        text=" ".join(shown.split()),
        document=document.id,
        start=int(tokens.starts[start]),
        end=int(tokens.ends[end - 1]),
    )
