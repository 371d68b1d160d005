"""Colours that colour-blind readers can tell apart (Okabe and Ito's), with shapes for when they run out."""

from collections.abc import Sequence
from typing import Any

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "triangle-right"]
NEUTRAL = "#777777"
# Viridis without its ends, which vanish on a dark or a light page.
RAMP = {"name": "viridis", "extent": [0.2, 0.92]}
LONGEST_LEGEND = 30


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def by_group(field: str, groups: Sequence[str], *, title: str, apart: str | None = None) -> dict[str, Any]:
    """Colour and shape encodings for a field. The group `apart` is a grey cross; many numbers get a ramp."""
    named = [group for group in groups if group != apart]
    # Only a legend's title is safe for users' text: a channel's own is written into expressions.
    legend = {"title": title, "symbolLimit": LONGEST_LEGEND}
    if len(named) > len(COLOURS) and all(group.isascii() and group.isdigit() for group in named):
        ramp = {"field": field, "type": "quantitative", "scale": {"scheme": RAMP, "zero": False}}
        test = f"!isNaN(toNumber(datum.{field}))"
        return {
            "color": {
                "condition": {"test": test, **ramp, "legend": {**legend, "format": "d"}},
                "value": NEUTRAL,
            }
        }
    colours = [colour(number) for number in range(len(named))]
    shapes = [SHAPES[number % len(SHAPES)] for number in range(len(named))]
    if apart is not None and apart in groups:
        named, colours, shapes = [apart, *named], [NEUTRAL, *colours], ["cross", *shapes]
    common = {"field": field, "type": "nominal", "legend": legend}
    return {
        "color": {**common, "scale": {"domain": named, "range": colours}},
        "shape": {**common, "scale": {"domain": named, "range": shapes}},
    }
