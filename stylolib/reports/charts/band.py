"""A text from its first word to its last: its hands, and under them how each passage leans."""

from collections.abc import Sequence
from typing import Any

from stylolib.reports.charts import palette
from stylolib.reports.schema import Chart

WIDTH = 720
OTHERS = "(others)"
Values = list[dict[str, Any]]


def band(title: str, stretches: Values, leanings: Values, authors: Sequence[str]) -> Chart:
    """Values span the words `from` to `to`, and name an `author`; leanings reach from `low` to `high`."""
    shown = [*authors, *({OTHERS} & {value["author"] for value in leanings})]
    colour = palette.by_group("author", shown, title="Author", apart=OTHERS)["color"]
    along = {
        "field": "from",
        "type": "quantitative",
        "scale": {"domain": [0, stretches[-1]["to"]], "nice": False},
    }
    words = [{"field": key, "type": "quantitative", "format": ","} for key in ("from", "to")]
    tips = [{"field": "author"}, *words, {"field": "verdict"}]
    roomy = [
        {
            **value,
            "from": (value["from"] + value["to"]) / 2,
            "label": value["author"] + "?" * (not value["firm"]),
        }
        for value in stretches
        if (value["to"] - value["from"]) / stretches[-1]["to"] * WIDTH > 6.5 * (len(value["author"]) + 1)
    ]
    hands = {
        "width": WIDTH,
        "height": 40,
        "encoding": {"x": {**along, "axis": None}},
        "layer": [
            {
                "data": {"values": stretches},
                "mark": {"type": "rect", "stroke": "white", "strokeWidth": 0.75},
                "encoding": {
                    "x2": {"field": "to"},
                    "color": colour,
                    "fillOpacity": {"condition": {"test": "datum.firm", "value": 1}, "value": 0.4},
                    "tooltip": tips,
                },
            },
            {
                "data": {"values": roomy},
                "mark": {"type": "text", "y": -8, "fontSize": 11, "aria": False},
                "encoding": {"text": {"field": "label"}},
            },
        ],
    }
    passages = {
        "width": WIDTH,
        "height": 130,
        "data": {"values": leanings},
        "mark": {"type": "rect", "aria": False},
        "encoding": {
            "x": {**along, "title": "Words from the start", "axis": {"grid": False, "tickCount": 8}},
            "x2": {"field": "to"},
            "y": {
                "field": "low",
                "type": "quantitative",
                "title": "Leaning",
                "scale": {"domain": [0, 1]},
                "axis": {"format": "%", "grid": False, "tickCount": 2},
            },
            "y2": {"field": "high"},
            "color": colour,
            "tooltip": [
                {"field": "author"},
                *words,
                {"field": "share", "type": "quantitative", "format": ".0%"},
            ],
        },
    }
    note = (
        "Above, the hands; a faint stretch is not firmly attributed. Below, how each passage leans when taken alone, "
        "which wavers even in one author's work. Each part opens its passage on the site."
    )
    spec = {
        "vconcat": [hands, passages],
        "spacing": 8,
        "config": {"legend": {"orient": "bottom", "columns": 5}},
    }
    return Chart(title=title, spec=spec, note=note, holds="figures")
