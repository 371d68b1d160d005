import numpy as np
import pytest
import vl_convert
from pydantic import ValidationError

from stylolib.errors import Refusal
from stylolib.features.catalogue import SetOptions
from stylolib.methods.svm import Svm
from stylolib.questions.base import Study
from stylolib.questions.blockwise.base import BlockFold
from stylolib.questions.blockwise.controls import Controls
from stylolib.questions.blockwise.feature_grid import FeatureGrid
from stylolib.questions.blockwise.learning_curve import LearningCurve
from stylolib.questions.blockwise.telling_bigrams import TellingBigrams
from stylolib.questions.replication.bronte import Bronte
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Samples
from stylolib.validation.cross_validation import validate
from tests.parsed import JOINED, PLAIN, document, two_authors, written


def run(experiment, texts):
    experiment.check(Study(texts))
    return experiment.run(Study(texts))


def habits_by_work():
    """Each author has one work in each habit, so only a leak between folds can tell the authors apart."""
    store = MemoryStore()
    marks = ["Oh/UH", "Very/RB well/RB", "Who/WP", "To/TO go/VB"]
    return [
        document(*written(f"{mark} ./.", n), store=store, name=f"{n}.txt", author="AB"[n % 2])
        for n, mark in enumerate(marks)
    ]


def test_the_grid_has_every_row_and_size_with_nested_intervals():
    data = run(FeatureGrid(blocks=(300, 150), combination=("tags", "marks")), two_authors()).data
    assert len(data["accuracy"]) == 14
    assert data["accuracy"]["label-bigrams"] == data["accuracy"]["combination"] == {"300": 1, "150": 1}
    narrow, wide = data["intervals"]["all"]["300"].values()
    assert wide[0] < narrow[0] < 1


def test_works_are_held_out_unless_the_papers_protocol_is_named():
    def accuracy(**options):
        grid = FeatureGrid(rows=("label-bigrams",), blocks=(100,), **options)
        return run(grid, habits_by_work()).data["accuracy"]["label-bigrams"]["100"]

    assert accuracy() < 0.7
    assert accuracy(protocol="k-fold") > 0.9


def test_the_grid_scores_as_the_method_does():
    texts, method = habits_by_work(), Svm(features=("all",), block=100)
    data = run(FeatureGrid(rows=("all",), blocks=(100,)), texts).data
    assert data["accuracy"]["all"]["100"] == validate(method, method.cut(texts)).accuracy


def test_a_fold_chooses_its_terms_from_training_blocks_alone():
    fold, sets = (
        BlockFold(Samples.whole(two_authors(1)), np.array([0]), np.array([1])),
        SetOptions().sets_named(["tags"]),
    )
    fold.vectors(sets, fold.test)
    assert "DT" in fold.terms[sets[0]]
    assert "CC" not in fold.terms[sets[0]]


def test_an_author_with_one_work_is_named_as_untested():
    report = run(FeatureGrid(rows=("tags",), blocks=(200,)), two_authors()[:3])
    assert "Joiner" in report.sections[0].blocks[-1].text


def test_telling_bigrams_are_the_planted_ones_and_link_to_their_sentences():
    texts = two_authors()
    report = run(TellingBigrams(blocks=(200,), top=8), texts)
    found = {row["bigram"]: row for row in report.data["bigrams"]}
    assert (found["cc c"]["author"], found["vbd nx"]["author"]) == ("Joiner", "Plain")
    assert found["cc c"]["description"] == "coordinating conjunction followed by clause"
    assert found["cc c"]["others_rate"] == 0
    links = [row[2] for row in report.sections[1].blocks[0].rows if row[0] == "cc c"]
    assert [link.text for link in links] == ["He ran , ⟦and they followed⟧ ."] * 2
    assert {texts[link.document].text[link.start : link.end] for link in links} == {
        "He ran , and they followed ."
    }
    assert links[0].document != links[1].document


def test_learning_curves_grow_to_all_the_training_blocks():
    report = run(
        LearningCurve(rows=("label-bigrams",), blocks=(50,), protocol="k-fold", folds=2), habits_by_work()
    )
    curve = report.data["curves"]["50"]
    assert curve["training_blocks"][0] == 2
    assert curve["training_blocks"] == sorted(curve["training_blocks"])
    assert curve["accuracy"]["label-bigrams"][0] < 0.8 < curve["accuracy"]["label-bigrams"][-1]
    assert "Blocks learned from" in vl_convert.vegalite_to_svg(report.sections[0].blocks[0].spec)


def test_controls_find_a_change_within_a_work_and_nothing_in_random_groups():
    changing = document(*written(PLAIN, 0, 500), *written(JOINED, 1, 430), author="A")
    data = run(Controls(blocks=(50, 5000), folds=4), [changing]).data["controls"]
    assert data["halves"]["50"] > 0.9
    assert data["random"] == pytest.approx({"50": 0.5}, abs=0.08)


@pytest.mark.parametrize(
    ("experiment", "texts", "cause"),
    [
        (FeatureGrid(), two_authors(1), "only one work"),
        (LearningCurve(), two_authors()[:2], "at least 2 authors"),
        (FeatureGrid(protocol="k-fold", blocks=(9000,)), two_authors(1), "shorter blocks"),
        (TellingBigrams(kernel="radial"), two_authors(), "linear kernel"),
        (Controls(), two_authors(), "20 blocks of 200 words"),
        (
            Bronte(),
            [document(PLAIN, name="villette.txt"), document(PLAIN, work="Agnes Grey")],
            "add The Tenant",
        ),
    ],
)
def test_refusals(experiment, texts, cause):
    with pytest.raises(Refusal, match=cause):
        run(experiment, texts)


def test_a_grid_needs_a_row():
    with pytest.raises(ValidationError, match="at least one feature set"):
        FeatureGrid(rows=())


def test_the_pilots_novels_are_found_by_name_whatever_their_labels():
    store = MemoryStore()
    habits = {
        "emma.txt": PLAIN,
        "Sense-and-Sensibility.txt": PLAIN,
        "X_DavidCopperfield.txt": JOINED,
        "Z.txt": PLAIN,
    }
    texts = [document(*written(habit, name, 700), store=store, name=name) for name, habit in habits.items()]
    assert Bronte().to_tag(texts) == texts[:3]
    assert run(Bronte(shuffles=1), texts).data["accuracy"]["label-bigrams"]["1000"] == 1
