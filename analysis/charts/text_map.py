"""Texts as labelled points in a plane, each with a line to its nearest neighbour (Savoy's figures)."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from analysis.charts import palette
from analysis.features.counts import Floats, Indices
from analysis.report import Chart
from analysis.samples import Sample

WIDTH, HEIGHT = 680, 500
MOST_POINTS = 1000
LABEL_LENGTH, LETTER_WIDTH, LINE_HEIGHT = 22, 5.2, 11
QUESTIONED = "(questioned)"


def drawable(samples: Sequence[Sample]) -> Indices:
    """The rows to draw: all of them or, past what a plot can hold, an even selection."""
    return np.unique(np.linspace(0, len(samples) - 1, min(len(samples), MOST_POINTS)).round().astype(np.intp))


def classical_scaling(distances: Floats) -> Floats:
    squared = distances**2
    centred = squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared - squared.mean()
    values, vectors = eigh(centred / 2, subset_by_index=[max(len(centred) - 2, 0), len(centred) - 1])
    return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]


def of_distances(samples: Sequence[Sample], distances: Floats) -> Chart:
    return chart(
        samples,
        classical_scaling(distances),
        distances,
        title="The distances between texts, flattened to a plane",
        axes=["First dimension", "Second dimension"],
        note="The plane only approximates the distances (classical scaling); the lines are exact.",
    )


def chart(
    samples: Sequence[Sample],
    points: Floats,
    distances: Floats,
    *,
    title: str,
    axes: Sequence[str],
    note: str,
) -> Chart:
    plane = np.pad(points[:, :2], [(0, 0), (0, max(2 - points.shape[1], 0))])
    questioned = np.array([sample.document.author is None for sample in samples])
    nearest = np.where(questioned | np.eye(len(samples), dtype=bool), np.inf, distances).argmin(axis=1)
    names = [sample.document.title for sample in samples]
    margin = np.maximum(np.ptp(plane, axis=0), 1e-9) * 0.06
    low, high = plane.min(axis=0) - margin, plane.max(axis=0) + margin
    labels = _labels(names, (plane - low) / (high - low) * [WIDTH, HEIGHT], first=questioned)
    values = [
        {
            "text": names[row],
            "author": sample.document.author or QUESTIONED,
            "nearest": names[nearest[row]],
            **dict(
                zip(
                    ["x", "y", "x2", "y2"],
                    np.round([*plane[row], *plane[nearest[row]]], 5).tolist(),
                    strict=True,
                )
            ),
            **labels.get(row, {}),
        }
        for row, sample in enumerate(samples)
    ]
    marks = palette.by_group(
        "author", sorted({v["author"] for v in values}), title="Author", apart=QUESTIONED
    )
    spec = {
        "width": WIDTH,
        "height": HEIGHT,
        "data": {"values": values},
        "encoding": {
            axis: {
                "field": axis,
                "type": "quantitative",
                "title": axes[n],
                "axis": {"grid": False, "tickCount": 6},
                "scale": {"domain": [low[n].item(), high[n].item()], "nice": False, "zero": False},
            }
            for n, axis in enumerate("xy")
        },
        "layer": [
            {
                "mark": {"type": "rule", "opacity": 0.45, "color": palette.NEUTRAL},
                "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
            },
            {
                "params": [
                    {
                        "name": "zoom",
                        "select": {"type": "interval", "zoom": "wheel![event.shiftKey]"},
                        "bind": "scales",
                    }
                ],
                "mark": {"type": "point", "filled": True, "size": 75, "opacity": 0.9},
                "encoding": {**marks, "tooltip": [{"field": key} for key in ("text", "author", "nearest")]},
            },
            *(
                {
                    "transform": [{"filter": {"field": "side", "equal": side}}],
                    "mark": {"type": "text", "align": side, "dx": dx, "fontSize": 10},
                    "encoding": {"text": {"field": "label"}},
                }
                for side, dx in (("left", 7), ("right", -7))
            ),
        ],
    }
    if len(samples) == MOST_POINTS:
        note += f" At most {MOST_POINTS:,} texts are drawn, evenly chosen."
    return Chart(title=title, spec=spec, note=f"A line joins each text to its nearest known text. {note}")


def _labels(names: Sequence[str], pixels: Floats, *, first: np.ndarray) -> dict[int, dict[str, str]]:
    """A label for each point that has room for one, on either side. The rest are named on hover."""
    placed: dict[int, dict[str, str]] = {}
    boxes = np.zeros((0, 3))
    for row in np.argsort(~first, kind="stable").tolist():
        name, (x, y) = names[row], pixels[row]
        label = name if len(name) <= LABEL_LENGTH else f"{name[: LABEL_LENGTH - 7]}…{name[-6:]}"
        width = len(label) * LETTER_WIDTH
        for side, left in (("left", x + 7), ("right", x - 7 - width)):
            clash = (
                (np.abs(boxes[:, 2] - y) < LINE_HEIGHT) & (boxes[:, 0] < left + width) & (boxes[:, 1] > left)
            )
            covers = (np.abs(pixels[:, 1] - y) < LINE_HEIGHT / 2) & (
                np.abs(pixels[:, 0] - left - width / 2) < width / 2
            )
            if 0 <= left <= WIDTH - width and not clash.any() and (first[row] or not covers.any()):
                placed[row] = {"label": label, "side": side}
                boxes = np.vstack([boxes, [left, left + width, y]])
                break
    return placed
