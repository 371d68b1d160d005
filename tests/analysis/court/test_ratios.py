import pytest

from analysis.court.ratios import odds, probability, strength, times


# ENFSI's steps: 2, 10, 100, 1,000, 10,000 and 1,000,000.
@pytest.mark.parametrize(
    ("ratio", "shown", "words"),
    [
        (1, "1", ""),
        (1.97, "1.9", ""),
        (2, "2", "weak"),
        (9.97, "9.9", "weak"),
        (10, "10", "moderate"),
        (36.6, "37", "moderate"),
        (99.9, "99", "moderate"),
        (123, "120", "moderately strong"),
        (1000, "1,000", "strong"),
        (999_999, "990,000", "very strong"),
        (1e6, "1,000,000", "extremely strong"),
    ],
)
def test_a_ratio_is_never_rounded_into_stronger_words(ratio, shown, words):
    assert (times(ratio), times(1 / ratio)) == (shown, f"1/{shown}" if ratio > 1 else "1")
    assert strength(ratio) == strength(1 / ratio) == (words and f"{words} support")


def test_odds_are_told_as_odds_and_as_a_probability_short_of_certainty():
    assert [(odds(value), probability(value)) for value in (0.00002, 0.001, 0.1, 1, 3, 370)] == [
        ("1 to 50,000", "0.002%"),
        ("1 to 1,000", "0.10%"),
        ("1 to 10", "9%"),
        ("1 to 1", "50%"),
        ("3 to 1", "75%"),
        ("370 to 1", "99.7%"),
    ]
