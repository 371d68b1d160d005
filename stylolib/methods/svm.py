"""A support vector machine over standardised features of blocks, as Hirst and Feiguina use it."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse

from stylolib.features.options import BlockSize, MostFrequent, VectorOptions
from stylolib.features.richness import ratio
from stylolib.features.syntactic import Labels
from stylolib.methods import label_bigrams
from stylolib.methods.answers import Answer
from stylolib.methods.base import Attributor, Method
from stylolib.methods.machine import Machine, MachineOptions, Training
from stylolib.reports.schema import Block, Cell, Section, Shading, Stretch, Table
from stylolib.syntax import Parse, parse_of
from stylolib.text.counts import Floats, Indices
from stylolib.text.documents import Document
from stylolib.text.samples import Samples

MOST_TEXTS_SHADED = 10
FEATURES_SHOWN = 12


def evenness(frequencies: Floats, works: Indices) -> Floats:
    """Simpson's evenness of each column: 1 if all n works use the word alike, and 1/n if only one does."""
    membership = sparse.csr_array((1 / np.bincount(works)[works], (works, np.arange(len(works)))))
    means = membership @ frequencies
    return ratio(means.mean(axis=0) ** 2, (means**2).mean(axis=0))


class SvmAttributor(Attributor):
    def __init__(self, spec: Svm) -> None:
        self.spec = spec

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.vectoriser_ = self.spec.vectoriser().fit(known)
        widths = [len(terms) for _, terms in self.vectoriser_.terms_]
        vectors = self.vectoriser_.transform(known)
        trust = np.ones(vectors.shape[1])
        if self.spec.discount_topics:
            words = np.repeat([own == self.spec.word_set() for own in self.vectoriser_.sets], widths)
            trust[words] = evenness(vectors[:, words], known.works)
        self.machine_ = Machine(self.spec).fit(Training(vectors, authors), widths, trust)
        self.classes_, self.known_ = self.machine_.classes_, known
        return self

    def decision_function(self, samples: Samples) -> Floats:
        return self.machine_.scores(self.vectoriser_.transform(samples))

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        texts = np.unique(questioned.texts)[:MOST_TEXTS_SHADED]
        parts = [questioned.take(questioned.texts == text) for text in texts]
        shaded: list[Block] = [self._shading(blocks) for blocks in parts if len(blocks) > 1]
        sections = [Section(title="Who each block points to", blocks=shaded, folded=True)] if shaded else []
        if self.spec.kernel == "linear":
            tables: list[Block] = [table for blocks in parts for table in self._deciding_features(blocks)]
            sections.append(Section(title="What decided it", blocks=tables, folded=len(parts) > 1))
        return sections

    def _shading(self, blocks: Samples) -> Shading:
        scores = self.decision_function(blocks)
        leads = np.diff(np.sort(scores)[:, -2:]).ravel()
        stretches = [
            Stretch(start=block.start, end=block.end, label=author, strength=min(lead, 1))
            for block, author, lead in zip(blocks, self.predict(blocks).tolist(), leads.tolist(), strict=True)
        ]
        document = next(iter(blocks)).document
        note = "A paler block is a closer call. Single blocks err more often than the whole text."
        return Shading(title=document.title, document=document.id, stretches=stretches, note=note)

    def _deciding_features(self, blocks: Samples) -> list[Table]:
        vectors, scale = self.vectoriser_.transform(blocks), self.machine_.scale_
        best, second = np.argsort(-self.machine_.scores(vectors).mean(axis=0), kind="stable")[:2]
        z_scores = np.zeros(vectors.shape[1])
        z_scores[scale.varies_] = scale.transform(vectors).mean(axis=0)
        weights = self.machine_.weights()
        pulls = (weights[best] - weights[second]) * z_scores
        document = next(iter(blocks)).document
        terms = [(extractor, term) for extractor, own in self.vectoriser_.terms_ for term in own]
        rows: list[list[Cell]] = []
        examples: list[list[Cell]] = []
        parsed = cache(parse_of)
        for column in np.argsort(-np.abs(pulls), kind="stable")[:FEATURES_SHOWN]:
            if not pulls[column]:
                break
            (extractor, term), name = terms[column], self.vectoriser_.names_[column]
            if extractor == Labels(2):
                name = f"{term}: {label_bigrams.description(term, document.language)}"
                examples += [[name, *example] for example in self._example(term, document, parsed)]
            author = str(self.classes_[best if pulls[column] > 0 else second])
            rows.append(
                [name, "higher" if z_scores[column] > 0 else "lower", author, abs(pulls[column].item())]
            )
        features = Table(
            title=f"{document.title}: {self.classes_[best]} or {self.classes_[second]}",
            columns=["Feature", "Against the known texts", "Points to", "Weight"],
            rows=rows,
            note="The features that moved the two best candidates' scores furthest apart.",
            holds="words",
        )
        sentences = Table(
            title=f"{document.title}: the label bigrams in sentences",
            columns=["Bigram", "Text", "Sentence"],
            rows=examples,
            note=f"{label_bigrams.BRACKETS} One that this text lacks is shown in a known text.",
            holds="quotations",
        )
        return [features, sentences] if examples else [features]

    def _example(
        self, bigram: str, document: Document, parsed: Callable[[Document], Parse]
    ) -> list[list[Cell]]:
        counts = self.known_.counts(Labels(2)).select([bigram])
        richest = next(iter(self.known_.take(np.array([counts.argmax()])))).document
        for text in (document, richest):
            if found := label_bigrams.examples(bigram, {text: parsed(text)}):
                return [[text.title, found[0]]]
        return []


class Svm(MachineOptions, VectorOptions, Method):
    """Learns a boundary between the authors from blocks of their texts, and attributes block by block."""

    name: ClassVar[str] = "svm"
    title: ClassVar[str] = "Support vector machine"
    max_folds: ClassVar[int] = 10

    mfw: MostFrequent = 2000
    block: BlockSize = 1000
    discount_topics: bool = Field(
        True,
        title="Discount topic words",
        description="Give less weight to words that gather in a few works, such as characters' names.",
    )

    def estimator(self, *, seed: int = 0) -> SvmAttributor:
        return SvmAttributor(self)
