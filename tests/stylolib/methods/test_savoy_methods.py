from math import sqrt

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from stylolib.features.terms import Terms
from stylolib.methods import zscore_rows
from stylolib.methods.delta import Delta
from stylolib.methods.pca import Pca
from stylolib.methods.zscore import ZScore
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from tests.building import documents, prose


def samples(*texts):
    store = MemoryStore()
    return Samples.whole(store.add(text[2:], name=text, author=text[0]) for text in texts)


def fitted(method, known):
    return method.estimator().fit(known, known.authors)


def test_z_score_follows_equations_3_to_5():
    known = samples("A a a a b", "B a b b b b b")
    # The corpus has 10 tokens and 2 types, of which a has 4. Z for b is minus Z for a.
    p = 4.1 / 10.2
    z = [(count - n * p) / sqrt(n * p * (1 - p)) for count, n in [(3, 4), (1, 6), (2, 2)]]
    estimator = fitted(ZScore(level=False), known)
    assert estimator.transform(known).full() == pytest.approx(np.array([[-z[0], z[0]], [-z[1], z[1]]]))
    scores = estimator.decision_function(samples("Q a a"))[0]
    assert -scores == pytest.approx([(z[2] - z[0]) ** 2, (z[2] - z[1]) ** 2])


def test_the_questioned_text_can_count_towards_the_corpus():
    p = 6.1 / 12.2
    z = [(count - n * p) / sqrt(n * p * (1 - p)) for count, n in [(3, 4), (1, 6), (2, 2)]]
    estimator = fitted(ZScore(level=False, count_questioned=True), samples("A a a a b", "B a b b b b b"))
    assert -estimator.decision_function(samples("Q a a"))[0] == pytest.approx(
        [(z[2] - z[0]) ** 2, (z[2] - z[1]) ** 2]
    )


def test_length_does_not_decide_the_z_score_answer():
    # A's texts are as short as the questioned one, which is B's.
    known = samples(
        *(
            f"{author} {prose(style, n, words)}"
            for n in range(3)
            for style, author, words in [(0, "A", 600), (1, "B", 30_000), (2, "C", 30_000)]
        )
    )
    short = prose(1, 9, 600)
    estimator = fitted(ZScore(), known)
    scores = estimator.decision_function(samples(f"Q {short}", f"Q {' '.join([short] * 40)}"))
    assert scores[0] == pytest.approx(scores[1])
    assert estimator.predict(samples(f"Q {short}")) == ["B"]


def test_delta_profiles_join_an_authors_texts():
    # The frequencies of a are 1, 1/2 and 0, with deviation 1/2; A's texts joined give 4/6.
    known = samples("A a a", "A a a b b", "B b b")
    scores = fitted(Delta(), known).decision_function(samples("Q a a a b"))[0]
    assert -scores == pytest.approx([(3 / 4 - 4 / 6) / 0.5, (3 / 4) / 0.5])


def test_pca_agrees_with_scikit_learn_and_keeps_axes_above_five_per_cent():
    known = Samples.whole(documents(authors=4, works=5))
    estimator = fitted(Pca(axes=0), known)
    shares = PCA().fit(scale(estimator.vectoriser_.transform(known))).explained_variance_ratio_
    assert estimator.shares_ == pytest.approx(shares)
    assert estimator.transform(known).shape[1] == (shares > 0.05).sum()


@pytest.mark.parametrize("method", [Delta(), Delta(compare="text"), ZScore(compare="profile")])
def test_savoys_protocol_never_compares_a_text_with_itself(method):
    # Ten texts in ten styles, dealt to two authors: only a leak could put each nearest to its own.
    known = samples(*(f"{'AB'[style % 2]} {prose(style, 0)}" for style in range(10)))
    estimator = fitted(method, known)
    own = (np.arange(10), np.arange(10) % 2)
    assert np.all(estimator.scores_without_own_text()[own] < estimator.decision_function(known)[own])


def test_specific_vocabulary_lists_over_and_under_used_terms():
    known = samples(*[f"A {'upon ' * 30}{'the on ' * 30}"] * 2, *[f"B upon {'the on on ' * 30}"] * 2)
    data = specs.parse("vocabulary", {}).run(Study([sample.document for sample in known])).data["specific"]
    assert (list(data["A"]["over"]), list(data["A"]["under"])) == (["upon"], ["on"])
    assert (list(data["B"]["over"]), list(data["B"]["under"])) == (["on"], ["upon"])


def test_corpus_statistics():
    texts = [sample.document for sample in samples("A a a b", "B a c c c d")]
    figures = specs.parse("describe", {"min_texts": 2}).run(Study(texts)).data["statistics"]
    expected = {
        "Terms": 8,
        "Distinct terms": 4,
        "Terms that occur once": 2,
        "Distinct terms left after pruning": 1,
    }
    assert figures.items() >= (expected | {"Most frequent term": "a (3)", "Mean terms a text": 4}).items()


@pytest.mark.parametrize("level", [False, True])
@pytest.mark.parametrize("compare", ["text", "profile"])
def test_z_score_distances_are_those_of_the_full_table(level, compare, monkeypatch):
    monkeypatch.setattr(zscore_rows, "CELLS_AT_ONCE", 100)
    known = Samples.whole(documents(authors=3, works=4, words=48))
    counts = known.counts(Terms())
    table = counts.matrix.toarray()
    chances = (table.sum(axis=0) + 0.1) / (table.sum() + 0.1 * table.shape[1])
    scores = (table - 48 * chances) / np.sqrt(48 * chances * (1 - chances))

    def levelled(rows):
        return rows / np.sqrt((rows**2).mean(axis=1, keepdims=True)) if level else rows

    scores = levelled(scores)
    references = scores if compare == "text" else levelled(scores.reshape(3, 4, -1).mean(axis=1))
    estimator = fitted(ZScore(level=level, compare=compare, min_texts=1), known)
    found = estimator.distances(estimator.transform(known), estimator.references_)
    assert found == pytest.approx(((scores[:, None] - references) ** 2).mean(axis=2), abs=1e-9)


@pytest.mark.parametrize(("works", "folds"), [(2, 120), (120, 120), (240, 60), (20_000, 10)])
def test_more_works_are_held_out_in_fewer_folds(works, folds):
    assert Delta.most_folds(works, 10**7) == folds
