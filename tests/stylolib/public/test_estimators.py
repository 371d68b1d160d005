from collections import Counter

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import stylosite
from stylolib.editions.options import SpellingOptions
from stylolib.public import inputs
from stylolib.reading import intake
from stylolib.text import documents
from tests.building import prose
from tests.shared import CORPORA, SHARED, needs_shared

TEXTS = [prose(style, seed, 1200) for style in range(3) for seed in range(6)]
AUTHORS = [author for author in "ABC" for _ in range(6)]
WORKS = [number // 2 for number in range(18)]


@pytest.fixture(scope="module")
def auto():
    return stylosite.Auto(use_tags=False).fit(TEXTS, AUTHORS, groups=WORKS)


def test_verdicts_are_the_jobs_even_where_something_misleads(auto):
    german = "Der alte Mann ging mit seinem Hund durch die Stadt, und die Kinder sahen ihm lange nach. " * 40
    asked = {
        "usual": prose(1, 50, 1200),
        "outsider": prose(11, 50, 1200),
        "copy": TEXTS[0],
        "german": german,
        "capitals": prose(1, 51, 1200).upper(),
        "short": prose(1, 52, 12),
    }
    verdicts = auto.verdicts(asked)
    results = stylosite.attribute(TEXTS, AUTHORS, groups=WORKS, questioned=asked, method=auto).data["results"]
    assert verdicts["verdict"].tolist() == [result["verdict"] for result in results]
    assert verdicts["candidate"].tolist() == [result["author"] for result in results]
    assert verdicts["doubt"].tolist() == [result.get("doubt", "") for result in results]
    assert verdicts["verdict"].tolist() == ["attributed", "none-of-these", *["inconclusive"] * 4]
    assert verdicts["probability"].isna().tolist() == [False] * 2 + [True] * 4

    assert auto.predict_proba([asked["usual"]])[0] == pytest.approx(
        [results[0]["probabilities"][a] for a in "ABC"]
    )
    with pytest.warns(UserWarning, match="none of the candidates"):
        auto.predict_proba([asked["outsider"]])
    for name in ("copy", "german", "capitals", "short"):
        with pytest.raises(stylosite.Refusal, match=f"no probability for “{name}”"):
            auto.predict_proba({name: asked[name]})


def test_probabilities_need_works_to_calibrate_on():
    one_work_each = stylosite.Auto(use_tags=False).fit(TEXTS, AUTHORS, groups=AUTHORS)
    assert one_work_each.predict([prose(1, 50)]).tolist() == ["B"]
    with pytest.raises(stylosite.Refusal, match="too few to calibrate"):
        one_work_each.predict_proba([prose(1, 50)])
    assert not hasattr(stylosite.Delta(), "predict_proba")


def test_two_classes_give_one_score_that_favours_the_second():
    model = stylosite.Delta().fit(TEXTS[:12], np.array(AUTHORS[:12]) == "B")
    scores = model.decision_function([prose(0, 50), prose(1, 50)])
    assert scores[0] < 0 < scores[1]
    assert roc_auc_score([False, True], scores) == 1


def test_groups_are_routed_to_the_splitter_and_to_fit():
    with sklearn.config_context(enable_metadata_routing=True):
        tested = cross_validate(
            make_pipeline(FunctionTransformer(), stylosite.Delta()),
            TEXTS,
            AUTHORS,
            params={"groups": WORKS},
            cv=stylosite.WorkSplitter(3),
            return_estimator=True,
        )
    assert tested["test_score"].tolist() == [1, 1, 1]
    for pipeline in tested["estimator"]:
        assert list(Counter(text.work for text in pipeline[-1].known_).values()) == [2] * 6


def test_a_search_reads_and_tags_each_string_once(monkeypatch):
    texts, calls = [prose(style, 200 + seed, 120) for style in (0, 1) for seed in range(3)], Counter()
    for module, name in ((intake, "tokenise"), (documents, "tokenise"), (documents, "tag")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *given, real=real, name=name: calls.update([name]) or real(*given)
        )
    grid = {"mfw": np.array([10, 30]), "unit": ["form", "lemma"]}
    GridSearchCV(stylosite.Delta(), grid, cv=3, error_score="raise").fit(texts, list("AAABBB"))
    assert calls == {"tokenise": 6, "tag": 6}


def test_no_more_than_so_many_characters_are_kept(monkeypatch):
    monkeypatch.setattr(inputs, "_recent", inputs._Recent())
    monkeypatch.setattr(inputs, "CHARACTERS_KEPT", 20_000)
    assert stylosite.Delta().fit(TEXTS, AUTHORS).score(TEXTS, AUTHORS) == 1
    assert 0 < sum(document.characters for document in inputs._recent._documents.values()) <= 20_000


def test_a_search_in_two_processes_finds_what_one_finds(tmp_path):
    for number, (author, text) in enumerate(zip(AUTHORS, TEXTS, strict=True)):
        (tmp_path / f"{author}_Work{number}.txt").write_text(text)
    corpus = stylosite.read(tmp_path)
    searches = [
        GridSearchCV(stylosite.Delta(), {"mfw": [2, 30]}, cv=stylosite.WorkSplitter(3), n_jobs=jobs)
        for jobs in (1, 2)
    ]
    one, two = (search.fit(corpus, corpus.authors).cv_results_["mean_test_score"] for search in searches)
    assert one.tolist() == two.tolist()
    assert one[1] == 1


def test_transformers_suit_a_regularised_classifier_as_they_come():
    features = make_union(stylosite.WordFrequencies(), stylosite.WordLengths())
    lopsided = slice(0, 9)
    scores = cross_val_score(make_pipeline(features, LinearSVC()), TEXTS[lopsided], AUTHORS[lopsided], cv=3)
    assert scores.tolist() == [1, 1, 1]


def test_frequencies_of_strings_that_are_cleaned_as_on_the_site():
    words = stylosite.WordFrequencies(standardise=False, punctuation=True, word_list=["find", '"', "—"])
    table = words.set_output(transform="pandas").fit_transform(["“We ﬁnd it--or find none”", '"We find it"'])
    assert table.to_dict("list") == {"find": [2 / 9, 1 / 5], '"': [2 / 9, 2 / 5], "—": [1 / 9, 0]}


def test_a_transformer_takes_only_the_options_that_bear_on_it():
    common = {"language", "standardise", *SpellingOptions.model_fields}
    assert stylosite.RewriteRules().get_params().keys() == {"top_rules", "skip_rules", *common}
    assert stylosite.Hapaxes().get_params().keys() == common
    assert {"mfw", "culling", "ngram"} <= stylosite.WordFrequencies().get_params().keys()


@needs_shared
def test_z_scores_give_stylos_delta():
    wanted = pd.read_csv(SHARED / "reference/stylo/distance_delta.csv", index_col=0)
    terms = pd.read_csv(SHARED / "reference/stylo/frequencies.csv", index_col=0).columns
    corpus = stylosite.read(CORPORA / "federalist")[[f"{name}.txt" for name in wanted.index]]
    scores = stylosite.WordFrequencies(word_list=list(terms), mfw=len(terms)).fit_transform(corpus)
    assert squareform(pdist(scores, "cityblock")) / len(terms) == pytest.approx(wanted.to_numpy(), abs=0.03)


def test_random_samples_do_not_depend_on_a_strings_place():
    model = stylosite.Delta(sampling="random", sample_size=200).fit(TEXTS, AUTHORS)
    asked = [prose(0, 50), prose(1, 50)]
    assert model.decision_function(asked)[1].tolist() == model.decision_function(asked[1:])[0].tolist()


@pytest.mark.parametrize(
    ("texts", "authors", "reason"),
    [
        (TEXTS[0], AUTHORS, "not a single one"),
        (TEXTS, AUTHORS[1:], "18 texts but 17 authors"),
        (TEXTS, None, "give each text's author"),
        (TEXTS, [*AUTHORS[1:], None], "“known text 17” has no author"),
        (TEXTS, [*AUTHORS[1:], np.nan], "“known text 17” has no author"),
        (TEXTS, ["A"] * 18, "at least 2 authors"),
        ([*TEXTS[1:], np.nan], AUTHORS, "of the type float"),
        ([*TEXTS[1:], " "], AUTHORS, "“known text 17” cannot be used"),
        ([*TEXTS[1:], __file__], AUTHORS, "the name of a file"),
        (set(TEXTS), AUTHORS, "of the type set"),
        ([], [], "no texts"),
        (CountVectorizer().fit_transform(TEXTS), AUTHORS, "counts their features itself"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_is_a_value_error_that_says_why(texts, authors, reason):
    with pytest.raises(ValueError, match=reason):
        stylosite.Delta().fit(texts, authors)


def test_a_bad_parameter_is_refused_at_fit():
    with pytest.raises(stylosite.Refusal, match="mfw cannot be “0”"):
        stylosite.Delta(mfw=0).fit(TEXTS, AUTHORS)


def test_the_splitter_keeps_works_and_copies_together_and_every_author_in_training():
    texts, authors, works = [*TEXTS, TEXTS[0], prose(3, 0)], [*AUTHORS, "B", "D"], [*WORKS, 20, 21]
    splitter = stylosite.WorkSplitter(3)
    folds = list(splitter.split(texts, authors, works))
    assert len(folds) == splitter.get_n_splits(texts, authors, works) == 3
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(19))
    for training, test in folds:
        assert {works[row] for row in training}.isdisjoint(works[row] for row in test)
        assert {authors[row] for row in training} == set("ABCD")
        assert (0 in test) == (18 in test)
    vectors = stylosite.WordFrequencies().fit_transform(TEXTS)
    assert [test.tolist() for _, test in splitter.split(vectors, AUTHORS, WORKS)] == [
        test.tolist() for _, test in splitter.split(TEXTS, AUTHORS, WORKS)
    ]
    with pytest.raises(ValueError, match="No work can be held out"):
        splitter.split(TEXTS, AUTHORS, AUTHORS)


def test_copies_flatter_scikit_learns_splitter_but_not_ours():
    """All the texts are in one style, so the labels mean nothing."""
    texts, authors = [prose(0, seed, 300) for seed in range(24)] * 2, list("ABCD") * 12
    nearest = stylosite.Delta(compare="text")
    theirs = cross_val_score(nearest, texts, authors, groups=range(48), cv=GroupKFold(5))
    assert theirs.mean() > 0.9
    assert cross_val_score(nearest, texts, authors, cv=stylosite.WorkSplitter(5)).mean() < 0.5
