"""Bars on either side of zero."""

from collections.abc import Mapping, Sequence

from stylolib.reports.charts import palette
from stylolib.reports.schema import Chart


def markers(scores: Mapping[str, float], groups: Sequence[str], *, title: str, axis: str, note: str) -> Chart:
    """A positive score marks the first group."""
    values = [
        {"term": term, "score": round(score, 4), "group": groups[score < 0]} for term, score in scores.items()
    ]
    spec = {
        "width": 480,
        "height": {"step": 15},
        "data": {"values": values},
        "mark": "bar",
        "encoding": {
            "y": {"field": "term", "type": "nominal", "sort": "-x", "title": None},
            "x": {"field": "score", "type": "quantitative", "axis": {"title": axis, "orient": "top"}},
            "color": palette.by_group("group", groups, title="Marks")["color"],
            "tooltip": [{"field": "term"}, {"field": "group"}, {"field": "score", "type": "quantitative"}],
        },
    }
    return Chart(title=title, spec=spec, note=note, holds="words")
