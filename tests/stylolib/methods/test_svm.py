import numpy as np
import pytest

from stylolib.errors import Refusal
from stylolib.methods import machine as machines
from stylolib.methods.machine import Machine, MachineOptions, Training
from stylolib.methods.svm import Svm, evenness
from stylolib.text.documents import MemoryStore
from tests.parsed import JOINED, PLAIN, document, two_authors, written


def clouds(centres, sizes, seed=0):
    random = np.random.default_rng(seed)
    vectors = np.vstack([random.normal(c, 1, (n, len(c))) for c, n in zip(centres, sizes, strict=True)])
    return vectors, np.repeat(list("ABC"[: len(sizes)]), sizes)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "radial"])
def test_each_kernel_separates_three_authors(kernel):
    centres = np.eye(3) * 8
    machine = Machine(MachineOptions(kernel=kernel)).fit(Training(*clouds(centres, [30] * 3)), [3])
    assert machine.predict(centres).tolist() == ["A", "B", "C"]


def test_only_a_curved_boundary_encloses_an_author():
    vectors, groups = clouds([[-8], [0], [8]], [50, 100, 50])
    authors = np.where(groups == "B", "inner", "outer")
    for kernel, low, high in (("linear", 0.3, 0.7), ("radial", 0.97, 1), ("polynomial", 0.97, 1)):
        machine = Machine(MachineOptions(kernel=kernel)).fit(Training(vectors, authors), [1])
        assert low <= (machine.predict(vectors) == authors).mean() <= high


def test_a_prolific_author_gains_no_ground():
    machine = Machine(MachineOptions()).fit(Training(*clouds([[0], [2]], [3000, 100])), [1])
    assert machine.predict(np.array([[0.8], [1.2]])).tolist() == ["A", "B"]


def test_weights_skip_constant_columns_and_ignore_units():
    vectors, authors = clouds([[0, 0, 0], [0, 3, 0]], [200, 200])
    weights = Machine(MachineOptions()).fit(Training(vectors * [0, 1e-6, 1e6], authors), [3]).weights()
    assert weights[1, 0] == 0
    assert weights[1, 1] == -weights[0, 1] > 4 * abs(weights[1, 2])


def test_a_machine_on_some_columns_is_one_that_never_saw_the_others():
    vectors, authors = clouds(np.eye(3, 6) + np.eye(3, 6, 3), [60] * 3)
    some = Machine(MachineOptions()).fit(Training(vectors, authors), [2, 4], np.repeat([0, 1], [2, 4]))
    alone = Machine(MachineOptions()).fit(Training(vectors[:, 2:], authors), [4])
    assert some.scores(vectors) == pytest.approx(alone.scores(vectors[:, 2:]), abs=1e-4)
    assert not some.weights()[:, :2].any()


def test_too_many_blocks_for_a_kernel_are_refused(monkeypatch):
    monkeypatch.setattr(machines, "MOST_KERNEL_BLOCKS", 10)
    with pytest.raises(Refusal, match="at most 10 blocks"):
        Machine(MachineOptions(kernel="radial")).fit(Training(*clouds([[0], [2]], [6, 6])), [1])


def test_evenness_compares_works_whatever_their_length():
    frequencies = np.array([[1, 0, 0], [3, 0, 0], [2, 5, 0], [2, 0, 0]], float)
    assert evenness(frequencies, np.array([0, 0, 1, 2])) == pytest.approx([1, 1 / 3, 0])


def test_a_characters_name_counts_for_less_than_a_habit():
    store = MemoryStore()
    works = [
        ("A", "upon upon on Tom"),
        ("A", "upon upon on so"),
        ("B", "upon on on so"),
        ("B", "upon on on so"),
    ]
    texts = [store.add(text, name=str(n), author=author) for n, (author, text) in enumerate(works)]

    def name_against_habit(spec):
        known = spec.cut(texts)
        fitted = spec.estimator().fit(known, known.authors)
        weights = dict(zip(fitted.vectoriser_.names_, fitted.machine_.weights()[0], strict=True))
        return weights["tom"] / weights["upon"]

    assert 0 < name_against_habit(Svm()) < name_against_habit(Svm(discount_topics=False)) / 4


def test_words_need_no_tagger():
    store, spec = MemoryStore(), Svm(block=50)
    texts = [
        store.add(text * 40, name=name, author=author, language="pl")
        for name, author, text in [
            ("a", "A", "Ala ma kota. "),
            ("b", "B", "Ola ma psa. "),
            ("q", None, "Ma psa. "),
        ]
    ]
    known = spec.cut(texts[:2])
    assert not spec.needs_tags(texts)
    assert spec.estimator().fit(known, known.authors).answers(spec.cut(texts[2:]))[0].author == "B"


def test_a_text_by_two_hands_is_attributed_block_by_block():
    texts, spec = two_authors(), Svm(features=("label-bigrams",), block=200)
    mixed = document(*written(PLAIN, 1, 150), *written(JOINED, 2, 60), store=texts[0].store)
    known = spec.cut(texts)
    shaded, decided = spec.estimator().fit(known, known.authors).explain(spec.cut([mixed]), [])
    labels = [stretch.label for stretch in shaded.blocks[0].stretches]
    assert (labels[:4], labels[-1]) == (["Plain"] * 4, "Joiner")
    assert decided.blocks[0].rows[0][2] == "Plain"
