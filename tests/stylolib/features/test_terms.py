import random

import pytest

from stylolib.features.terms import Terms
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import MANY_TEXTS, Sample, Samples
from stylolib.text.tagging.tagger import tag


def counted(text, language="en", **options):
    tagged = tag(text, language) if options.get("unit") == "lemma" else None
    document = MemoryStore().add(text, name="t", language=language, tagged=tagged)
    counts = Samples.whole([document]).counts(Terms(**options))
    return {term: n for term, n in zip(counts.terms, counts.matrix.toarray()[0], strict=True) if n}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("The cat, the 2 cats.", {}, {"the": 2, "cat": 1, "cats": 1}),
        ("Yes, 2, no", {"punctuation": True, "numbers": True}, {"yes": 1, ",": 2, "2": 1, "no": 1}),
        ("Don't well-known", {}, {"don": 1, "t": 1, "well": 1, "known": 1}),
        ("Don't", {"contractions": "keep"}, {"don't": 1}),
        ("Don't, won't, it's", {"contractions": "expand"}, {"do": 1, "not": 2, "will": 1, "it": 1, "is": 1}),
        ("I, me, we, us", {"merge_pronouns": True}, {"i": 2, "we": 2}),
        ("im aufs", {"language": "de", "contractions": "expand"}, {"in": 1, "dem": 1, "auf": 1, "das": 1}),
        ("daß dass", {"language": "de"}, {"dass": 2}),
        ("daß dass", {"language": "de", "sharp_s": False}, {"dass": 1, "daß": 1}),
        ("She writes and he wrote.", {"unit": "lemma"}, {"she": 1, "write": 2, "and": 1, "he": 1}),
        (
            "Er ist im Haus.",
            {"language": "de", "unit": "lemma", "contractions": "expand", "punctuation": True},
            {"er": 1, "sein": 1, "in": 1, "der": 1, "haus": 1, ".": 1},
        ),
    ],
)
def test_preparation(text, options, expected):
    assert counted(text, **options) == expected


def test_word_list_ranks_by_count_then_alphabet_and_prunes_by_texts():
    store = MemoryStore()
    counts = Samples.whole(store.add(text, name=text) for text in ["z z z b a", "b a c"]).counts(Terms())
    assert counts.most_frequent() == ["z", "a", "b", "c"]
    assert counts.most_frequent(min_samples=2) == ["a", "b"]
    assert counts.frequencies(["b", "absent"]).tolist() == [[1 / 5, 0], [1 / 3, 0]]


def test_samples_keep_their_order_across_documents():
    store = MemoryStore()
    one, two = store.add("a a b", name="1"), store.add("c", name="2")
    counts = Samples([Sample(one, 4, 5), Sample.whole(two), Sample(one, 0, 3)]).counts(Terms())
    assert counts.select(["a", "b", "c"]).toarray().tolist() == [[0, 1, 0], [0, 0, 1], [2, 0, 0]]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"punctuation": True, "numbers": True, "hyphens": True, "contractions": "keep", "sharp_s": False},
        {"contractions": "expand", "merge_pronouns": True},
        {"unit": "character"},
    ],
)
@pytest.mark.parametrize("languages", [["de"], ["de", "en"]])
def test_many_texts_count_as_each_does_alone(options, languages):
    chance, store = random.Random(0), MemoryStore()
    words = ["The", "the", "daß", "Dass", "im", "mir", "me", "won't", "well-known", "well", "12", "!", "Ёж"]
    texts = [
        store.add(" ".join(chance.choices(words, k=3 * n)), name="t", language=chance.choice(languages))
        for n in range(MANY_TEXTS + 5)
    ]
    samples = [part for text in texts for part in equal_parts(Sample.whole(text), 20)]
    together = Samples(samples).counts(Terms(**options))
    assert together.terms == sorted(together.terms)
    for row, sample in enumerate(samples):
        alone = Samples([sample]).counts(Terms(**options))
        assert together.totals[row] == alone.totals[0] == together.matrix[[row]].sum()
        assert together.select(alone.terms)[[row]].toarray().tolist() == alone.matrix.toarray().tolist()


def test_the_beginning_of_a_selection_has_its_own_counts():
    counts = Samples.whole([MemoryStore().add("a b b c c c", name="t")]).counts(Terms())
    selections = ["c", "x", "a"], ["c", "x"], ["c", "b"], []
    found = [counts.select(terms).toarray()[0].tolist() for terms in selections]
    assert found == [[3, 0, 1], [3, 0], [3, 2], []]
