import re
from dataclasses import replace

import numpy as np
import pytest

from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.questions.groups import ByField
from stylolib.text.documents import MemoryStore, authors_of
from tests.building import documents, prose
from tests.shared import CORPORA, needs_shared


def run(kind, texts, **options):
    job, study = specs.parse(kind, options), Study(texts)
    job.check(study)
    return job.run(study)


def charts(report):
    return {
        block.title: block for section in report.sections for block in section.blocks if block.kind == "chart"
    }


def with_fields(texts, **fields):
    return [
        replace(text, fields={name: own[n] for name, own in fields.items() if own[n]})
        for n, text in enumerate(texts)
    ]


def test_grouping_finds_the_authors_in_every_picture():
    report = run("cluster", documents(questioned=[1]))
    assert report.answer[0].startswith("For 9 of 9 texts")
    assert len(charts(report)) == 8
    groups = np.array([*"AAABBBCCC", "B"])
    for points in (report.data["pca"]["points"], report.data["network"]["positions"]):
        apart = np.linalg.norm(np.array(points)[:, None] - points, axis=2) + 1e9 * np.eye(10)
        assert (groups[apart.argmin(axis=1)] == groups).all()


def test_loadings_are_correlations_with_the_axes():
    data = run("cluster", documents(), pictures="pca").data
    first = np.array(data["frequencies"])[:, 0]
    expected = [np.corrcoef(first, axis)[0, 1] for axis in np.array(data["pca"]["points"]).T]
    assert data["pca"]["loadings"][data["terms"][0]] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("options", [{}, {"linkage": "nj", "distance": "labbe", "pca_matrix": "covariance"}])
def test_three_unlabelled_texts_can_be_grouped_even_if_two_are_copies(options):
    store = MemoryStore()
    texts = [store.add(prose(style, 0), name="same.txt") for style in (0, 0, 1)]
    data = run("cluster", texts, **options).data
    assert data["texts"] == ["same_1", "same_2", "same_3"]
    assert data["distances"][0][1] == 0


def test_a_heat_map_of_many_samples_is_averaged():
    report = run("cluster", documents(), sampling="consecutive", sample_size=50, pictures="heatmap")
    assert len(report.data["texts"]) == 108
    assert len(charts(report)["Heat map of the distances"].spec["data"]["values"]) == 100


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("cluster", {"colour_by": "genre"}, "No text has the field “genre”"),
        ("cluster", {"consensus_mfw": "1-9999:1"}, "at most 200"),
        ("cluster", {"sampling": "overlapping", "overlap": 2000}, "less than the sample size"),
        ("contrast", {"group": "Z"}, "choose from A, B and C"),
        ("contrast", {"group": "A", "against": "author=a"}, "share"),
        ("contrast", {"segment": 601}, "shorter segments"),
        ("sweep", {"mfw": "1-200:1", "culling": "0-50:10"}, "shorten them"),
    ],
)
def test_refusals_name_the_cause(kind, options, cause):
    with pytest.raises(Refusal, match=cause):
        run(kind, documents(), **options)


@pytest.mark.parametrize(
    ("zeta", "preferred", "avoided"),
    [
        ("craig", {"only": 1, "more": 0.5}, {"less": -0.75}),
        ("eder", {"more": 0.5 / 1.5}, {"less": -0.75 / 1.25}),
    ],
)
def test_zeta_by_hand(zeta, preferred, avoided):
    store = MemoryStore()

    def text(genre, *segments):
        words = " ".join(f"{own}{' pad' * (50 - len(own.split()))}" for own in segments)
        return store.add(words, name=genre or "q", fields={"genre": genre})

    texts = [
        text("ode", "only more less", "only more more", "only more", "only more"),
        text("tale", "less more", "less more", "less", "less"),
        text("", "questioned only", "questioned"),
    ]
    data = run("contrast", texts, group="genre=ode", segment=50, zeta=zeta).data
    assert data["groups"] == ["genre=ode", "genre=tale"]
    assert (data["preferred"], data["avoided"]) == (pytest.approx(preferred), pytest.approx(avoided))


def test_markers_of_groups_that_do_not_differ_fail_the_held_out_test():
    texts = with_fields(documents(authors=1, works=20, words=500), side="xy" * 10)
    test = run("contrast", texts, group="side=x", segment=50, threshold=0.02).data["validation"]
    assert test["total"] == 200
    assert test["correct"] < 120


@needs_shared
@pytest.mark.parametrize("characters", [28_000, 100_000])
def test_markers_recognise_a_small_group_set_against_a_large_one(characters):
    store = MemoryStore()
    texts = [
        store.add(file.read_text()[:characters], name=file.name, author=file.name.partition("_")[0])
        for file in sorted((CORPORA / "novels-en").glob("*.txt"))
    ]
    answers = [run("contrast", texts, group=author).answer[-1] for author in authors_of(texts)[:4]]
    right, tested = np.sum([list(map(int, re.findall(r"\d+", answer)[:2])) for answer in answers], axis=0)
    assert right / tested > 0.75


def test_a_sweep_finds_the_settings_that_work():
    methods = "delta,knn,nsc,naive-bayes,logistic,svm"
    data = run("sweep", documents(), mfw="1,30", distances="dist.delta", methods=methods, folds=3).data
    assert len(data["settings"]) == 12
    assert {setting["accuracy"] for setting in data["settings"] if setting["mfw"] == 30} == {1}
    assert data["accuracy"] == 1


def test_the_nested_estimate_is_not_flattered_by_luck():
    """The labels are random, so the truth is one half."""
    texts, found = documents(authors=1, works=40, words=120), []
    for seed in range(6):
        labels = np.random.default_rng(seed).permutation(["A", "B"] * 20).tolist()
        labelled = [replace(text, author=label) for text, label in zip(texts, labels, strict=True)]
        data = run(
            "sweep", labelled, mfw="2-38:6", distances="burrows,canberra", compare="text", folds=3
        ).data
        found.append((data["accuracy"], data["best"]["accuracy"]))
    nested, top = np.mean(found, axis=0)
    assert nested == pytest.approx(0.5, abs=0.06)
    assert top > 0.58


def test_classifying_by_a_field_holds_out_whole_authors_where_it_can():
    texts = with_fields(documents(works=2), school=["x", "x", "x", "", "y", "y"])
    found = ByField(classify_by="School").classified(Study(texts))
    assert [(text.author, text.work) for text in found.known] == [
        ("x", "A"),
        ("x", "A"),
        ("x", "B"),
        ("y", "C_0.txt"),
        ("y", "C_1.txt"),
    ]
    assert [text.name for text in found.questioned] == ["B_1.txt"]


def test_a_questioned_neighbour_is_no_miss():
    answer = run("cluster", documents(works=2, questioned=[0, 1, 2] * 4), pictures="dendrogram").answer[0]
    assert answer.startswith("For 6 of 6 texts, the nearest labelled text")
