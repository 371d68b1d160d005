import csv
from collections import Counter

import numpy as np
import pytest

from stylolib.features.terms import Terms
from stylolib.methods.delta import Delta
from stylolib.methods.distances import TITLES, labbe
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.reading.files import read
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from tests.building import documents
from tests.shared import CORPORA, SHARED, needs_shared

STYLO = "delta argamon eder wurzburg simple manhattan euclidean canberra cosine minmax entropy"


@pytest.fixture(scope="module")
def federalist():
    store = MemoryStore()
    paths = sorted((CORPORA / "federalist").glob("*.txt"))
    return [store.add(read(path.name, path.read_bytes()).text, name=path.name) for path in paths]


@needs_shared
@pytest.mark.parametrize("name", STYLO.split())
def test_distances_from_the_raw_files_equal_stylos(federalist, name):
    job = specs.parse("cluster", {"distance": f"dist.{name}", "mfw": 100, "pictures": "dendrogram"})
    data = job.run(Study(federalist)).data
    (_, *texts), *rows = csv.reader(
        (SHARED / f"reference/stylo/distance_{name}.csv").read_text().splitlines()
    )
    order = [data["texts"].index(text.removesuffix(".txt")) for text in texts]
    expected = np.array([row[1:] for row in rows], float)
    assert np.abs(np.array(data["distances"])[np.ix_(order, order)] - expected).max() < 1e-6


def counts_of(*texts):
    store = MemoryStore()
    return Samples.whole(store.add(text, name="t") for text in texts).counts(Terms())


def test_labbe_by_hand():
    # Halved, the second has a 1, b 0.5, d 2, e 0.5: (|2-1| + |1-0.5| + |1-0| + |0-2|) / (4 + 1 + 2).
    assert labbe(counts_of("a a b c"), counts_of("a a b d d d d e"))[0, 0] == pytest.approx(4.5 / 7)


def test_labbe_follows_its_definition_whichever_text_is_longer():
    random = np.random.default_rng(0)
    bags = [random.choice(list("abcdefghijklmnop"), size) for size in (5, 12, 12, 30, 61)]
    counts = counts_of(*map(" ".join, bags))
    for (row, column), distance in np.ndenumerate(labbe(counts, counts)):
        short, long = sorted((bags[row], bags[column]), key=len)
        found, shrunk = Counter(short), {w: n * len(short) / len(long) for w, n in Counter(long).items()}
        kept = {word for word, count in shrunk.items() if count >= 1}
        apart = sum(abs(found[word] - shrunk.get(word, 0)) for word in kept | set(found))
        assert distance == pytest.approx(min(apart / (len(short) + sum(shrunk[word] for word in kept)), 1))


@pytest.mark.parametrize("compare", ["profile", "text"])
@pytest.mark.parametrize("distance", TITLES)
def test_every_distance_attributes_and_leaves_one_out(distance, compare):
    *known, questioned = documents(questioned=[1])
    samples = Samples.whole(known)
    estimator = Delta(distance=distance, compare=compare).estimator().fit(samples, samples.authors)
    assert estimator.predict(Samples.whole([questioned])).tolist() == ["B"]
    assert estimator.scores_without_own_text().argmax(axis=1).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert estimator.explain(Samples.whole([questioned]), [])[0].blocks[0].kind == "chart"


def test_a_result_is_named_after_its_distance():
    assert (Delta.title, Delta(distance="eder").title) == ("Burrows's Delta", "Eder's Delta")
