import random
import re

import pytest

from stylolib.syntax.automaton import Automaton

SYMBOLS = {label: number for number, label in enumerate("abcXY")}


def matches(patterns, row, classes=None):
    found = Automaton(patterns, classes or {}, SYMBOLS).matches([*map(SYMBOLS.get, row), -1])
    return [(start, end, "abcXY"[label]) for start, end, label in found]


def test_the_longest_match_wins_and_then_the_earlier_pattern():
    assert matches({"X": "a b", "Y": "a b c?"}, "abcab") == [(0, 3, "Y"), (3, 5, "X")]


def test_classes_nest_and_repeat_as_a_whole():
    assert matches({"X": "PAIR+"}, "acbcc", {"PAIR": "EITHER c", "EITHER": "a | b"}) == [(0, 4, "X")]


def random_pattern(chance, depth):
    if not depth:
        return chance.choice("abc") + chance.choice(["", "", "?", "*", "+"])
    parts = [random_pattern(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    return f"({chance.choice([' ', ' | ']).join(parts)}){chance.choice(['', '', '?', '+'])}"


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_trying_every_stretch_as_a_regular_expression(seed):
    chance = random.Random(seed)
    for _ in range(20):
        patterns = {label: random_pattern(chance, 2) for label in "XY"}
        row = "".join(chance.choices("abc", k=9))
        expected, start = [], 0
        while start < len(row):
            fitting = (
                (start, end, label)
                for end in range(len(row), start, -1)
                for label, pattern in patterns.items()
                if re.fullmatch(pattern, row[start:end], re.VERBOSE)
            )
            match = next(fitting, None)
            expected += [match] if match else []
            start = match[1] if match else start + 1
        assert matches(patterns, row) == expected


def test_a_long_failing_run_is_read_a_bounded_number_of_times():
    class Counted(list):
        reads = 0

        def __getitem__(self, at):
            self.reads += 1
            return super().__getitem__(at)

    row = Counted([SYMBOLS["a"]] * 10_000 + [-1])
    assert len(list(Automaton({"X": "a | a+ b"}, {}, SYMBOLS).matches(row))) == 10_000
    assert row.reads < 5 * len(row)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("a d", "'d'"), ("(a b", "left open"), ("a) b", "never opened"), ("a | * b", "'\\*'")],
)
def test_a_faulty_pattern_names_its_fault(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        Automaton({"X": pattern}, {}, SYMBOLS)
