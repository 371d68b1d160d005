"""LambdaG: how much better the candidate's grammar predicts a text than other writers' grammars do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.documents import Document
from analysis.samples import Sample
from analysis.verification.kneser_ney import END, START, Sentences
from analysis.verification.masking import Mask, Masked
from corpora.nlp.tokens import Column

ORDER = 10
REFERENCES = 30


def lambda_terms(
    sentences: Sentences, known: NDArray, pool: NDArray, tested: NDArray, random: np.random.Generator
) -> NDArray[np.float64]:
    """A term for each tested position; their sum is λG. `known` and `pool` are numbers of sentences."""
    if len(pool) < len(known):
        known = random.choice(known, len(pool), replace=False)
    terms = sentences.log_probabilities(sentences.positions(known), tested)
    for _ in range(REFERENCES):
        drawn = np.sort(random.choice(pool, len(known), replace=False))
        terms -= sentences.log_probabilities(sentences.positions(drawn), tested) / REFERENCES
    return terms


class LambdaG:
    def __init__(self, training: Sequence[Sample], tested: Sequence[Sample], *, tagged: bool) -> None:
        self.tested = tested
        mask = Mask(training, tagged=tagged)
        samples = [*training, *tested]
        self.masked = {document: mask(document) for document in dict.fromkeys(s.document for s in samples)}

        # Only the sentences that a sample touches are laid out, document after document.
        touched = {
            document: np.zeros(len(masked.sentences), bool) for document, masked in self.masked.items()
        }
        for sample in samples:
            touched[sample.document][self._sentences_in(sample)] = True
        laid_out = [_laid_out(self.masked[document], chosen) for document, chosen in touched.items()]
        self.sentences = Sentences(Column.join(column for column, _ in laid_out).ids, ORDER)
        self._token_at = np.concatenate([tokens for _, tokens in laid_out])
        self._numbers: dict[Document, NDArray] = {}
        before = 0
        for document, chosen in touched.items():
            self._numbers[document] = before + np.cumsum(chosen) - 1
            before += int(chosen.sum())

        self._training: dict[str | None, list[Sample]] = defaultdict(list)
        for sample in training:
            self._training[sample.document.author].append(sample)

    def scores(
        self, candidate: str, pool: Sequence[str], rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        """λG for a hundred tokens, so that passages of slightly different lengths compare."""
        terms = self.terms(candidate, pool, rows, random)
        return np.array([100 * own.sum() / max(len(own), 1) for own in terms])

    def terms(
        self, candidate: str, pool: Sequence[str], rows: Sequence[int], random: np.random.Generator
    ) -> list[NDArray]:
        """For each of these tested samples, a term a token. A sentence's end counts with its last token."""
        samples = [self.tested[row] for row in rows]
        positions = self.sentences.positions(self._numbered(samples))
        known = self._numbered(self._training[candidate])
        others = self._numbered(sample for author in pool for sample in self._training[author])
        terms = lambda_terms(self.sentences, known, others, positions, random)
        found = []
        for sample in samples:
            own = self.sentences.positions(self._numbered([sample]))
            inside = self.masked[sample.document].tokens.between(sample.start, sample.end)
            by_token = np.bincount(self._token_at[own], terms[np.searchsorted(positions, own)])
            found.append(by_token[inside])
        return found

    def _sentences_in(self, sample: Sample) -> slice:
        masked = self.masked[sample.document]
        inside = masked.tokens.between(sample.start, sample.end)
        first, last = np.searchsorted(masked.sentences, [inside.start, inside.stop - 1], "right").tolist()
        return slice(first - 1, last)

    def _numbered(self, samples: Iterable[Sample]) -> NDArray:
        return np.unique(np.concatenate([self._numbers[s.document][self._sentences_in(s)] for s in samples]))


def _laid_out(masked: Masked, chosen: NDArray) -> tuple[Column, NDArray]:
    """The chosen sentences, each between START and END, and the token that each position belongs to."""
    lengths = np.diff(masked.sentences, append=len(masked.tokens))
    tokens = np.flatnonzero(np.repeat(chosen, lengths))
    ends = np.cumsum(lengths[chosen])
    starts = ends - lengths[chosen]
    cuts = np.column_stack([starts, ends]).ravel()
    stream = np.insert(masked.symbols.ids[tokens] + 2, cuts, np.tile([START, END], len(ends)))
    owners = np.insert(tokens, cuts, tokens[np.column_stack([starts, ends - 1]).ravel()])
    return Column(["START", "END", *masked.symbols.strings], stream), owners
