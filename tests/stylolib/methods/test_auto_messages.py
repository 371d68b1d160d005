"""`auto` on messages, and on what writers typed themselves."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

import stylosite
from benchmarks import messages as benchmark
from stylolib.methods.auto import Auto, short_model
from stylolib.methods.auto.short_views import SHORT_VIEWS
from stylolib.public.inputs import as_documents, gathered, labelled
from stylolib.reports.schema import Table
from stylolib.text.samples import Samples
from tests.building import WORDS, prose
from tests.shared import needs_shared
from tests.typing_habits import HABITS, message, messages

TRUTH = [writer for writer in HABITS for _ in range(10)]


def right(results):
    return sum(result["author"] == writer for result, writer in zip(results, TRUTH, strict=True))


def fitted(texts, authors, **options):
    known = [text for text in gathered(labelled(as_documents(texts, "en"), authors, None)) if text.author]
    samples = Samples.whole(known)
    return Auto(use_tags=False, **options).estimator().fit(samples, samples.authors)


def asked(*texts):
    return Samples.whole(gathered(as_documents(texts, "en")))


@pytest.fixture(scope="module")
def result():
    return stylosite.attribute(*messages(), language="en")


def test_typing_alone_tells_writers_apart_and_the_result_says_so(result):
    assert right(result.data["results"]) == 30
    assert result.data["typing"] == {"by": "writer", "levelled": []}
    assert result.data["results"][0]["lines"]["typing"]["author"] == "A"


def test_an_editors_typing_counts_for_nothing():
    data = stylosite.attribute(*messages(), language="en", typing="editor", closed_set=True).data
    assert right(data["results"]) < 18
    assert not any(result["verdict"] == "attributed" for result in data["results"])


def test_the_evidence_quotes_the_typing_with_each_writers_rate(result):
    tables = [table for table in result.report.blocks(Table) if "constructions" in table.title]
    rows = [dict(zip(tables[10].columns, row, strict=True)) for row in tables[10].plain_rows()]
    dots = next(row for row in rows if row["Construction"] == "....")
    # Once in each of B's messages of 30 words.
    assert [dots[key] for key in ("Rate here", "B's rate", "A's rate")] == pytest.approx(
        [1000 / 30] * 2 + [0]
    )
    assert "«.... »" in dots["Example"]


def test_one_writers_device_does_not_win_everybodys_messages():
    habits = {
        "A": lambda words: " ".join(words).replace("it", "it’s") + "… :)",
        "B": lambda words: " ".join(words).replace("it", "it's") + "... :)",
        "C": lambda words: " ".join(words).replace("it", "it's") + "... :)",
    }
    texts, authors = messages(habits=habits)
    texts[-30:] = map(benchmark.on_a_phone, texts[-30:])
    results = stylosite.attribute(texts, authors, language="en", closed_set=True).data["results"]
    assert sum(result["author"] == "A" for result in results) < 18
    assert not any(result["verdict"] == "attributed" for result in results)


def test_the_machines_are_liblinears_on_tf_idf(monkeypatch):
    monkeypatch.setattr(short_model, "TOLERANCE", 0.001)
    texts = [prose(style, seed, 24) for style in range(3) for seed in range(30)]
    estimator = fitted(texts, list(np.repeat(list("ABC"), 30)))
    model, known = estimator.model_.short, estimator.known_
    total = sum(SHORT_VIEWS[view].weight for view in model.views)
    counts = {
        view: known.blocks.stretches.views[view].with_terms(own.terms) for view, own in model.views.items()
    }
    vectors = np.hstack(
        [
            TfidfTransformer(sublinear_tf=True).fit_transform(own.astype(float)).toarray()
            * (SHORT_VIEWS[view].weight / total) ** 0.5
            for view, own in counts.items()
        ]
    )
    plain = LinearSVC(C=short_model.COST, intercept_scaling=short_model.INTERCEPT**0.5, tol=1e-6)
    expected = plain.fit(vectors, known.layout.authors).decision_function(vectors)
    expected = short_model.SCALE * (expected - expected.mean(axis=1, keepdims=True))
    assert estimator.model_.measure(known.blocks).parts[:, 0] == pytest.approx(expected, abs=0.03)


def test_lists_quotations_and_lost_typing_are_never_firm():
    estimator = fitted(*messages())
    own = " ".join(message("B", seed) for seed in (2000, 2001, 2002))
    addresses = " ".join(f"Desk{letter}x/Office{letter}y...." for letter in WORDS) + " :)"
    texts = asked(
        own, own.replace(" the ", " > the ").replace(" a", " > a").replace(" t", " > t"), addresses, "ok"
    )
    answers = [replace(answer, closed_set=True) for answer in estimator.answers(texts)]
    assert [answer.reason and answer.reason.label for answer in answers] == [
        None,
        "not the writer's own sentences",
        "not the writer's own sentences",
        "too short",
    ]
    (answer,) = estimator.answers(asked(f"<html><p>{own}</p></html>"))
    assert answer.reason.label == "typing lost"


def test_a_stop_list_and_a_replacement_table_reach_messages():
    habits = {
        "A": lambda words: " ".join(words[:8]) + " colour :)",
        "B": lambda words: " ".join(words[:8]) + " color :)",
    }
    texts, authors = messages(each=60, habits=habits)
    for options, is_told in (
        ({}, True),
        ({"replacements": "colour, color"}, False),
        ({"stop_list": "colour, color"}, False),
    ):
        results = stylosite.attribute(texts, authors, language="en", **options).data["results"]
        assert ([result["author"] for result in results] == TRUTH[:20]) == is_told


@needs_shared
def test_real_tweets_are_attributed_better_than_by_a_plain_svm():
    known, questioned = benchmark.tweets()
    writers = sorted({author for author, _ in known})[5:12]
    case = [[pair for pair in own if pair[0] in writers] for own in (known, questioned)]
    texts, svm_errors, errors, _, _, firm, wrong, _ = benchmark.figures(*case)
    assert errors < svm_errors
    assert firm >= texts / 3
    assert wrong <= 0.03 * firm
