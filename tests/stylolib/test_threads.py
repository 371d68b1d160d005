import pickle
import threading

import pytest

from stylolib import threads
from stylolib.methods.auto import Auto
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.text.samples import Samples
from stylolib.threads import in_threads, on_cores
from tests.building import documents


def test_items_run_side_by_side_and_keep_their_order():
    both = threading.Barrier(2, timeout=10)
    with on_cores(lambda: 2):
        assert in_threads(lambda n: (both.wait(), n)[1], range(6), words=10**6) == list(range(6))


@pytest.mark.parametrize(("cores", "words"), [(1, 10**6), (8, 1000)])
def test_one_core_or_little_text_takes_no_thread(cores, words):
    with on_cores(lambda: cores):
        found = in_threads(lambda _: threading.current_thread(), range(3), words=words)
    assert set(found) == {threading.current_thread()}


@pytest.mark.parametrize(
    ("kind", "options"),
    [("attribute", {}), ("attribute", {"typing": "writer"}), ("verify", {}), ("rolling", {})],
)
def test_the_numbers_are_the_same_on_any_count_of_cores(monkeypatch, kind, options):
    monkeypatch.setattr(threads, "FEWEST_WORDS", 0)
    results = []
    for cores in (1, 3):
        with on_cores(lambda cores=cores: cores):
            texts = documents(authors=4, works=3, words=1000, questioned=[0])
            results.append(specs.parse(kind, options).run(Study(texts)).data)
    assert results[0] == results[1]


def test_what_a_model_has_read_before_changes_no_score():
    texts = documents(questioned=[0, 1])
    known, (first, second) = Samples.whole(texts[:-2]), (Samples.whole([text]) for text in texts[-2:])
    model = Auto().estimator().fit(known, known.authors)
    fresh = pickle.loads(pickle.dumps(model))
    model.decision_function(first)
    assert model.decision_function(second).tolist() == fresh.decision_function(second).tolist()
