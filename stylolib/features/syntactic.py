"""Counts from the tagger and the partial parser: tags, labels and rewrite rules."""

from dataclasses import dataclass, field

from stylolib.features.ngrams import count_ngrams
from stylolib.features.richness import Spectrum, as_counts
from stylolib.syntax import parse_of
from stylolib.syntax.grammar import fingerprint
from stylolib.text.counts import Counts, Extractor, Spans
from stylolib.text.documents import Document, Layer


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
