"""Colours for groups, each with a shape."""

from collections.abc import Iterator, Sequence
from typing import Any

# Okabe and Ito's come first, since colour-blind readers can tell them apart. site.css repeats the list.
COLOURS = [
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31", "#7B52C7", "#8FB82E"),
    *("#C2185B", "#2EC4B6", "#F4978E", "#3F7D20", "#B39DDB", "#C9B800", "#D63AD6", "#A89584"),
]
LONGEST_NUMBERED = 7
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
    if len(named) > LONGEST_NUMBERED and all(group.isascii() and group.isdigit() for group in named):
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


def group_scales(part: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """The scales that `by_group` made, anywhere in a spec, each with "color" or "shape"."""
    if isinstance(part, list):
        for item in part:
            yield from group_scales(item)
    elif isinstance(part, dict):
        scale = part.get("scale") or {}
        if part.get("type") == "nominal" and isinstance(scale.get("range"), list) and scale.get("domain"):
            if all(style in (*COLOURS, NEUTRAL) for style in scale["range"]):
                yield "color", scale
            elif all(style in (*SHAPES, "cross") for style in scale["range"]):
                yield "shape", scale
        yield from group_scales([own for key, own in part.items() if key != "data"])


def groups_of(scale: dict[str, Any]) -> list[str]:
    """All but the one that stands apart, which stays a grey cross."""
    styles = zip(scale["domain"], scale["range"], strict=False)
    return [group for group, style in styles if style not in (NEUTRAL, "cross")]


def restyle(scale: dict[str, Any], styles: dict[str, str]) -> None:
    scale["range"] = [styles.get(*pair) for pair in zip(scale["domain"], scale["range"], strict=False)]
