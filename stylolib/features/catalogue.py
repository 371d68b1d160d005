"""The feature sets that a job can name, and the groups that Hirst and Feiguina combine them into."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from stylolib.features import lexical, syntactic, verse
from stylolib.features.affixes import Affixes
from stylolib.features.selection import TermFilter
from stylolib.features.sets import FeatureSet
from stylolib.features.terms import Terms
from stylolib.options import Options
from stylolib.syntax import grammar_for
from stylolib.text.documents import Document, Layer

FeatureName = Literal[
    "words",
    "label-bigrams",
    "label-unigrams",
    "rules",
    "rule-richness",
    "tags",
    "tag-bigrams",
    "letter-bigrams",
    "word-lengths",
    "syllables",
    "sentence-length",
    "function-words",
    "marks",
    "entropy",
    "word-richness",
    "hapaxes",
    "waring-herdan",
    "function-list",
    "prefixes",
    "suffixes",
    "rhyme-words",
    "line-endings",
    "line-lengths",
    "graham",
    "syntactic",
    "lexical",
    "all",
]

GROUPS: dict[FeatureName, list[FeatureName]] = {
    "graham": [
        "word-lengths",
        "syllables",
        "sentence-length",
        "function-words",
        "marks",
        "entropy",
        "word-richness",
        "hapaxes",
        "waring-herdan",
    ],
    "syntactic": ["label-bigrams", "rules", "rule-richness"],
    "lexical": ["tags", "graham"],
    "all": ["syntactic", "lexical", "label-unigrams"],
}
FUNCTION_WORDS, MARKS, COMMON_WORDS = 40, 20, 150

TopBigrams = Annotated[
    int,
    Field(
        ge=1,
        le=20_000,
        title="Most frequent bigrams",
        description="How many of the commonest bigrams to use.",
    ),
]


class SetOptions(Options):
    top_bigrams: TopBigrams = 500
    top_rules: int = Field(
        150, ge=1, le=20_000, title="Most frequent rules", description="How many rewrite rules to use."
    )
    skip_rules: int = Field(
        0,
        ge=0,
        le=1000,
        title="Rules to skip",
        description="Pass over this many of the very commonest rules.",
    )

    top_endings: int = Field(
        300,
        ge=1,
        le=20_000,
        title="Most frequent rhymes and affixes",
        description="How many rhyme words, line endings, prefixes and suffixes to use, of each.",
    )

    def word_set(self) -> FeatureSet:
        return FeatureSet(Terms(), COMMON_WORDS)

    def sets_named(self, names: Iterable[FeatureName]) -> list[FeatureSet]:
        """In one order and each once, however the names overlap."""
        top, unit = self.top_endings, getattr(self.word_set().extractor, "unit", "form")
        rhymes = verse.RhymeWords(Terms("lemma" if unit == "lemma" else "form"))
        endings = verse.RhymeWords(Terms(), verse.LETTERS_OF_A_RHYME)
        catalogue: dict[FeatureName, list[FeatureSet]] = {
            "words": [self.word_set()],
            "label-bigrams": [FeatureSet(syntactic.Labels(2), self.top_bigrams, kind="labels")],
            "label-unigrams": [FeatureSet(syntactic.Labels(1), kind="label")],
            "rules": [FeatureSet(syntactic.Rules(), self.top_rules, self.skip_rules, kind="rule")],
            "rule-richness": [FeatureSet(syntactic.RuleRichness())],
            "tags": [FeatureSet(syntactic.Tags(1), kind="tag")],
            "tag-bigrams": [FeatureSet(syntactic.Tags(2), self.top_bigrams, kind="tags")],
            "letter-bigrams": [FeatureSet(lexical.LetterBigrams(), self.top_bigrams, kind="letters")],
            "word-lengths": [FeatureSet(lexical.WordLengths())],
            "syllables": [FeatureSet(lexical.Syllables())],
            "sentence-length": [FeatureSet(lexical.SentenceLength())],
            "function-words": [FeatureSet(lexical.FunctionWords(), FUNCTION_WORDS, kind="function word")],
            "marks": [FeatureSet(lexical.Marks(), MARKS, kind="mark")],
            "entropy": [FeatureSet(lexical.WordEntropy()), FeatureSet(lexical.CharacterEntropy())],
            "word-richness": [FeatureSet(lexical.WordRichness())],
            "hapaxes": [FeatureSet(lexical.Hapaxes())],
            "waring-herdan": [FeatureSet(lexical.WaringHerdan())],
            "function-list": [
                FeatureSet(Terms(), kind="listed", selection=TermFilter(only_function_words=True))
            ],
            "prefixes": [FeatureSet(Affixes("prefix"), top, kind="prefix")],
            "suffixes": [FeatureSet(Affixes("suffix"), top, kind="suffix")],
            "rhyme-words": [FeatureSet(rhymes, top, kind="rhyme")],
            "line-endings": [
                FeatureSet(verse.LineEndings()),
                FeatureSet(endings, top, kind="line ending in"),
            ],
            "line-lengths": [FeatureSet(verse.LineLengths())],
        }
        chosen = _ungrouped(names)
        return [features for name, sets in catalogue.items() if name in chosen for features in sets]


def _ungrouped(names: Iterable[FeatureName]) -> set[FeatureName]:
    return {part for name in names for part in (_ungrouped(GROUPS[name]) if name in GROUPS else [name])}


def layer_for(sets: Sequence[FeatureSet], documents: Sequence[Document]) -> Layer:
    """The layer that these sets wait for. A text that they would have to parse, and cannot, is refused."""
    if any(isinstance(features.extractor, syntactic.ParsedExtractor) for features in sets):
        for document in documents:
            grammar_for(document.language)
    return "tagged" if any(features.extractor.layer == "tagged" for features in sets) else "words"
