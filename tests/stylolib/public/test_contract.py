"""What every public classifier and transformer promises."""

import inspect
import pickle
from functools import partial
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.utils import estimator_checks

import stylosite
from stylolib.editions.options import SpellingOptions
from stylolib.features.catalogue import FeatureName
from stylolib.public import inputs
from stylolib.public.classifiers import CLASSIFIERS, CalibratedClassifier, TextEstimator
from stylolib.public.transformers import SETS, TRANSFORMERS
from stylolib.questions.limits import LimitOptions
from stylolib.questions.registry import METHODS
from tests.building import WORDS, prose
from tests.plays import verse

TEXTS = [prose(style, seed, 300) for style in range(3) for seed in range(2)]
AUTHORS = list("AABBCC")
ASKED = [prose(2, 9, 300), prose(0, 9, 300)]

# These ask how an estimator treats columns of numbers.
NOT_FOR_TEXT = [
    "n_features_in",
    "transformer_general",
    "transformer_data",
    "sparse",
    "fit1d",
    "fit2d_predict1d",
    "positive_only",
    "array_api",
]
ABOUT_LABELS = ["check_supervised_y_2d", "check_requires_y_none"]

every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)
every_transformer = pytest.mark.parametrize("name", TRANSFORMERS)


def test_every_method_and_feature_set_is_offered():
    assert {kind.method for kind in CLASSIFIERS.values()} == set(METHODS.values())
    assert set(SETS) == set(get_args(FeatureName))
    assert len(set(stylosite.__all__)) == len(stylosite.__all__)


def spelt(row):
    """A text in which two words share each column's value."""
    shares = np.round(12 / (1 + np.exp(5 - (row[:10] + 10) % 20 / 2))).astype(int)
    return " ".join(f"{WORDS[2 * n]} " * k + f"{WORDS[2 * n + 1]} " * (12 - k) for n, k in enumerate(shares))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*CLASSIFIERS, "WordFrequencies", "WordLengths"])
def test_scikit_learns_own_checks(name, monkeypatch):
    """They skip an estimator of texts, so its input is declared numeric here, and each row is spelt out."""
    named, tags = inputs.named, TextEstimator.__sklearn_tags__

    def numeric_tags(self):
        found = tags(self)
        # Without validation of the number of columns, that is.
        found.input_tags.two_d_array = found.no_validation = True
        return found

    monkeypatch.setattr(TextEstimator, "__sklearn_tags__", numeric_tags)
    monkeypatch.setattr(inputs, "named", lambda rows, noun: named(map(spelt, np.asarray(rows, float)), noun))
    # The checks ask for the training texts' probabilities, which it rightly refuses.
    monkeypatch.delattr(CalibratedClassifier, "predict_proba")
    estimator = getattr(stylosite, name)(language="en", **({"use_tags": False} if name == "Auto" else {}))
    checks = {}
    for _, check in estimator_checks.estimator_checks_generator(estimator):
        checks.setdefault(getattr(check.func, "func", check.func).__name__, check)
    if is_classifier(estimator):
        checks |= {title: partial(getattr(estimator_checks, title), name) for title in ABOUT_LABELS}
    applying = [check for title, check in checks.items() if not any(part in title for part in NOT_FOR_TEXT)]
    assert len(applying) >= 20
    for check in applying:
        check(clone(estimator))


@every_classifier
def test_a_classifiers_parameters_are_its_specs_fields(name):
    kind = getattr(stylosite, name)
    assert kind().get_params() == {
        **kind.method().model_dump(),
        **LimitOptions().model_dump(),
        **SpellingOptions().model_dump(),
        "seed": 0,
        "language": "",
    }
    assert all(f"\n{parameter} : " in kind.__doc__ for parameter in inspect.signature(kind).parameters)
    with pytest.raises(TypeError, match="no parameter “mfws”"):
        kind(mfws=1)


@every_classifier
def test_a_classifier_agrees_with_the_job_whatever_holds_the_texts_and_labels(name):
    model = getattr(stylosite, name)()
    results = stylosite.attribute(TEXTS, AUTHORS, questioned=ASKED, method=model).data["results"]
    scores = np.array([[result["scores"][author] for author in "ABC"] for result in results])
    assert model.fit(TEXTS, AUTHORS).predict(ASKED).tolist() == ["C", "A"]
    assert model.decision_function(np.array(ASKED)) == pytest.approx(scores, abs=1e-6)
    assert model.verdicts(ASKED)["candidate"].tolist() == ["C", "A"]

    # As strings these labels would sort otherwise, and the index is no guide to the order.
    labels = pd.Series([2, 2, 10, 10, 100, 100], index=range(6, 0, -1))
    numbered = pickle.loads(pickle.dumps(clone(model).fit(pd.Series(TEXTS), labels)))
    assert numbered.predict(pd.DataFrame({"text": ASKED})).tolist() == [100, 2]
    assert numbered.verdicts(ASKED)["candidate"].tolist() == [100, 2]
    assert numbered.decision_function(ASKED) == pytest.approx(scores, abs=1e-2)


@every_transformer
def test_a_transformer_names_its_columns_and_treats_each_text_alone(name):
    transformer = getattr(stylosite, name)().set_output(transform="pandas")
    texts = [verse(n // 2, n, 30) for n in range(6)] if name.startswith(("Rhyme", "Line")) else TEXTS
    table = transformer.fit_transform(texts)
    assert table.shape[0] == 6
    assert table.columns.is_unique
    assert np.isfinite(table.to_numpy()).all()
    assert table.mean().to_numpy() == pytest.approx(0, abs=1e-6)
    alone = pickle.loads(pickle.dumps(transformer)).transform(texts[3:4])
    assert alone.to_numpy() == pytest.approx(table[3:4].to_numpy())
    assert clone(transformer).get_params() == transformer.get_params()
