import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylolib.text.tokens import Tokens
from stylolib.text.words import tokenise, word_mask


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Don't say 'well-known' - 1787!", ["Don't", "say", "'", "well-known", "'", "-", "1787", "!"]),
        ("Zażółć gęślą jaźń.", ["Zażółć", "gęślą", "jaźń", "."]),
        ("Μῆνιν ἄειδε, θεά", ["Μῆνιν", "ἄειδε", ",", "θεά"]),
        ("кто-то пришёл", ["кто-то", "пришёл"]),
        ("كَتَبَ الوَلَدُ،", ["كَتَبَ", "الوَلَدُ", "،"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा", "।"]),
        ("吾輩は猫。", ["吾輩", "は", "猫", "。"]),
        (
            "𠮷。他們在臺灣學習中文，ABC 12年",
            ["𠮷", "。", "他們", "在", "臺灣", "學習", "中文", "，", "ABC", "12", "年"],
        ),
        ("我们 明天 去 图书馆 看 书", ["我们", "明天", "去", "图书馆", "看", "书"]),
        ("ภาษาไทยไม่มีช่องว่าง", ["ภาษา", "ไทย", "ไม่มี", "ช่อง", "ว่าง"]),
        ("", []),
    ],
)
def test_words_in_every_script(text, forms):
    assert tokenise(text)["form"].values() == forms


def test_numbers_and_marks_are_not_words():
    assert word_mask(tokenise("It's 12, no?")["form"]).tolist() == [True, False, False, True, False]


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.text("ab '-\u0301\u200d1中国𠮷\0ก\u0e34.\n"))
def test_tokens_lie_at_their_offsets_and_survive_storage(text):
    tokens = Tokens.from_bytes(tokenise(text).to_bytes())
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens["form"].values()
    assert np.all(tokens.starts[1:] >= tokens.ends[:-1])


def test_joined_pieces_equal_the_whole():
    joined = Tokens.join([tokenise("the cat "), tokenise("and the dog")], [0, 8])
    assert joined["form"].values() == ["the", "cat", "and", "the", "dog"]
    assert joined.starts.tolist() == [0, 4, 8, 12, 16]


@pytest.mark.parametrize("letters", [3, 254, 255, 256, 300])
def test_words_that_differ_in_one_letter_stay_apart_in_any_alphabet(letters):
    alphabet = [letter for letter in map(chr, range(0x100, 0x300)) if letter.isalpha()][:letters]
    random = np.random.default_rng(letters)
    words = [alphabet[0] * size + last for size in range(11) for last in alphabet]
    words = random.permutation(2 * words).tolist()
    forms = tokenise(" ".join(words))["form"]
    assert forms.values() == words
    assert len(forms.strings) == 11 * letters


@pytest.mark.parametrize("seed", range(5))
def test_a_short_text_has_the_tokens_that_it_has_inside_a_long_one(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("ab é'’- 12.,\n😀Ж_", k=chance.randrange(30))) for _ in range(200)]
    forms = [form for text in texts for form in tokenise(text)["form"].values()]
    assert forms == tokenise(" ".join(texts))["form"].values()
