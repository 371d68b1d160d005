"""Matrices drawn as shaded cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylolib.reports.charts.key import distinct, shortened
from stylolib.reports.schema import Chart
from stylolib.text.counts import Floats

MOST_ROWS = 100


def shaded_cells(
    field: str, low: float, high: float, text: dict[str, str], size: int
) -> list[dict[str, Any]]:
    """Layers: cells shaded by a field, and a figure in each."""
    scale = {"range": ["#e3eef6", "#08507f"], "domain": [low, high]}
    dark = {"field": field, "gt": low + 0.55 * (high - low)}
    return [
        {
            "mark": "rect",
            "encoding": {"color": {"field": field, "type": "quantitative", "scale": scale, "legend": None}},
        },
        {
            "mark": {"type": "text", "fontSize": size},
            "encoding": {
                "text": text,
                "color": {"condition": {"test": dark, "value": "white"}, "value": "black"},
            },
        },
    ]


def confusion_chart(authors: Sequence[str], matrix: NDArray[np.int64]) -> Chart:
    values = [
        {
            "author": authors[row],
            "answer": authors[column],
            "count": count,
            "share": count / matrix[row].sum().item(),
        }
        for row, column in np.argwhere(matrix).tolist()
        for count in [matrix[row, column].item()]
    ]
    step = int(np.clip(640 // len(authors), 13, 44))
    axis = {"type": "nominal", "scale": {"domain": list(authors)}}
    spec = {
        "width": {"step": step},
        "height": {"step": step},
        "data": {"values": values},
        "encoding": {
            "y": {**axis, "field": "author", "title": "True author"},
            "x": {
                **axis,
                "field": "answer",
                "title": "Attributed to",
                "axis": {"orient": "top", "labelAngle": -45},
            },
            "tooltip": [{"field": "author"}, {"field": "answer"}, {"field": "count"}],
        },
        "layer": shaded_cells("share", 0, 1, {"field": "count"}, min(step - 5, 12)),
    }
    return Chart(
        title="Confusion matrix", spec=spec, note="Right answers lie on the diagonal.", holds="figures"
    )


def heat_map(names: Sequence[str], distances: Floats, order: Sequence[int]) -> Chart:
    """Past what can be labelled, neighbours in the order are averaged."""
    bands = np.array_split(np.array(order), min(len(order), MOST_ROWS))
    labels = distinct(
        [shortened(names[band[0]], 26) + f" +{len(band) - 1}" * (len(band) > 1) for band in bands]
    )
    members = np.zeros((len(bands), len(order)))
    for number, band in enumerate(bands):
        members[number, band] = 1
    # A text's distance to itself would stretch the scale until all else looked alike.
    pairs = members @ (1 - np.eye(len(order))) @ members.T
    means = (members @ distances @ members.T / np.maximum(pairs, 1)).round(5)
    cells = np.ma.masked_where(pairs == 0, means).tolist()
    step = int(np.clip(640 // len(bands), 8, 36))
    axis = {
        "title": None,
        "labelFontSize": min(step + 1, 11),
        "labelLimit": 200,
        "ticks": False,
        "domain": False,
    }
    side = {"type": "nominal", "scale": {"domain": labels}}
    spec = {
        "width": {"step": step},
        "height": {"step": max(step, 10)},
        "data": {
            "values": [
                {"text": label, "distance": row, "number": list(range(len(row)))}
                for label, row in zip(labels, cells, strict=True)
            ]
        },
        "transform": [
            {"flatten": ["distance", "number"]},
            {
                "lookup": "number",
                "from": {
                    "data": {"values": [{"number": n, "against": label} for n, label in enumerate(labels)]},
                    "key": "number",
                    "fields": ["against"],
                },
            },
        ],
        "config": {"legend": {"orient": "top"}},
        "mark": {"type": "rect", "aria": False},
        "encoding": {
            "y": {**side, "field": "text", "axis": axis},
            "x": {**side, "field": "against", "axis": {**axis, "labelAngle": -90}},
            "color": {
                "field": "distance",
                "type": "quantitative",
                "title": "Distance",
                "scale": {"scheme": "viridis", "zero": False},
            },
            "tooltip": [
                {"field": "text"},
                {"field": "against"},
                {"field": "distance", "type": "quantitative"},
            ],
        },
    }
    note = "Darker is nearer. The texts are in the dendrogram's order."
    if len(bands) < len(order):
        note += " Each row is the mean of neighbouring texts, named after the first; distances.csv has every pair."
    return Chart(title="Heat map of the distances", spec=spec, note=note, holds="figures")
