"""Ratios, odds and probabilities as a court reads them."""

import math

from stylolib.methods.verification import calibration

# The ratios at which the steps of ENFSI's verbal scale begin.
STEPS = (2, 10, 100, 1000, 10_000, 1_000_000)


def figure(number: float) -> str:
    """A number of at least 1, to two figures. It is never rounded up to a step of the scale."""
    unit = 10.0 ** (math.floor(math.log10(number)) - 1)
    shown = round(round(number / unit) * unit, 1)
    if shown in STEPS and number < shown * (1 - 1e-9):
        shown -= unit
    return f"{shown:,.1f}".removesuffix(".0")


def times(ratio: float) -> str:
    shown = figure(max(ratio, 1 / ratio))
    return shown if ratio >= 1 or shown == "1" else f"1/{shown}"


def strength(ratio: float) -> str:
    """Empty for a ratio that is too near 1 to support either proposition."""
    size = max(ratio, 1 / ratio) * (1 + 1e-9)
    return f"{calibration.strength(math.log10(size))} support" if size >= STEPS[0] else ""


def odds(value: float) -> str:
    return f"{figure(value)} to 1" if value >= 1 else f"1 to {figure(1 / value)}"


def probability(value: float) -> str:
    """Of odds. Never 0% or 100%."""
    share = value / (1 + value)
    places = max(math.ceil(-math.log10(min(share, 1 - share)) - 1e-9) - 2, 0)
    return f"{share:.{places}%}"
