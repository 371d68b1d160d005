"""The counting and the classifier behind `auto`."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from stylolib.editions.levelling import Levelling
from stylolib.editions.typists import Typing
from stylolib.features.hashed import columns_of
from stylolib.methods.auto import Auto, known, lexicon, regression, streams
from stylolib.methods.auto.blocks import Blocks
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.relevance import relevance
from stylolib.methods.auto.streams import Preparation, Stream
from stylolib.methods.auto.views import grammar, labels, marks, words
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Sample, Samples
from stylolib.text.tagging.tagger import tag
from tests.building import documents, prose


def sample_of(text, **options):
    return Sample.whole(MemoryStore().add(text, name="text.txt", **options))


def preparation(*, tags=False, common=()):
    texts = documents()
    return Preparation(
        Levelling(texts, Auto()), Typing(texts, "editor"), False, tags, tags, frozenset(common)
    )


def read(texts):
    samples = Samples.whole(texts)
    return Known.read(samples, np.unique(samples.authors, return_inverse=True)[1], preparation())


def fitted(texts):
    samples = Samples.whole(texts)
    return Auto().estimator().fit(samples, samples.authors)


def test_case_names_and_numbers_are_taken_out():
    stream = Stream(sample_of("Then I met Holmes, Watson and l’homme in 1887. So"), preparation())
    assert " ".join(stream.words.values()) == "then i met ¤ , ¤ and l ′ homme in 0 . so"


def test_the_tagger_tells_german_nouns_from_names():
    text = "Maria sah den Hund in Berlin."
    stream = Stream(sample_of(text, language="de", tagged=tag(text, "de")), preparation(tags=True))
    assert " ".join(stream.words.values()) == "¤ sah den hund in ¤ ."


def terms(view, text, **options):
    sample = sample_of(text, tagged=tag(text, "en"))
    return Counter(int(n) for runs in view(Stream(sample, preparation(**options))) for n in runs.hashes)


@pytest.mark.parametrize("tags", [False, True])
def test_each_line_is_blind_to_what_the_others_read(tags):
    text, options = (
        "She saw the walls, and he walked slowly.",
        {"tags": tags, "common": ["she", "the", "and", "he", "in"]},
    )
    other_subject, other_marks = (
        "She saw the hills, and he talked slowly.",
        "She saw the walls; and he walked slowly!",
    )
    for view in (grammar, labels, marks):
        assert terms(view, text, **options) == terms(view, other_subject, **options)
    for view in (words, grammar):
        assert terms(view, text, **options) == terms(view, other_marks, **options)
    assert terms(words, text, **options) != terms(words, other_subject, **options)
    assert terms(marks, text, **options) != terms(marks, other_marks, **options)
    assert bool(terms(labels, text, **options)) == tags


def test_blocks_hold_the_roots_of_the_counts_of_their_own_runs():
    text = prose(0, 0, 500)
    pieces = equal_parts(sample_of(text), 250)
    blocks = Blocks.count(pieces, preparation())
    for row, piece in enumerate(pieces):
        tokens = piece.text.lower().replace(".", " .").split()
        spelt = " ".join(tokens) + " "
        expected = (
            (token for token in tokens if token != "."),
            (spelt[at : at + 5] for at in range(len(spelt) - 4)),
            pairwise(tokens),
        )
        for table, runs in zip(blocks.views, expected, strict=False):
            assert sorted(table.values[[row]].data ** 2) == pytest.approx(
                sorted(Counter(runs).values()), rel=1e-5
            )


def test_a_habit_outweighs_a_topic_of_the_same_frequency():
    store = MemoryStore()
    texts = []
    for author in "AB":
        for work in range(3):
            passages = [prose(0, ord(author) * 1000 + work * 100 + n, 240) for n in range(30)]
            if author == "A":
                passages = [f"{passage} habit." for passage in passages]
                passages[work] += " topic." * 30
            texts.append(store.add(" ".join(passages), name=f"{author}{work}", author=author))
    corpus = read(texts)
    table = corpus.blocks.views[0]
    _, weights = relevance(table.values, corpus.layout)
    habit, topic = weights[
        columns_of(words(Stream(sample_of("habit topic"), preparation()))[0].hashes, table.terms)
    ]
    assert habit > 10 * topic


def test_the_regression_is_scikit_learns_ridge():
    corpus = read(documents(works=2, words=1500))
    table, layout = corpus.blocks.views[2], corpus.layout
    rows = table.values.toarray() * np.sqrt(relevance(table.values, layout)[1])
    targets = np.eye(3)[layout.authors]
    ridge = Ridge(alpha=regression.RIDGE * rows.var(axis=0).sum()).fit(rows, targets)
    ours = regression.Regression.fit(table, layout, 1500)
    margins = ours.margins(table)
    assert margins - margins.mean(axis=0) == pytest.approx(
        ridge.predict(rows) - targets.mean(axis=0), abs=1e-3
    )
    assert ours.overlap == pytest.approx(ridge.coef_ @ ridge.coef_.T, rel=0.1)


def test_dropping_an_author_by_formula_is_like_never_having_known_them():
    texts = documents(authors=5, works=2, words=2000)
    questioned = Samples(equal_parts(sample_of(prose(0, 99, 3000)), 250))
    full = fitted(texts).model_
    blocks = Blocks.count(list(questioned), fitted(texts).known_.preparation)
    by_formula = full.measure(blocks, np.zeros(len(questioned), int)).as_outsider[:, 0, 1:]
    by_refitting = fitted(texts[2:]).decision_function(questioned)
    assert np.corrcoef(by_formula.ravel(), by_refitting.ravel())[0, 1] > 0.9


def test_twenty_times_the_text_does_not_win_the_other_authors_passages():
    store = MemoryStore()
    texts = [
        store.add(prose(style, work, 15_000 if style == 0 else 750), name=f"{style}{work}", author=str(style))
        for style in range(3)
        for work in range(2)
    ]
    questioned = Samples(sample_of(prose(style, 50 + n, 120)) for style in range(3) for n in range(20))
    right = fitted(texts).predict(questioned) == np.repeat(["0", "1", "2"], 20)
    assert right.reshape(3, 20).mean(axis=1).min() >= 0.9


def test_past_the_limit_only_the_largest_author_is_sampled(monkeypatch):
    monkeypatch.setattr(known, "MOST_WORDS", 15_000)
    store = MemoryStore()
    corpus = read(
        [store.add(prose(n, 0, size), name=str(n), author=str(n)) for n, size in enumerate([30_000, 4800])]
    )
    assert np.bincount(corpus.layout.authors, corpus.layout.sizes) * 250 == pytest.approx(
        [10_200, 4800], rel=0.25
    )
    assert max(sample.end for sample in corpus.samples) > 0.6 * corpus.samples[0].document.characters


def test_lost_punctuation_does_not_pass_for_style():
    store = MemoryStore()
    texts = [store.add(prose(0, n, 1200).replace(".", ""), name=str(n), author="A") for n in range(2)]
    texts += [store.add(prose(1, n, 1200), name=str(n), author="B") for n in range(2)]
    text = prose(0, 50).lower()
    with_marks, without = fitted(texts).decision_function(
        Samples(map(sample_of, [text, text.replace(".", "")]))
    )
    assert with_marks.tolist() == without.tolist()
    assert with_marks.argmax() == 0


def test_a_script_without_spaces_or_case():
    def chinese(style, seed):
        weights = np.random.default_rng(style).dirichlet(np.full(30, 2.0))
        return "".join(
            np.random.default_rng(seed).choice(
                list("的一是不了人我在有他这中大来上个们到说国和地也子时道出，。！"), 800, p=weights
            )
        )

    store = MemoryStore()
    texts = [store.add(chinese(n % 3, n), name=str(n), author=str(n % 3), language="zh") for n in range(6)]
    questioned = Samples(sample_of(chinese(style, 10 + style), language="zh") for style in range(3))
    assert fitted(texts).predict(questioned).tolist() == ["0", "1", "2"]


def test_the_known_texts_alone_decide_whether_tags_are_used():
    store, text = MemoryStore(), "He came. " * 60
    first, second = (store.add(text, name=n, author=n, tagged=tag(text, "en")) for n in "AB")
    polish = store.add("Przyszedł.", name="q", language="pl")
    assert Auto().to_tag([first, second, polish]) == [first, second]
    assert Auto(use_tags=False).to_tag([first, second]) == []
    assert Auto().to_tag([first, store.add("Przyszedł.", name="C", author="C", language="pl")]) == []
    assert Auto(most_tagged=240).to_tag([first, second, polish]) == [first, second]
    assert Auto(most_tagged=239).to_tag([first, second]) == []


def test_texts_counted_together_have_the_counts_of_each_alone():
    texts = ["Well, I met", "Holmes; then, Watson and", "", "so on and so forth. Yes, yes!", prose(0, 0, 400)]
    pieces = [piece for text in texts for piece in equal_parts(sample_of(text), 250)]
    pieces[3] = pieces[3].words(1, 6)
    together = Blocks.count(pieces, preparation(common=["and"]))
    for row, piece in enumerate(pieces[:4]):
        for joint, alone in zip(
            together.views, Blocks.count([piece], preparation(common=["and"])).views, strict=True
        ):
            own = joint.values[[row]].tocsr()
            assert joint.terms[own.indices].tolist() == alone.terms.tolist()
            assert own.data.tolist() == alone.values.data.tolist()


NOUNS, VERBS = ("Hund", "Mann", "Baum", "Wagen"), ("sah", "fand", "rief", "trug")


def with_lexicon(monkeypatch, language, order=1):
    """Each of three authors has a name of their own."""
    monkeypatch.setattr(streams, "FEWEST_WORDS_FOR_LEXICON", 1000)
    monkeypatch.setattr(lexicon, "CLASSES", 6)
    random, store = np.random.default_rng(0), MemoryStore()
    texts = [
        store.add(
            " ".join(f"{name} {random.choice(VERBS)} den {random.choice(NOUNS)}." for _ in range(300)),
            name=name,
            author=name,
            language=language,
        )
        for name in ("Anna", "Otto", "Emil")
    ]
    return fitted(texts[::order]).preparation_


@pytest.mark.parametrize(("language", "expected"), [("de", "¤ sah den hund ."), ("en", "¤ sah den ¤ .")])
def test_much_known_text_tells_names_with_no_tagger(monkeypatch, language, expected):
    stream = Stream(sample_of("Anna sah den Hund.", language=language), with_lexicon(monkeypatch, language))
    assert " ".join(stream.words.values()) == expected


def test_words_that_stand_in_like_places_share_a_class(monkeypatch):
    numbers = with_lexicon(monkeypatch, "de").classes.numbers
    nouns, verbs = ({numbers[word.lower()] for word in words} for words in (NOUNS, VERBS))
    assert nouns.isdisjoint(verbs)
    assert min(len(nouns), len(verbs)) == 1
    assert with_lexicon(monkeypatch, "de", order=-1).classes.numbers == numbers


def test_more_words_are_held_out_in_fewer_folds():
    assert [Auto.most_folds(36, words) for words in (0, 300_000, 500_000, 10**7)] == [10, 10, 6, 4]
