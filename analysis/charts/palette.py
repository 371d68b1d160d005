"""Colours that colour-blind readers can tell apart (Okabe and Ito's), with shapes for when they run out."""

from collections.abc import Sequence
from typing import Any

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "triangle-right"]
NEUTRAL = "#777777"


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def by_group(field: str, groups: Sequence[str], *, title: str, apart: str | None = None) -> dict[str, Any]:
    """Colour and shape encodings for a field. The group `apart` comes last, as a grey cross."""
    named = [group for group in groups if group != apart]
    colours = [colour(number) for number in range(len(named))]
    shapes = [SHAPES[number % len(SHAPES)] for number in range(len(named))]
    if apart is not None and apart in groups:
        named, colours, shapes = [*named, apart], [*colours, NEUTRAL], [*shapes, "cross"]
    common = {"field": field, "type": "nominal", "title": title, "legend": {"symbolLimit": 60}}
    return {
        "color": {**common, "scale": {"domain": named, "range": colours}},
        "shape": {**common, "scale": {"domain": named, "range": shapes}},
    }
