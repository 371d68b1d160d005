import random

import pytest
from pydantic import ValidationError

from stylolib.methods.svm import Svm
from stylolib.text.cutting import cut_blocks
from stylolib.text.documents import MemoryStore
from tests.parsed import JOINED, PLAIN, document


def blocks(text, words):
    return [block.text.strip() for block in cut_blocks([MemoryStore().add(text, name="T")], words, "words")]


def test_a_block_runs_to_the_next_sentence_end_and_marks_count():
    text = document(PLAIN, PLAIN, JOINED, PLAIN)
    assert [block.text.count(".") for block in cut_blocks([text], 5, "tagged")] == [1, 1, 1, 1]
    assert [block.text.count(".") for block in cut_blocks([text], 6, "tagged")] == [2, 1, 1]


def test_a_short_remainder_joins_the_last_block():
    assert blocks("One two three four five. Six seven eight nine ten. End.", 6) == [
        "One two three four five.",
        "Six seven eight nine ten. End.",
    ]


def test_sentence_ends_without_a_tagger():
    text = 'We met with Mr. Grey there. "Is it really you?!" "Yes, so it seems."'
    assert blocks(text, 3) == ["We met with Mr. Grey there.", '"Is it really you?!"', '"Yes, so it seems."']
    assert blocks("天下大勢。分久必合。", 3) == ["天下大勢。", "分久必合。"]


def test_a_text_without_punctuation_is_still_cut():
    assert [len(block.split()) for block in blocks("word " * 1500, 300)] == [300, 300, 300, 300, 300]


@pytest.mark.parametrize("seed", range(5))
def test_blocks_cover_the_text(seed):
    chance = random.Random(seed)
    for length in (0, 1, 400):
        text = "".join(chance.choices(["word", " ", " ", ".", '"', "Mr", "\n"], k=length))
        cut = cut_blocks([MemoryStore().add(text, name="T")], chance.randint(1, 60), "words")
        assert "".join(block.text for block in cut) == text


def test_tiny_blocks_are_refused():
    with pytest.raises(ValidationError, match="at least 50"):
        Svm(block=5)
