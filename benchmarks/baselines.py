"""The standard methods that `auto` is measured against. Each maps known texts and passages to authors."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import regex
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler
from sklearn.svm import LinearSVC

from benchmarks.novels import passages
from stylolib.methods.base import Method
from stylolib.methods.delta import CosineDelta, Delta
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples

Predict = Callable[[Sequence[Sample]], NDArray[np.str_]]
Learner = Callable[[Sequence[Document]], Predict]

TRAINING_WORDS = 1000


def of_method(method: Method, known: Sequence[Document]) -> Predict:
    samples = method.cut(known)
    estimator = method.estimator().fit(samples, samples.authors)
    return lambda tested: estimator.predict(Samples(tested))


def trigram_svm(known: Sequence[Document]) -> Predict:
    blocks = _blocks(known)
    model = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(3, 3), max_features=3000, use_idf=False, norm="l1"),
        StandardScaler(with_mean=False),
    )
    vectors = model.fit_transform(_texts(blocks)).toarray()
    mean = vectors.mean(axis=0)
    svm = LinearSVC(random_state=0).fit(vectors - mean, Samples(blocks).authors)
    return lambda tested: svm.predict(model.transform(_texts(tested)).toarray() - mean)


def pan_ensemble(known: Sequence[Document]) -> Predict:
    """Logistic regressions on character, distorted-character and word n-grams, with a soft vote."""
    blocks = _blocks(known)
    vectoriser = partial(TfidfVectorizer, sublinear_tf=True, min_df=0.05, lowercase=False)
    views = (
        vectoriser(analyzer="char", ngram_range=(3, 4)),
        vectoriser(analyzer="char", ngram_range=(3, 4), preprocessor=partial(regex.sub, r"[A-Za-z\d]", "*")),
        vectoriser(ngram_range=(1, 3), token_pattern=r"\w+", lowercase=True),
    )
    dense = FunctionTransformer(lambda vectors: vectors.toarray().astype(np.float32))
    models = [
        make_pipeline(view, MaxAbsScaler(), dense, PCA(0.99), LogisticRegression(max_iter=1000))
        for view in views
    ]
    for model in models:
        model.fit(_texts(blocks), Samples(blocks).authors)
    return lambda tested: models[0].classes_[
        sum(model.predict_proba(_texts(tested)) for model in models).argmax(axis=1)
    ]


def _blocks(known: Sequence[Document]) -> list[Sample]:
    """Where every text is shorter than a block, the texts themselves."""
    return passages(known, TRAINING_WORDS) or list(Samples.whole(known))


def _texts(samples: Sequence[Sample]) -> list[str]:
    return [" ".join(sample.text.split()) for sample in samples]


BASELINES: dict[str, Learner] = {
    "Burrows's Delta, 500 words": partial(of_method, Delta(mfw=500)),
    "Cosine Delta, 2,000 words": partial(of_method, CosineDelta(mfw=2000)),
    "linear SVM, 3,000 character trigrams": trigram_svm,
    "PAN 2018-style n-gram ensemble": pan_ensemble,
}
