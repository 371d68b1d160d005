"""LambdaG: how much better the candidate's grammar predicts a text than other writers' grammars do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from stylolib.editions.levelling import Levelling
from stylolib.methods.verification.kneser_ney import END, START, LogSum, Sentences
from stylolib.methods.verification.masking import Mask, Masked
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.text.tokens import Column

ORDER = 10
REFERENCES = 30


def lambda_terms(
    sentences: Sentences, known: NDArray, pool: NDArray, tested: NDArray, random: np.random.Generator
) -> NDArray[np.float64]:
    """A term for each tested position; their sum is λG. `known` and `pool` are numbers of sentences."""
    if len(pool) < len(known):
        known = random.choice(known, len(pool), replace=False)
    terms = LogSum(sentences, tested)
    terms.add(sentences.positions(known))
    for _ in range(REFERENCES):
        drawn = np.sort(random.choice(pool, len(known), replace=False))
        terms.add(sentences.positions(drawn), -1 / REFERENCES)
    return terms.total()


class LambdaG:
    def __init__(
        self, training: Sequence[Sample], tested: Sequence[Sample], levelling: Levelling, *, tagged: bool
    ) -> None:
        self.tested = tested
        mask = Mask(training, levelling, tagged=tagged)
        samples: dict[Document, list[Sample]] = defaultdict(list)
        for sample in [*training, *tested]:
            samples[sample.document].append(sample)

        # Only the sentences that a sample touches are laid out, and only the tested texts' tokens are kept.
        self.masked: dict[Document, Masked] = {}
        self._numbers: dict[Sample, NDArray] = {}
        laid_out, before, in_question = [], 0, {sample.document for sample in tested}
        for document, own in samples.items():
            masked = mask(document)
            touched = np.zeros(len(masked.sentences), bool)
            spans = {sample: _sentences_in(masked, sample) for sample in own}
            for span in spans.values():
                touched[span] = True
            numbers = before + np.cumsum(touched) - 1
            self._numbers |= {sample: numbers[span] for sample, span in spans.items()}
            laid_out.append(_laid_out(masked, touched))
            before += int(touched.sum())
            if document in in_question:
                self.masked[document] = masked
        self.sentences = Sentences(Column.join(column for column, _ in laid_out).ids, ORDER)
        self._token_at = np.concatenate([tokens for _, tokens in laid_out])

        self._blocks = [_uncut(block, self._numbers[block]) for block in training]

    def scores(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> NDArray:
        """λG for a hundred tokens, so that passages of slightly different lengths compare."""
        return np.array(
            [[100 * each.sum() / max(len(each), 1)] for each in self.terms(own, pool, rows, random)]
        )

    def terms(
        self, own: NDArray, pool: NDArray, rows: Sequence[int], random: np.random.Generator
    ) -> list[NDArray]:
        """For each of these tested samples, a term a token. A sentence's end counts with its last token."""
        samples = [self.tested[row] for row in rows]
        positions = self.sentences.positions(_union(self._numbers[sample] for sample in samples))
        known, others = (_union(self._blocks[row] for row in each) for each in (own, pool))
        terms = lambda_terms(self.sentences, known, others, positions, random)
        found = []
        for sample in samples:
            places = self.sentences.positions(self._numbers[sample])
            inside = self.masked[sample.document].tokens.between(sample.start, sample.end)
            by_token = np.bincount(self._token_at[places], terms[np.searchsorted(positions, places)])
            found.append(by_token[inside])
        return found


def _uncut(block: Sample, sentences: NDArray) -> NDArray:
    """A sentence that is cut in two could stand both in a block and in a held-out passage."""
    inner = sentences[int(block.start > 0) : len(sentences) - (block.end < block.document.characters)]
    return inner if len(inner) else sentences


def _union(numbers: Iterable[NDArray]) -> NDArray:
    return np.unique(np.concatenate(list(numbers)))


def _sentences_in(masked: Masked, sample: Sample) -> slice:
    inside = masked.tokens.between(sample.start, sample.end)
    first, last = np.searchsorted(masked.sentences, [inside.start, inside.stop - 1], "right").tolist()
    return slice(first - 1, last)


def _laid_out(masked: Masked, chosen: NDArray) -> tuple[Column, NDArray]:
    """The chosen sentences, each between START and END, and the token that each position belongs to."""
    lengths = np.diff(masked.sentences, append=len(masked.tokens))
    tokens = np.flatnonzero(np.repeat(chosen, lengths))
    ends = np.cumsum(lengths[chosen])
    starts = ends - lengths[chosen]
    cuts = np.column_stack([starts, ends]).ravel()
    stream = np.insert(masked.symbols.ids[tokens] + 2, cuts, np.tile([START, END], len(ends)))
    owners = np.insert(tokens, cuts, tokens[np.column_stack([starts, ends - 1]).ravel()])
    return Column(["START", "END", *masked.symbols.strings], stream).compacted(), owners
