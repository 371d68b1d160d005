import numpy as np
import pytest

from stylolib.methods.classifiers import NaiveBayes, ShrunkenCentroids
from stylolib.methods.delta import Neighbours
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from tests.building import documents


def test_shrunken_centroids_by_hand():
    # Both columns have a pooled deviation of 2 ** 0.5, doubled by their median; with m = 1/2, a standard
    # error is 2 ** 0.5. Departures of 5 and 0.5 from the overall mean shrink to 5 - 2 ** 0.5 and nothing.
    vectors = np.array([[0, 0], [2, 2], [10, 1], [12, 3]], float)
    fitted = ShrunkenCentroids(shrinkage=1).estimator().fit_vectors(vectors, np.array([0, 0, 1, 1]))
    assert fitted.centroids_ == pytest.approx(np.array([[1 + 2**0.5, 1.5], [11 - 2**0.5, 1.5]]))


@pytest.mark.parametrize("works", [1, 3])
@pytest.mark.parametrize(
    "method", [NaiveBayes(likelihood="gaussian"), NaiveBayes(), ShrunkenCentroids(shrinkage=100)]
)
def test_classifiers_cope_with_one_work_and_extreme_options(method, works):
    *known, questioned = documents(works=works, questioned=[2], words=1500)
    samples = Samples.whole(known)
    assert method.estimator().fit(samples, samples.authors).predict(Samples.whole([questioned])).tolist() == [
        "C"
    ]


@pytest.mark.parametrize(("neighbours", "author"), [(1, "Z"), (2, "Z"), (3, "A")])
def test_neighbours_vote_and_the_nearest_breaks_a_tie(neighbours, author):
    store = MemoryStore()

    def text(share, author=None):
        return store.add("x " * share + "y " * (10 - share), name=f"t{share}", author=author)

    known = Samples.whole([text(2, "Z"), text(3, "A"), text(4, "A"), text(9, "Z")])
    estimator = Neighbours(neighbours=neighbours, distance="manhattan").estimator().fit(known, known.authors)
    assert estimator.predict(Samples.whole([text(1)])).tolist() == [author]
