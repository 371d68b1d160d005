"""Matrices drawn as shaded cells."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.report import Chart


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
        "layer": [
            {
                "mark": "rect",
                "encoding": {
                    "color": {
                        "field": "share",
                        "type": "quantitative",
                        "scale": {"range": ["#e3eef6", "#08507f"], "domain": [0, 1]},
                        "legend": None,
                    }
                },
            },
            {
                "mark": {"type": "text", "fontSize": min(step - 5, 12)},
                "encoding": {
                    "text": {"field": "count"},
                    "color": {
                        "condition": {"test": "datum.share > 0.55", "value": "white"},
                        "value": "black",
                    },
                },
            },
        ],
    }
    return Chart(title="Confusion matrix", spec=spec, note="Right answers lie on the diagonal.")
