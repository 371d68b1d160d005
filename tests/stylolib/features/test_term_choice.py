from collections import Counter

import pytest

from stylolib.errors import Refusal
from stylolib.features.options import VectorOptions
from stylolib.features.terms import Terms
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from stylolib.validation.splitting import folds
from tests.building import documents

TEXTS = ["the the the the she she she cat cat don't", "the she cat dog", "the dog emu", "the she"]


def samples_of(*texts, language="en"):
    store = MemoryStore()
    return Samples.whole(store.add(text, name=f"t{n}", language=language) for n, text in enumerate(texts))


def counted(counts, row=0):
    return {term: n for term, n in zip(counts.terms, counts.matrix.toarray()[row], strict=True) if n}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"ngram": 2}, {"to be": 2, "be or": 1, "or to": 1}),
        ({"ngram": 6}, {}),
        ({"unit": "character"}, {"t": 2, "o": 3, "b": 2, "e": 2, "r": 1, "_": 5}),
        (
            {"unit": "character", "ngram": 8},
            dict.fromkeys([" ".join("to_be_or_to_be_"[n : n + 8]) for n in range(8)], 1),
        ),
    ],
)
def test_ngrams(options, expected):
    assert counted(samples_of("To be, or to be.").counts(Terms(**options))) == expected


def test_hyphenated_words_can_stay_whole():
    assert counted(samples_of("A well-known").counts(Terms(hyphens=True))) == {"a": 1, "well-known": 1}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"mfw": 2, "start_rank": 2}, ["she", "cat"]),
        ({"culling": 75}, ["the", "she"]),
        ({"culling": 50, "drop_pronouns": True}, ["the", "cat", "dog"]),
        ({"mfw": 2, "stop_list": "The, cat"}, ["she", "dog"]),
        (
            {"word_list": "# note\r\nemu\r\n#cat\r\nabsent\r\ndon^t\r\n", "contractions": "keep"},
            ["emu", "don't"],
        ),
        ({"word_list": "she cat\nthe dog", "ngram": 2, "drop_pronouns": True}, ["the dog"]),
    ],
)
def test_choice_of_terms(options, expected):
    assert VectorOptions(**options).vectoriser().fit(samples_of(*TEXTS)).names_ == expected


def test_culling_sees_only_the_training_samples():
    assert VectorOptions(culling=100).vectoriser().fit(samples_of(*TEXTS).take([0, 1])).names_ == [
        "the",
        "she",
        "cat",
    ]


def test_pronouns_are_not_silently_kept_in_a_language_without_a_list():
    with pytest.raises(Refusal, match="stop list"):
        VectorOptions(drop_pronouns=True).vectoriser().fit(samples_of("hän on", language="fi"))


@pytest.mark.parametrize(
    ("options", "firsts"),
    [
        ({"sampling": "consecutive"}, [0, 250]),
        ({"sampling": "overlapping"}, [0, 125, 250]),
        ({"sampling": "overlapping", "overlap": 75}, [0, 175, 350]),
    ],
)
def test_samples_in_order(options, firsts):
    (text,) = documents(authors=1, works=1)
    words = text.text.split()
    samples = VectorOptions(sample_size=250, **options).cut([text])
    assert [sample.text.split() for sample in samples] == [words[first : first + 250] for first in firsts]


def test_random_samples_are_drawn_from_their_text_and_repeat():
    texts, options = documents(), VectorOptions(sampling="random", sample_size=500, draws=2)
    counts = options.cut(texts).counts(Terms())
    whole = Counter(texts[0].text.lower().replace(".", "").split())
    assert counts.matrix.sum(axis=1).tolist() == counts.totals.tolist() == [500] * 18
    assert Counter(counted(counts, 0)) <= whole
    assert counted(counts, 0) != counted(counts, 1)
    assert counted(options.cut(texts[:1]).counts(Terms()), 1) == counted(counts, 1)


@pytest.mark.parametrize("protocol", ["work-held-out", "leave-one-out", "k-fold"])
@pytest.mark.parametrize("sampling", ["overlapping", "random"])
def test_samples_that_share_words_never_straddle_a_fold(sampling, protocol):
    samples = VectorOptions(sampling=sampling, sample_size=200, draws=4).cut(documents())
    for fold in folds(samples, protocol, most=4):
        assert set(samples.works[fold.test]).isdisjoint(samples.works[fold.training])
