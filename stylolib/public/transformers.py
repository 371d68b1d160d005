"""A scikit-learn transformer for every feature set in the catalogue."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from sklearn.base import TransformerMixin
from sklearn.utils import Tags as EstimatorTags
from sklearn.utils.validation import check_is_fitted

from stylolib.editions.options import SpellingOptions
from stylolib.editions.respelling import Respelling
from stylolib.features.catalogue import FeatureName, SetOptions
from stylolib.features.options import VectorOptions
from stylolib.features.sampling import SamplingOptions
from stylolib.public.classifiers import TextEstimator
from stylolib.public.inputs import as_documents, gathered
from stylolib.public.parameters import Fields, estimator_class, plain
from stylolib.questions import specs
from stylolib.text.counts import Floats
from stylolib.text.samples import Samples

SETS: dict[FeatureName, tuple[str, str]] = {
    "words": ("WordFrequencies", "The commonest words, lemmas, characters or tags, singly or in runs."),
    "label-bigrams": ("LabelBigrams", "Pairs of the partial parser's labels (Hirst and Feiguina)."),
    "label-unigrams": ("LabelUnigrams", "The partial parser's labels, singly."),
    "rules": ("RewriteRules", "The commonest rewrite rules of the partial parser."),
    "rule-richness": ("RuleRichness", "Five measures of richness, with rules in the place of words."),
    "tags": ("PartsOfSpeech", "The share of each part of speech."),
    "tag-bigrams": ("TagBigrams", "The commonest pairs of parts of speech."),
    "letter-bigrams": ("LetterBigrams", "The commonest pairs of letters inside words."),
    "word-lengths": ("WordLengths", "The mean length of a word in letters, and the share of each length."),
    "syllables": ("Syllables", "The mean length of a word in syllables, and the share of each length."),
    "sentence-length": ("SentenceLength", "The mean number of words in a sentence."),
    "function-words": ("FunctionWords", "The commonest words of the closed classes."),
    "marks": ("PunctuationMarks", "The commonest punctuation marks."),
    "entropy": ("Entropy", "The entropy of words, and Juola's match length of characters."),
    "word-richness": ("WordRichness", "The type/token ratio, Simpson's D, Yule's K and Honoré's R."),
    "hapaxes": ("Hapaxes", "The shares of words that are used once, and twice."),
    "waring-herdan": ("WaringHerdan", "The first terms of the Waring–Herdan distribution."),
    "function-list": (
        "ListedFunctionWords",
        "The words of a ready-made list of function words, with no tagger.",
    ),
    "prefixes": ("Prefixes", "The commonest first two and three letters of words."),
    "suffixes": ("Suffixes", "The commonest last two and three letters of words."),
    "rhyme-words": ("RhymeWords", "The commonest last words of lines of verse."),
    "line-endings": (
        "LineEndings",
        "Run-on, weak, shared and rhymed endings of lines, and their last letters.",
    ),
    "line-lengths": ("LineLengths", "The mean length of a line of verse, and the share of each length."),
    "graham": ("GrahamFeatures", "Hirst and Feiguina's lexical features, without parts of speech."),
    "syntactic": ("SyntacticFeatures", "Label bigrams, rewrite rules and the richness of rules."),
    "lexical": ("LexicalFeatures", "Hirst and Feiguina's lexical features, with parts of speech."),
    "all": ("AllFeatures", "All of Hirst and Feiguina's features, syntactic and lexical."),
}


class TransformerOptions(SpellingOptions, VectorOptions):
    standardise: bool = Field(
        True,
        description="Give z-scores by the training texts. Relative frequencies, which False gives, are so "
        "small that a regularised classifier learns next to nothing from them.",
    )


class Transformer(TransformerMixin, TextEstimator):
    feature_set: ClassVar[FeatureName]

    def __sklearn_tags__(self) -> EstimatorTags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the terms, and learn their means and deviations, from these texts alone."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        options = plain(self.get_params(), TransformerOptions.model_fields)
        spec = specs.build(TransformerOptions, {**options, "features": [self.feature_set]})
        self.respelling_ = Respelling(spec)
        samples = self._samples(X)
        vectoriser = spec.vectoriser().fit(samples)
        vectors = vectoriser.transform(samples)
        self.vectoriser_ = vectoriser
        self.mean_, self.scale_ = np.zeros(vectors.shape[1]), np.ones(vectors.shape[1])
        if spec.standardise:
            self.mean_ = vectors.mean(axis=0)
            # The sample deviation, as in Delta. A column that never varies is left unscaled.
            if (varies := (vectors != vectors[:1]).any(axis=0)).any():
                self.scale_[varies] = vectors[:, varies].std(axis=0, ddof=1)
        return (vectors - self.mean_) / self.scale_

    def transform(self, X: Any) -> Floats:
        """A row for each text, and a column for each of `get_feature_names_out()`."""
        check_is_fitted(self)
        return (self.vectoriser_.transform(self._samples(X)) - self.mean_) / self.scale_

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.vectoriser_.names_, object)

    def _samples(self, X: Any) -> Samples:
        return Samples.whole(self.respelling_.documents(gathered(as_documents(X, self.language))))


def _fields_of(name: FeatureName) -> Fields:
    """The options that bear on a set. Those that cut texts are left out, since a text must stay one row."""
    usual = SetOptions()
    sizes = {
        key
        for key, value in usual
        if usual.model_copy(update={key: not value}).sets_named([name]) != usual.sets_named([name])
    }
    elsewhere = {*SetOptions.model_fields, *SamplingOptions.model_fields, "block", "features"}
    return {
        key: field
        for key, field in TransformerOptions.model_fields.items()
        if key in (*sizes, *SpellingOptions.model_fields, "standardise")
        or (name == "words" and key not in elsewhere)
    }


TRANSFORMERS = {
    title: estimator_class(Transformer, title, summary, _fields_of(name), feature_set=name)
    for name, (title, summary) in SETS.items()
}
# Where pickle looks for them.
globals().update(TRANSFORMERS)
