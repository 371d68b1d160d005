"""Counts from the tagger and the partial parser: tags, labels and rewrite rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from analysis.documents import Document, Layer
from analysis.features.counts import Counts, Extractor
from analysis.features.richness import Spectrum, as_counts
from analysis.syntax import parse_of
from analysis.syntax.grammar import fingerprint
from corpora.nlp.tokens import Column

Spans = Sequence[tuple[int, int]]


def count_ngrams(stream: Column, slices: Sequence[slice], n: int) -> Counts:
    """The runs of n items that lie wholly inside each slice. A term is its items, joined by spaces."""
    shape = (max(len(stream.strings), 1),) * n
    length = max(len(stream) - n + 1, 0)
    codes = np.ravel_multi_index([stream.ids[shift : shift + length] for shift in range(n)], shape)
    distinct, ids = np.unique(codes, return_inverse=True)
    items = np.column_stack(np.unravel_index(distinct, shape)).tolist()
    ngrams = Column([" ".join(stream.strings[item] for item in run) for run in items], ids.astype(np.int32))
    return Counts.of_stream(ngrams, [slice(s.start, max(s.stop - n + 1, s.start)) for s in slices])


class TaggedExtractor(Extractor):
    @property
    def layer(self) -> Layer:
        return "tagged"


@dataclass(frozen=True)
class Tags(TaggedExtractor):
    n: int = 1

    def count(self, document: Document, spans: Spans) -> Counts:
        tokens = document.tagged
        return count_ngrams(tokens["tag"], [tokens.between(*span) for span in spans], self.n)


@dataclass(frozen=True, kw_only=True)
class ParsedExtractor(TaggedExtractor):
    # Part of the repr, so that stored counts lapse when a grammar is edited.
    grammars: str = field(default_factory=fingerprint)


@dataclass(frozen=True)
class Labels(ParsedExtractor):
    """Runs of labels in the trees' pre-order. The stream runs on from one sentence into the next."""

    n: int = 2

    def count(self, document: Document, spans: Spans) -> Counts:
        parse = parse_of(document)
        slices = [parse.nodes_in(document.tagged.between(*span)) for span in spans]
        return count_ngrams(parse.labels, slices, self.n)


@dataclass(frozen=True)
class Rules(ParsedExtractor):
    def count(self, document: Document, spans: Spans) -> Counts:
        parse = parse_of(document)
        slices = [parse.rules_in(document.tagged.between(*span)) for span in spans]
        return Counts.of_stream(parse.rules, slices)


@dataclass(frozen=True)
class RuleRichness(ParsedExtractor):
    """Baayen, van Halteren and Tweedie's five measures, with rules in the place of words."""

    def count(self, document: Document, spans: Spans) -> Counts:
        rules = Spectrum.of(Rules().count(document, spans))
        return as_counts(
            {
                "Yule's K of rules": rules.yule_k(),
                "Simpson's D of rules": rules.simpson_d(),
                "Honoré's R of rules": rules.honore_r(),
                "Sichel's S of rules": rules.share(2),
                "Brunet's W of rules": rules.brunet_w(),
            }
        )
