"""Texts as points against two bars: the spread of a candidate's own passages, and that of outsiders'."""

from collections.abc import Sequence
from typing import Any

from stylolib.reports.charts import palette
from stylolib.reports.schema import Chart

Values = list[dict[str, Any]]
ROW_HEIGHT, BAR_HEIGHT = 34, 8


def spreads(
    rows: Values, points: Values, authors: Sequence[str], *, title: str, axis: str, note: str
) -> Chart:
    """A row has `row`, `author`, `needed`, a `remark`, and `own` and `outsiders` as low, middle and high.

    A point has `row`, `author`, `text`, `fit` and `firm`.
    """
    names = [row["row"] for row in rows]
    # Sorting by a list would put users' text into an expression.
    y = {
        "field": "row",
        "type": "nominal",
        "sort": {"field": "order", "op": "min"},
        "axis": {"title": None, "labelLimit": 260, "ticks": False},
    }
    order = {name: number for number, name in enumerate(names)}
    colour = palette.by_group("author", authors, title="Candidate")["color"] | {"legend": None}

    def x(field: str) -> dict[str, Any]:
        return {
            "field": field,
            "type": "quantitative",
            "scale": {"padding": 12, "nice": False},
            "axis": {"title": axis, "orient": "top", "tickCount": 6},
        }

    def layer(values: Values, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
        placed = [value | {"order": order[value["row"]]} for value in values]
        return {"data": {"values": placed}, "mark": mark, "encoding": {"y": y, **encoding}}

    def bars(whose: str, offset: int, color: dict[str, Any]) -> Values:
        values = [
            {
                "row": row["row"],
                "author": row["author"],
                **dict(zip(("low", "middle", "high"), row[whose], strict=True)),
            }
            for row in rows
            if row[whose]
        ]
        bar = {"type": "rule", "strokeWidth": BAR_HEIGHT, "yOffset": offset, "opacity": 0.45, "aria": False}
        tick = {
            "type": "tick",
            "size": BAR_HEIGHT,
            "thickness": 2,
            "yOffset": offset,
            "opacity": 1,
            "aria": False,
        }
        return [
            layer(values, bar, x=x("low"), x2={"field": "high"}, color=color),
            layer(values, tick, x=x("middle"), color=color),
        ]

    plain = [{key: row[key] for key in ("row", "needed", "remark")} for row in rows]
    tips = [{"field": "text"}, {"field": "author"}, {"field": "fit", "type": "quantitative", "format": ".2f"}]
    size = 110 if len(points) <= 2 * len(rows) else 36
    spec = {
        "width": 380,
        "height": {"step": ROW_HEIGHT},
        "layer": [
            *bars("outsiders", BAR_HEIGHT // 2 + 1, {"value": palette.NEUTRAL}),
            *bars("own", -BAR_HEIGHT // 2 - 1, colour),
            layer(
                [row for row in plain if row["needed"] is not None],
                {"type": "tick", "size": ROW_HEIGHT - 6, "thickness": 1.5, "opacity": 1, "aria": False},
                x=x("needed"),
                color={"value": palette.NEUTRAL},
            ),
            layer(
                points,
                {"type": "point", "size": size, "strokeWidth": 1.5, "opacity": 1},
                x=x("fit"),
                color=colour,
                fill=colour,
                fillOpacity={"condition": {"test": "datum.firm", "value": 1}, "value": 0},
                tooltip=tips,
            ),
            layer(
                plain,
                {"type": "text", "align": "left", "x": {"expr": "width + 10"}, "aria": False},
                text={"field": "remark"},
            ),
        ],
    }
    return Chart(title=title, spec=spec, note=note, holds="figures")
