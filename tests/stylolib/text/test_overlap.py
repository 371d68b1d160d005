import random

import pytest

from stylolib.text.overlap import Overlap, fingerprint, overlaps
from stylolib.text.words import tokenise

VOCABULARY = [a + b + c for a in "bdfgklmnpr" for b in "aeiou" for c in "bdfgklmnpr"]


def words(count, seed):
    return random.Random(seed).choices(VOCABULARY, k=count)


def compare(*texts):
    return overlaps([fingerprint(tokenise(" ".join(text))) for text in texts])


@pytest.mark.parametrize("length", [3, 20, 2000])
def test_copies_match_whatever_their_case_and_punctuation(length):
    text = words(length, 1)
    assert compare(text, words(length, 2), [f"{word.upper()}," for word in text]) == [Overlap(0, 2, 1, 1)]


def test_every_passage_lifted_from_a_novel_is_found():
    novel = words(60_000, 1)
    hosts = [words(1000, start) + novel[start : start + 250] for start in range(2, 59_000, 1000)]
    found = compare(novel, *hosts)
    assert sorted(pair[:2] for pair in found) == [(0, host + 1) for host in range(len(hosts))]
    assert all(0.1 < pair.second_in_first < 0.3 and pair.first_in_second < 0.01 for pair in found)


def test_a_shared_sentence_is_no_overlap():
    assert compare(words(2000, 1) + words(35, 3), words(35, 3) + words(2000, 2), [], []) == []


def test_many_copies_do_not_give_every_pair():
    assert compare(*[words(300, 1)] * 200) == [Overlap(0, copy, 1, 1) for copy in range(1, 200)]
