"""The syntactic and lexical feature sets, against figures worked out by hand."""

import math
import random
from typing import get_args

import numpy as np
import pytest

from stylolib.errors import Refusal
from stylolib.features import lexical, syntactic
from stylolib.features.catalogue import FeatureName, SetOptions
from stylolib.features.richness import Spectrum
from stylolib.features.sets import Vectoriser
from stylolib.methods.delta import Delta
from stylolib.methods.pca import Pca
from stylolib.methods.svm import Svm
from stylolib.text.counts import Counts
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Sample, Samples
from stylolib.text.tokens import Column
from tests.building import prose
from tests.parsed import JOINED, PLAIN, document, two_authors


def figures(extractor, text):
    text = MemoryStore().add(text, name="Text") if isinstance(text, str) else text
    counts = Samples.whole([text]).counts(extractor)
    terms = counts.most_frequent()
    return dict(zip(terms, counts.frequencies(terms)[0].tolist(), strict=True))


def spectrum(frequencies):
    items = [str(number) for number, times in enumerate(frequencies) for _ in range(times)]
    return Spectrum.of(Counts.of_stream(Column.of(items), [slice(0, len(items))]))


def test_label_bigrams_run_through_the_tree_and_stay_inside_the_sample():
    text = document(PLAIN, JOINED)
    counts = Samples([Sample(text, 0, text.text.index("He"))]).counts(syntactic.Labels(2))
    stream = "c c0 nx prp vx vbd nx dt nn per".split()  # noqa: SIM905
    assert set(counts.most_frequent()) == {f"{stream[n]} {stream[n + 1]}" for n in range(9)}
    assert counts.totals.tolist() == [9]
    assert "per c" in figures(syntactic.Labels(2), text)


def test_unigrams_tags_and_rules():
    text = document(PLAIN)
    assert figures(syntactic.Labels(1), text)["nx"] == 2 / 10
    assert figures(syntactic.Tags(1), text) == dict.fromkeys(["PRP", "VBD", "DT", "NN", "."], 1 / 5)
    rules = ["c -> c0: nx:", "c0 -> nx: vx:", "nx -> prp", "vx -> vbd", "nx -> dt nn"]
    assert figures(syntactic.Rules(), text) == dict.fromkeys(rules, 1 / 5)


def test_the_commonest_rules_can_be_skipped():
    samples = Samples.whole([document(PLAIN, "She/PRP", "She/PRP", "the/DT house/NN")])
    [rules] = SetOptions(top_rules=1, skip_rules=1).sets_named(["rules"])
    assert rules.choose(samples) == ["nx -> dt nn"]


def test_richness_of_rules():
    # Seven rules: two twice, and three once.
    found = figures(syntactic.RuleRichness(), document(PLAIN, "She/PRP", "the/DT house/NN"))
    assert found == pytest.approx(
        {
            "Yule's K of rules": 1e4 * (11 - 7) / 49,
            "Simpson's D of rules": 4 / 42,
            "Honoré's R of rules": 100 * math.log(7) / (1 - 3 / 5),
            "Sichel's S of rules": 2 / 5,
            "Brunet's W of rules": 7 ** (5**-0.172),
        }
    )


def test_richness_of_words():
    text = "the cat and The dog and the hen"
    assert figures(lexical.WordRichness(), text) == pytest.approx(
        {
            "type/token ratio": math.log(5) / math.log(8),
            "Simpson's D": 8 / 56,
            "Yule's K": 1e4 * 8 / 64,
            "Honoré's R": 100 * math.log(8) / (1 - 3 / 6),
        }
    )
    assert figures(lexical.Hapaxes(), text) == {"words used once": 3 / 5, "words used twice": 1 / 5}
    assert figures(lexical.WordEntropy(), "a a b c") == pytest.approx({"entropy of words": 1.5})


def test_waring_herdan_meets_its_check_value():
    # N = 1000, V = 420 and 290 hapaxes give x = 2.1444 and a = 0.6637.
    shares = [share.item() for share in spectrum([1] * 290 + [5] * 70 + [6] * 60).waring_herdan()]
    second = 290 / 420 * 0.6637 / 3.1444
    assert shares[:3] == pytest.approx([290 / 420, second, second * 1.6637 / 4.1444], rel=1e-3)


def test_waring_herdan_falls_back_on_the_observed_shares():
    assert [share.item() for share in spectrum([1, 2, 2, 2]).waring_herdan()] == [0.25, 0.75, 0, 0, 0]


