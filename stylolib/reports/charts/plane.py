"""Points in a plane, with lines between them. The page labels those that have room, and names the rest on hover."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from stylolib.reports.charts import palette
from stylolib.reports.charts.key import shortened
from stylolib.reports.charts.labels import Place, Sheet
from stylolib.text.counts import Floats

WIDTH, HEIGHT = 680, 500
LABEL_LENGTH, FONT_SIZE, REACH, MOST_LED = 22, 10, 90, 20
LABEL_KEYS = ("label", "label_x", "label_y", "dx", "dy", "align", "led")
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
    number_format: str = ",~f",
) -> dict[str, Any]:
    """Each value has a `text`. A line joins two points, with a strength up to 1."""
    plane = np.pad(points[:, :2], [(0, 0), (0, max(2 - points.shape[1], 0))]).astype(float).round(6)
    margin = np.maximum(np.ptp(plane, axis=0), 1e-5) * 0.06
    low, high = plane.min(axis=0) - margin, plane.max(axis=0) + margin
    places = plane.tolist()
    rules = [
        dict(zip(["x", "y", "x2", "y2", "strength"], [*places[one], *places[other], strength], strict=True))
        for one, other, strength in lines
    ]
    tooltip = [{"field": key} for key in values[0] if key not in ("document", "start", "end", "questioned")]
    chart = {
        "width": WIDTH,
        "height": HEIGHT,
        "data": {"values": [{**value, "x": x, "y": y} for value, (x, y) in zip(values, places, strict=True)]},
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
        ],
    }
    pixels = Pixels(chart)
    sheet, found = pixels.sheet(), {}
    first = [value.get("questioned", False) for value in values]
    for row in sorted(range(len(values)), key=lambda row: not first[row]):
        label = shortened(values[row]["text"], LABEL_LENGTH)
        if place := sheet.place(
            row, label, FONT_SIZE, reach=REACH if first[row] and sum(first) <= MOST_LED else 0
        ):
            found[row] = label, place
    return pixels.labelled(found, {"fontSize": FONT_SIZE, "clip": True}, {"tooltip": tooltip})


class Pixels:
    """Where a plane's points fall at its present size."""

    def __init__(self, chart: dict[str, Any]) -> None:
        self.chart, self.size = chart, (chart["width"], chart["height"])
        (left, right), (bottom, top) = (chart["encoding"][axis]["scale"]["domain"] for axis in "xy")
        self.unit = np.array([right - left, bottom - top]) / self.size
        self.values = chart["data"]["values"]
        self.points = np.array([[value["x"], value["y"]] for value in self.values])
        self.pixels = (self.points - [left, top]) / self.unit

    def sheet(self) -> Sheet:
        points = self.chart["layer"][1]
        area = points["encoding"].get("size", {}).get("value", points["mark"]["size"])
        return Sheet(self.pixels, self.size, radius=area**0.5 / 2 + 0.5)

    def labelled(
        self, places: Mapping[int, tuple[str, Place]], mark: dict[str, Any], encoding: dict[str, Any]
    ) -> dict[str, Any]:
        """A label hangs from its leader's end or else from its point, and so stays with it under zoom."""
        values = [{key: own for key, own in value.items() if key not in LABEL_KEYS} for value in self.values]
        for row, (label, place) in places.items():
            end = np.zeros(2) if place.leader is None else place.leader
            hung = (self.points[row] + end * self.unit).round(9).tolist()
            own = [
                label,
                *hung,
                *(place.anchor - end).round(1).tolist(),
                place.align,
                place.leader is not None,
            ]
            values[row] |= dict(zip(LABEL_KEYS, own, strict=True))
        at = {axis: {"field": f"label_{axis}"} for axis in "xy"}
        leaders = {
            "transform": [{"filter": "datum.led"}],
            "mark": {"type": "rule", "strokeWidth": 0.5, "color": palette.NEUTRAL, "aria": False},
            "encoding": {"x2": at["x"], "y2": at["y"]},
        }
        offsets = {key: {"expr": f"datum.{key}"} for key in ("dx", "dy", "align")}
        words = {
            "transform": [{"filter": "isValid(datum.label)"}],
            "mark": {"type": "text", "aria": False, **offsets, **mark},
            "encoding": {**at, "text": {"field": "label"}, **encoding},
        }
        return {**self.chart, "data": {"values": values}, "layer": [*self.chart["layer"][:2], leaders, words]}


def is_plane(chart: dict[str, Any]) -> bool:
    """Stored charts of every release have these two layers first: the lines, and the points, which zoom."""
    layers = chart.get("layer", [])
    return len(layers) > 2 and [own["name"] for own in layers[1].get("params", [])][:1] == ["zoom"]
