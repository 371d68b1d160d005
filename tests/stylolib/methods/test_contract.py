"""What every registered method promises."""

import pytest

from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import MethodExperiment, Study
from stylolib.questions.registry import EXPERIMENTS, METHODS
from stylolib.text.documents import MemoryStore
from tests.building import documents, prose

pytestmark = pytest.mark.parametrize("name", METHODS)


def attribute(name, texts):
    experiment = specs.parse("attribute", {"method": name})
    experiment.check(Study(texts))
    return experiment.run(Study(texts)).data["results"]


def test_it_finds_plainly_different_authors_and_repeats_itself(name):
    results = attribute(name, documents(questioned=[2, 0], words=1200))
    assert [result["author"] for result in results] == ["C", "A"]
    assert all(result["author"] == max(result["scores"], key=result["scores"].get) for result in results)
    assert results == attribute(name, documents(questioned=[2, 0], words=1200))


def test_an_answer_does_not_depend_on_the_other_questioned_texts(name):
    (alone,) = attribute(name, documents(questioned=[1]))
    among_others = attribute(name, documents(questioned=[1, 0, 7]))[0]
    assert alone["scores"] == pytest.approx(among_others["scores"], abs=1e-5)
    assert alone.get("verdict") == among_others.get("verdict")


def test_no_held_out_work_reaches_fit(name, monkeypatch):
    kind = type(METHODS[name]().estimator())
    fit, predict, trained_on, tested = kind.fit, kind.predict, {}, []

    def recording_fit(self, known, authors):
        trained_on[id(self)] = {sample.document.work for sample in known}
        return fit(self, known, authors)

    def checking_predict(self, samples):
        works = {sample.document.work for sample in samples}
        assert not works & trained_on[id(self)]
        tested.extend(works)
        return predict(self, samples)

    monkeypatch.setattr(kind, "fit", recording_fit)
    monkeypatch.setattr(kind, "predict", checking_predict)
    specs.parse("evaluate", {"method": name}).run(Study(documents(authors=2)))
    assert len(tested) == len(set(tested)) == 6


def test_one_known_text_an_author_is_enough(name):
    (result,) = attribute(name, documents(authors=2, works=1, questioned=[1], words=1200))
    assert result["author"] == "B"
    assert result.get("verdict") != "attributed"


def test_one_author_is_refused(name):
    with pytest.raises(Refusal, match="at least 2 authors, and the texts have only A"):
        attribute(name, documents(authors=1, questioned=[0]))


@pytest.mark.parametrize("known", [["1 2", "3 4"], ["same", "same"], [prose(0, 0), prose(1, 0)]])
def test_nothing_to_go_on_gives_a_refusal_or_no_confidence(name, known):
    store = MemoryStore()
    texts = [store.add(text, name=f"{n}.txt", author=str(n)) for n, text in enumerate(known)]
    try:
        (result,) = attribute(name, [*texts, store.add("zyx", name="q.txt")])
    except Refusal:
        return
    assert result.get("verdict") != "attributed"
    assert all(abs(score) < float("inf") for score in result["scores"].values())


def test_the_spec_is_documented_and_round_trips(name):
    method = METHODS[name]
    assert all(field.title and field.description for field in method.model_fields.values())
    for kind, experiment in EXPERIMENTS.items():
        if issubclass(experiment, MethodExperiment):
            assert not experiment.model_fields.keys() & method.model_fields.keys()
            parsed = specs.parse(kind, {"method": name})
            assert specs.parse(kind, specs.flatten(parsed)) == parsed