def test_word_and_sentence_lengths():
    found = figures(lexical.WordLengths(), "I don't, incomprehensibilities!")
    thirds = dict.fromkeys(["1-letter words", "4-letter words", "15-letter words"], 1 / 3)
    assert found == pytest.approx({"letters a word": 26 / 3, **thirds})
    assert figures(lexical.Syllables(), "a table")["syllables a word"] == 1.5
    assert figures(lexical.SentenceLength(), document(PLAIN, JOINED)) == {"words a sentence": 4.5}


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", {"the": 1, "make": 1, "little": 2, "walked": 1, "wanted": 2, "horses": 2, "beautiful": 3}),
        ("fr", {"belle": 1, "été": 2, "musique": 2}),
        ("de", {"liebe": 2, "häuser": 2}),
    ],
)
def test_syllables(language, words):
    assert {word: lexical.syllables(word, language) for word in words} == words


def test_function_words_marks_and_letters():
    assert figures(lexical.FunctionWords(), document(PLAIN, "The/DT")) == {"the": 2 / 6, "she": 1 / 6}
    assert figures(lexical.Marks(), "well-known; it's so") == dict.fromkeys("-;'", 1 / 4)
    assert figures(lexical.LetterBigrams(), "Banana, a") == {"an": 2 / 5, "na": 2 / 5, "ba": 1 / 5}


@pytest.mark.parametrize("seed", range(5))
def test_match_lengths_agree_with_a_plain_search(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("aab語", k=length)) for length in (60, 0, 1, 40)] + ["a" * 30]
    for text, lengths in zip(texts, lexical.match_lengths(texts, window=8), strict=True):
        assert lengths.tolist() == [
            max(n for n in range(len(text) - at + 1) if text[at : at + n] in text[max(at - 8, 0) : at])
            for at in range(len(text))
        ]


@pytest.mark.parametrize("seed", range(3))
def test_a_blocks_match_length_owes_nothing_to_the_text_around_it(seed):
    chance = random.Random(seed)
    text = (prose(0, seed, 150).replace(". ", ".\n  ") + " la" * 200) * 3
    starts = chance.sample(range(len(text) - 100), 12)
    spans = [(start, min(start + chance.randrange(100, 1500), len(text))) for start in starts]
    expected = []
    for start, end in spans:
        (lengths,) = lexical.match_lengths([" ".join(text[start:end].split())])
        expected.append(lengths[min(256, len(lengths) // 2) :].mean())
    counts = lexical.CharacterEntropy().count(MemoryStore().add(text, name="text"), spans)
    assert counts.matrix.toarray().ravel() == pytest.approx(expected)


@pytest.mark.parametrize("measures", lexical.WordMeasures.__subclasses__())
def test_measures_of_many_texts_together_are_those_of_each_alone(measures):
    store = MemoryStore()
    texts = [
        store.add(f"{prose(n % 3, n, 40)} It's Straße {n}.", name=str(n), language="en") for n in range(4)
    ]
    spans = {text: [(0, 90), (90, text.characters)] for text in texts}
    together = measures().count_together(spans)
    alone = Counts.stack(measures().count(text, own) for text, own in spans.items())
    assert together.terms == alone.terms
    assert together.matrix.toarray() == pytest.approx(alone.matrix.toarray(), rel=1e-12)


def test_every_feature_is_finite_on_the_least_text():
    store = MemoryStore()
    texts = [document(*own, store=store) for own in ([PLAIN], [], ["!/."], ["a/DT"])]
    samples = Samples.whole(texts)
    names = set(get_args(FeatureName)) - {"rhyme-words", "line-endings", "line-lengths"}
    vectors = Vectoriser(SetOptions().sets_named(names)).fit(samples).transform(samples)
    assert np.isfinite(vectors).all()
    assert not vectors[1].any()


def test_overlapping_names_count_each_set_once():
    assert SetOptions().sets_named(["rules", "all", "graham"]) == SetOptions().sets_named(["all"])


@pytest.mark.parametrize("method", [Delta, Pca, Svm])
@pytest.mark.parametrize("features", [("all",), ("words", "rules")])
def test_any_vector_method_takes_any_combination(method, features):
    spec, texts = method(features=features, block=300), two_authors()
    known, tested = spec.cut(texts[::2]), spec.cut(texts[1::2])
    assert (spec.estimator().fit(known, known.authors).predict(tested) == tested.authors).all()


def test_only_the_features_that_need_them_wait_for_tags_or_a_grammar():
    polish = [document(PLAIN, language="pl")]
    assert not Svm(features=("words", "marks", "entropy", "syllables")).needs_tags(polish)
    assert Svm(features=("tags",)).needs_tags(polish)
    with pytest.raises(Refusal, match="no grammar"):
        Svm(features=("rules",)).needs_tags(polish)
