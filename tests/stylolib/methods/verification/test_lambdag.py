import numpy as np
import pytest
from lambdag import LambdaGMethod
from lambdag.language_models.kneser_ney import KneserNeyLanguageModel

from stylolib.editions.levelling import Levelling
from stylolib.editions.options import EditionOptions
from stylolib.methods.verification.kneser_ney import END, START, LogSum, Sentences
from stylolib.methods.verification.lambdag import LambdaG, lambda_terms
from stylolib.methods.verification.masking import Mask
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Sample
from stylolib.text.tagging.tagger import tag
from tests.building import documents


def random_sentences(seed, number, symbols=6):
    random = np.random.default_rng(seed)
    return [tuple((2 + random.zipf(1.6, random.integers(1, 16)) % symbols).tolist()) for _ in range(number)]


def laid_out(sentences, order):
    return Sentences(np.concatenate([[START, *sentence, END] for sentence in sentences]), order)


def log_probabilities(sentences, training, positions):
    terms = LogSum(sentences, positions)
    terms.add(sentences.positions(training))
    return terms.total()


def test_a_bigram_model_by_hand():
    # Trained on "a b" and "a". Continuations: a 1, b 1, END 2 of 4; with the unknown symbol, 4 types.
    sentences = laid_out([(2, 3), (2,), (2, 4)], 2)
    found = 10 ** log_probabilities(sentences, np.arange(2), sentences.positions(np.array([2])))
    unknown = 0.75 * 3 / 4 / 4
    a, end = 0.25 / 4 + unknown, 1.25 / 4 + unknown
    assert found == pytest.approx([1, (1.25 + 0.75 * a) / 2, 0.75 * 2 * unknown / 2, end])


@pytest.mark.parametrize(("order", "seed"), [(2, 0), (3, 1), (5, 2), (10, 3), (10, 4)])
def test_probabilities_equal_the_lambdag_packages(order, seed):
    training, tested = random_sentences(seed, 5 + 30 * seed), random_sentences(seed + 9, 20, symbols=9)
    oracle = KneserNeyLanguageModel(order, discount=0.75)
    for sentence in training:
        oracle.fit(sentence)
    tested += training[:2]
    sentences = laid_out(tested + training, order)
    positions = sentences.positions(np.arange(len(tested)))
    found = log_probabilities(sentences, len(tested) + np.arange(len(training)), positions)
    expected = np.concatenate([oracle.probabilities(sentence) for sentence in tested])
    assert 10 ** found[sentences.stream[positions] != START] == pytest.approx(expected, rel=1e-9)


def test_the_score_equals_the_lambdag_packages_for_the_same_seed():
    known, pool, tested = random_sentences(1, 20), random_sentences(2, 70, 8), random_sentences(3, 10)
    oracle = LambdaGMethod("tokens", 10, "kneser_ney", False, True, 30, random_seed=7)
    sentences = laid_out(known + pool + tested, 10)
    positions = sentences.positions(np.arange(90, 100))
    terms = lambda_terms(sentences, np.arange(20), np.arange(20, 90), positions, np.random.default_rng(7))
    assert terms.sum() == pytest.approx(oracle._lambdag_score(known, tested, pool), rel=1e-9)


def test_a_passage_gets_the_terms_that_its_tokens_have_in_the_whole_text():
    *known, text = documents(questioned=[0])
    tested = [Sample.whole(text), *equal_parts(Sample.whole(text), 130)]
    model = LambdaG(list(map(Sample.whole, known)), tested, Levelling(known, EditionOptions()), tagged=False)
    [whole] = model.terms(range(3), range(3, 9), [0], np.random.default_rng(0))
    parts = model.terms(range(3), range(3, 9), range(1, len(tested)), np.random.default_rng(0))
    assert len(whole) == len(text.words)
    assert np.concatenate(parts) == pytest.approx(whole)
    assert whole.sum() > 0


def masked(text, training, *, tagged):
    store = MemoryStore()
    added = [
        store.add(each, name=str(number), author=str(number), tagged=tag(each, "en") if tagged else None)
        for number, each in enumerate([text, *training])
    ]
    return Mask(list(map(Sample.whole, added[1:])), Levelling(added[1:], EditionOptions()), tagged=tagged)(
        added[0]
    )


def test_masking_keeps_grammar_and_hides_names_and_topic():
    training = ["Emma said it very slowly.", "Emma said very little."]
    result = masked("“Emma painted the very old boats,” she said.", training, tagged=True)
    assert " ".join(result.symbols.values()) == '" PROPN VERB the very ADJ NOUN , " she said .'


def test_without_a_tagger_words_that_few_authors_use_are_masked():
    training = ["Kot jest w domu.", "Pies jest w lesie.", "Ptak jest na niebie. Ptak, ptak, ptak."]
    result = masked("Ptak jest w domu – «tak». Jest!", training, tagged=False)
    assert " ".join(result.symbols.values()) == 'WORD jest w WORD — " WORD " . jest !'
    assert result.sentences.tolist() == [0, 9]


def test_a_text_without_full_stops_still_has_sentences():
    assert masked("so on " * 250, ["so on"], tagged=False).sentences.tolist() == [0, 200, 400]
