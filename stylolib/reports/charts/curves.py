"""Accuracy against the amount of training text."""

from collections.abc import Mapping, Sequence

from stylolib.reports.charts import palette
from stylolib.reports.schema import Chart


def learning_chart(title: str, sizes: Sequence[int], curves: Mapping[str, Sequence[float]]) -> Chart:
    values = [
        {"features": name, "blocks": size, "accuracy": round(accuracy, 4)}
        for name, accuracies in curves.items()
        for size, accuracy in zip(sizes, accuracies, strict=True)
    ]
    marks = palette.by_group("features", list(curves), title="Features")
    for channel in marks.values():
        channel["legend"] = {"title": None, "orient": "bottom", "direction": "vertical", "labelLimit": 400}
    tooltip = [{"field": "features"}, {"field": "blocks"}, {"field": "accuracy", "format": ".1%"}]
    spec = {
        "width": 560,
        "height": 280,
        "data": {"values": values},
        "encoding": {
            "x": {"field": "blocks", "type": "quantitative", "title": "Blocks learned from"},
            "y": {
                "field": "accuracy",
                "type": "quantitative",
                "title": "Accuracy",
                "scale": {"zero": False},
                "axis": {"format": "%"},
            },
        },
        "layer": [
            {"mark": "line", "encoding": {"color": marks["color"]}},
            {
                "mark": {"type": "point", "filled": True, "size": 60},
                "encoding": {**marks, "tooltip": tooltip},
            },
        ],
    }
    return Chart(title=title, spec=spec, holds="figures")
