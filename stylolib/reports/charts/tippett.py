"""A Tippett plot: how many trials of each kind reached each likelihood ratio."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stylolib.reports.charts.palette import NEUTRAL, colour
from stylolib.reports.schema import Chart

KINDS = ("By the writer tried", "By another writer")
MOST_STEPS = 150
NOTE = (
    "A Tippett plot. Each line shows what share of the known passages of one kind got at least that ratio. The "
    "further apart the lines, the better the method tells the kinds apart. Right of 1, the lower line is the share "
    "of other writers' passages that pointed wrongly to the writer tried."
)


def tippett_chart(
    title: str, same_author: Sequence[float], different_author: Sequence[float], case: float | None = None
) -> Chart:
    """All are log10 ratios. `case` is a questioned text's, which is marked by an upright line."""
    reach = max(map(abs, [*same_author, *different_author, case or 0, 0.3])) + 0.05
    values = [
        {"kind": kind, "ratio": 10**level, "share": share}
        for kind, log_ratios in zip(KINDS, (same_author, different_author), strict=True)
        for level, share in _steps(log_ratios, reach)
    ]
    ticks = [1, 2, 5, 10] if reach < 1.3 else [10**power for power in range(int(reach) + 1)]
    x = {
        "field": "ratio",
        "type": "quantitative",
        "scale": {"type": "log", "domain": [10**-reach, 10**reach], "nice": False},
        "axis": {"values": sorted({*ticks, *(1 / tick for tick in ticks)}), "format": ",~g"},
        "title": "Likelihood ratio (above 1 favours the writer tried)",
    }
    kind = {"field": "kind", "type": "nominal", "legend": {"title": None, "orient": "bottom"}}
    lines = {
        "data": {"values": values},
        "mark": {"type": "line", "interpolate": "step-before"},
        "encoding": {
            "x": x,
            "y": {
                "field": "share",
                "type": "quantitative",
                "axis": {"format": "%"},
                "title": "Passages with at least this ratio",
            },
            "color": {**kind, "scale": {"domain": list(KINDS), "range": [colour(0), colour(1)]}},
            "strokeDash": {**kind, "scale": {"domain": list(KINDS), "range": [[1, 0], [6, 3]]}},
        },
    }
    layers: list[dict[str, Any]] = [lines]
    if case is not None:
        at = {"data": {"values": [{"ratio": 10**case}]}, "encoding": {"x": x}}
        label = {"type": "text", "text": "This text", "y": -8, "color": NEUTRAL}
        layers += [
            {**at, "mark": {"type": "rule", "color": NEUTRAL, "strokeWidth": 2}},
            {**at, "mark": label},
        ]
    return Chart(title=title, spec={"width": 480, "height": 240, "layer": layers}, note=NOTE, holds="figures")


def _steps(log_ratios: Sequence[float], reach: float) -> list[tuple[float, float]]:
    ordered = np.sort(log_ratios)
    levels = np.unique(np.quantile(ordered, np.linspace(0, 1, MOST_STEPS), method="nearest"))
    levels = np.concatenate([[-reach], levels, [reach]])
    shares = 1 - np.searchsorted(ordered, levels) / len(ordered)
    return list(zip(levels.tolist(), shares.round(4).tolist(), strict=True))
