"""Nearest shrunken centroids, naive Bayes and logistic regression. No author is favoured for having more text."""

from abc import abstractmethod
from typing import ClassVar, Literal, Self

import numpy as np
import scipy
from numpy.typing import NDArray
from pydantic import Field

from stylolib.cautions import caution
from stylolib.features.options import BlockSize, MostFrequent, VectorOptions
from stylolib.methods.base import Attributor, Method
from stylolib.methods.nearest import Standardiser
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Samples


class Classifier(Attributor):
    spec: VectorOptions

    def fit(self, known: Samples, authors: NDArray[np.str_]) -> Self:
        self.classes_, owners = np.unique(authors, return_inverse=True)
        self.vectoriser_ = self.spec.vectoriser().fit(known)
        return self.fit_vectors(self.vectoriser_.transform(known), owners)

    def decision_function(self, samples: Samples) -> Floats:
        return self.scores(self.vectoriser_.transform(samples))

    @abstractmethod
    def fit_vectors(self, vectors: Floats, owners: Indices) -> Self: ...

    @abstractmethod
    def scores(self, vectors: Floats) -> Floats: ...


def _means(vectors: Floats, owners: Indices) -> Floats:
    return np.array([vectors[owners == owner].mean(axis=0) for owner in range(owners.max() + 1)])


class CentroidsClassifier(Classifier):
    """Tibshirani, Hastie, Narasimhan and Chu (2002)."""

    spec: ShrunkenCentroids

    def __init__(self, spec: ShrunkenCentroids) -> None:
        self.spec = spec

    def fit_vectors(self, vectors: Floats, owners: Indices) -> Self:
        self.varies_ = Standardiser().fit(vectors).varies_
        vectors = vectors[:, self.varies_]
        means, overall, sizes = _means(vectors, owners), vectors.mean(axis=0), np.bincount(owners)
        within = np.sqrt(((vectors - means[owners]) ** 2).sum(axis=0) / max(len(vectors) - len(sizes), 1))
        # With one sample an author, there is no spread within authors to go by.
        self.spread_ = within + np.median(within) if np.median(within) > 0 else vectors.std(axis=0, ddof=1)
        errors = np.sqrt(1 / sizes - 1 / len(vectors))[:, None] * self.spread_
        departures = (means - overall) / errors
        # Shrinking every departure to nothing would leave all the authors alike.
        shrinkage = min(self.spec.shrinkage, np.abs(departures).max() / 2)
        self.centroids_ = overall + errors * np.sign(departures) * np.maximum(
            np.abs(departures) - shrinkage, 0
        )
        return self

    def scores(self, vectors: Floats) -> Floats:
        return (
            -scipy.spatial.distance.cdist(
                vectors[:, self.varies_] / self.spread_, self.centroids_ / self.spread_, "sqeuclidean"
            )
            / 2
        )


class ShrunkenCentroids(VectorOptions, Method):
    """Takes the nearest author's mean, once the terms that hardly tell authors apart are shrunk away."""

    name: ClassVar[str] = "nsc"
    title: ClassVar[str] = "Nearest shrunken centroids"

    mfw: MostFrequent = 1000
    shrinkage: float = Field(
        0.3,
        ge=0,
        le=100,
        title="Shrinkage",
        description="In standard errors; more leaves fewer terms in play.",
    )

    def estimator(self, *, seed: int = 0) -> CentroidsClassifier:
        return CentroidsClassifier(self)


class BayesClassifier(Classifier):
    spec: NaiveBayes

    def __init__(self, spec: NaiveBayes) -> None:
        self.spec = spec

    def fit_vectors(self, vectors: Floats, owners: Indices) -> Self:
        self.scale_ = Standardiser().fit(vectors)
        if self.spec.likelihood == "multinomial":
            # A tenth of the corpus's rates is mixed in, so that one unseen word cannot rule an author out.
            rates = (0.9 * _means(vectors, owners) + 0.1 * vectors.mean(axis=0))[:, self.scale_.varies_]
            self.log_rates_ = scipy.special.log_softmax(np.log(np.maximum(rates, 1e-12)), axis=1)
            return self
        scores = self.scale_.transform(vectors)
        self.means_, sizes = _means(scores, owners), np.bincount(owners)[:, None]
        # Each author's variance is helped out by two samples' worth of the corpus's, which is 1.
        self.variances_ = (sizes * _means((scores - self.means_[owners]) ** 2, owners) + 2) / (sizes + 1)
        return self

    def scores(self, vectors: Floats) -> Floats:
        if self.spec.likelihood == "multinomial":
            return vectors[:, self.scale_.varies_] @ self.log_rates_.T
        scores = self.scale_.transform(vectors)
        deviances = [
            ((scores - mean) ** 2 / variance + np.log(variance)).mean(axis=1)
            for mean, variance in zip(self.means_, self.variances_, strict=True)
        ]
        return -np.column_stack(deviances) / 2


class NaiveBayes(VectorOptions, Method):
    """Takes the author under whose rates the text's words are likeliest, as if each were chosen alone."""

    name: ClassVar[str] = "naive-bayes"
    title: ClassVar[str] = "Naive Bayes"

    mfw: MostFrequent = 1000
    likelihood: Literal["multinomial", "gaussian"] = Field(
        "multinomial",
        title="Likelihood",
        description="Model the words drawn, or each frequency as a bell curve, which is stylo's way.",
    )

    def estimator(self, *, seed: int = 0) -> BayesClassifier:
        return BayesClassifier(self)


class LogisticClassifier(Classifier):
    spec: Logistic

    def __init__(self, spec: Logistic) -> None:
        self.spec = spec

    def fit_vectors(self, vectors: Floats, owners: Indices) -> Self:
        from sklearn.linear_model import LogisticRegression

        self.scale_ = Standardiser().fit(vectors)
        scores = self.scale_.transform(vectors)
        # Scaling the penalty makes one setting suit five features and five thousand.
        model = LogisticRegression(
            alpha=self.spec.penalty * scores.shape[1] / 10, class_weight="balanced", max_iter=500
        )
        self.model_ = model.fit(scores, owners)
        if model.n_iter_.max() >= model.max_iter:
            caution("The logistic regression stopped short of its best weights: raise the penalty.")
        return self

    def scores(self, vectors: Floats) -> Floats:
        scores = self.model_.decision_function(self.scale_.transform(vectors))
        return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores


class Logistic(VectorOptions, Method):
    """Learns a weight for each term and author from blocks of the known texts."""

    name: ClassVar[str] = "logistic"
    title: ClassVar[str] = "Logistic regression"
    max_folds: ClassVar[int] = 10

    mfw: MostFrequent = 2000
    block: BlockSize = 1000
    penalty: float = Field(
        1, ge=0.001, le=1000, title="Penalty", description="Higher values keep the weights smaller."
    )

    def estimator(self, *, seed: int = 0) -> LogisticClassifier:
        return LogisticClassifier(self)
