"""Accuracy across settings. Each value has `method`, `mfw`, `culling` and `accuracy`."""

from typing import Any

from stylolib.reports.charts import palette
from stylolib.reports.charts.grid import shaded_cells
from stylolib.reports.schema import Chart

ACCURACY = {"field": "accuracy", "type": "quantitative"}
TIPS = [{"field": "method"}, {"field": "mfw"}, {"field": "culling"}, {**ACCURACY, "format": ".1%"}]
FLATTERED = "The highest figure was picked after seeing them all, so it is likely to be too high."


def curves(values: list[dict[str, Any]]) -> Chart:
    marks = palette.by_group(
        "method", list(dict.fromkeys(value["method"] for value in values)), title="Method"
    )
    counts = sorted({value["mfw"] for value in values})
    panel = {
        "width": 480,
        "height": 260,
        "encoding": {
            "x": {
                "field": "mfw",
                "type": "quantitative",
                "title": "Most frequent terms",
                "scale": {"type": "log", "nice": False, "padding": 12},
                "axis": {"values": counts, "grid": False},
            },
            "y": {**ACCURACY, "title": "Accuracy", "scale": {"zero": False}, "axis": {"format": "~%"}},
            "color": marks["color"],
        },
        "layer": [
            {"mark": {"type": "line", "opacity": 0.8}},
            {
                "mark": {"type": "point", "filled": True, "size": 70, "opacity": 1},
                "encoding": {"shape": marks["shape"], "tooltip": TIPS},
            },
        ],
    }
    if len({value["culling"] for value in values}) > 1:
        panel = {
            "facet": {"row": {"field": "culling", "type": "ordinal", "title": "Culling (%)"}},
            "spec": panel,
        }
    return Chart(
        title="Accuracy by number of terms",
        spec={"data": {"values": values}, **panel},
        note=FLATTERED,
        holds="figures",
    )


def heat_map(values: list[dict[str, Any]]) -> Chart:
    culled = len({value["culling"] for value in values}) > 1
    rows = [
        {**v, "row": f"{v['method']}, culling {v['culling']}%" if culled else v["method"]} for v in values
    ]
    low, high = (extreme(value["accuracy"] for value in values) for extreme in (min, max))
    spec = {
        "width": {"step": 52},
        "height": {"step": 24},
        "data": {"values": rows},
        "encoding": {
            "x": {
                "field": "mfw",
                "type": "ordinal",
                "title": "Most frequent terms",
                "axis": {"orient": "top", "labelAngle": 0},
            },
            "y": {
                "field": "row",
                "type": "nominal",
                "title": None,
                "sort": None,
                "axis": {"labelLimit": 300},
            },
            "tooltip": TIPS,
        },
        "layer": shaded_cells(
            ACCURACY["field"], min(low, high - 0.01), high, {**ACCURACY, "format": ".0%"}, 11
        ),
    }
    return Chart(title="Accuracy of every setting", spec=spec, note=FLATTERED, holds="figures")
