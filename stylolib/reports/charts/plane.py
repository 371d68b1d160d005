"""Points in a plane, labelled where there is room, with lines between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stylolib.reports.charts import palette
from stylolib.reports.charts.key import shortened
from stylolib.text.counts import Floats

WIDTH, HEIGHT = 680, 500
LABEL_LENGTH, LETTER_WIDTH, LINE_HEIGHT = 22, 5.6, 11
# A click on the legend picks out one group.
PICK = {"name": "pick", "select": {"type": "point", "fields": ["group"]}, "bind": "legend"}
FADE = {"condition": {"param": "pick", "value": 0.9}, "value": 0.12}
Values = list[dict[str, Any]]


def spec(
    values: Values,
    points: Floats,
    *,
    marks: dict[str, Any],
    axes: Sequence[str] | None,
    lines: Sequence[tuple[int, int, float]] = (),
    first: Sequence[bool] | None = None,
    labelled: bool = True,
    number_format: str = ",~f",
) -> dict[str, Any]:
    """Each value has a `text`. A line joins two points, with a strength up to 1. The `first` are labelled first."""
    plane = np.pad(points[:, :2], [(0, 0), (0, max(2 - points.shape[1], 0))]).astype(float).round(6)
    margin = np.maximum(np.ptp(plane, axis=0), 1e-5) * 0.06
    low, high = plane.min(axis=0) - margin, plane.max(axis=0) + margin
    pixels = (plane - low) / (high - low) * [WIDTH, HEIGHT]
    labels = (
        _labels([value["text"] for value in values], pixels, first or [False] * len(values))
        if labelled
        else {}
    )
    places = plane.tolist()
    rules = [
        dict(zip(["x", "y", "x2", "y2", "strength"], [*places[one], *places[other], strength], strict=True))
        for one, other, strength in lines
    ]
    tooltip = [{"field": key} for key in values[0] if key not in ("document", "start", "end")]
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "data": {
            "values": [
                {**value, "x": x, "y": y, **labels.get(row, {})}
                for row, (value, (x, y)) in enumerate(zip(values, places, strict=True))
            ]
        },
        "encoding": {
            axis: {
                "field": axis,
                "type": "quantitative",
                "axis": axes and {"title": axes[n], "grid": False, "tickCount": 6, "format": number_format},
                "scale": {"domain": [low[n].item(), high[n].item()], "nice": False, "zero": False},
            }
            for n, axis in enumerate("xy")
        },
        "layer": [
            {
                "data": {"values": rules},
                "mark": {
                    "type": "rule",
                    "opacity": 0.45 if len(lines) < 400 else 0.15,
                    "color": palette.NEUTRAL,
                    "aria": False,
                },
                "encoding": {
                    "x2": {"field": "x2"},
                    "y2": {"field": "y2"},
                    "strokeWidth": {
                        "field": "strength",
                        "type": "quantitative",
                        "scale": {"domain": [0, 1], "range": [0.3, 3]},
                        "legend": None,
                    },
                },
            },
            {
                "params": [
                    {
                        "name": "zoom",
                        "select": {"type": "interval", "zoom": "wheel![event.shiftKey]"},
                        "bind": "scales",
                    },
                    *([PICK] if "shape" in marks else []),
                ],
                "mark": {
                    "type": "point",
                    "filled": True,
                    "size": 75 if len(values) < 300 else 35,
                    "invalid": None,
                },
                "encoding": {
                    **marks,
                    "opacity": FADE if "shape" in marks else {"value": 0.9},
                    "tooltip": tooltip,
                },
            },
            *(
                {
                    "transform": [{"filter": {"field": "side", "equal": side}}],
                    "mark": {
                        "type": "text",
                        "align": side,
                        "dx": dx,
                        "fontSize": 10,
                        "clip": True,
                        "aria": False,
                    },
                    "encoding": {"text": {"field": "label"}, "tooltip": tooltip},
                }
                for side, dx in (("left", 7), ("right", -7))
            ),
        ],
    }


def _labels(names: Sequence[str], pixels: Floats, first: Sequence[bool]) -> dict[int, dict[str, str]]:
    """A label for each point that has room for one, on either side. The rest are named on hover."""
    placed: dict[int, dict[str, str]] = {}
    boxes = np.zeros((0, 3))
    for row in sorted(range(len(names)), key=lambda row: not first[row]):
        label, (x, y) = shortened(names[row], LABEL_LENGTH), pixels[row]
        width = len(label) * LETTER_WIDTH
        for side, left in (("left", x + 7), ("right", x - 7 - width)):
            clash = (
                (np.abs(boxes[:, 2] - y) < LINE_HEIGHT) & (boxes[:, 0] < left + width) & (boxes[:, 1] > left)
            )
            covers = (np.abs(pixels[:, 1] - y) < LINE_HEIGHT * 0.7) & (
                np.abs(pixels[:, 0] - left - width / 2) < width / 2 + 3
            )
            if 0 <= left <= WIDTH - width and not clash.any() and (first[row] or not covers.any()):
                placed[row] = {"label": label, "side": side}
                boxes = np.vstack([boxes, [left, left + width, y]])
                break
    return placed
