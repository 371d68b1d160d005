"""Trees, drawn in rows or around a circle."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from stylolib.reports.charts import palette
from stylolib.reports.charts.key import Key, short_names
from stylolib.reports.schema import Chart

if TYPE_CHECKING:
    from stylolib.methods.exploring.trees import Tree

WIDTH, LABEL_LENGTH, LETTER_WIDTH = 480, 34, 5.8
MOST_AROUND = 130
# A fork's support stands in a disc on its stem.
DISC, STEM = 15, 24
OUTLINED = {"fill": "white", "stroke": palette.NEUTRAL, "strokeWidth": 0.75}
SUPPORT = {"field": "support", "type": "quantitative", "format": ".0%"}
TIPS = [{"field": "text"}, {"field": "group"}]


def dendrogram(tree: Tree, key: Key, *, rooted: bool, note: str) -> Chart:
    across = tree.depths.max() - tree.depths if rooted else tree.depths
    axis = {
        "title": "Height at which groups join" if rooted else "Branch length",
        "orient": "top",
        "grid": False,
    }
    spec = _in_rows(tree, key, across.clip(0), {"axis": axis, "scale": {"reverse": rooted, "nice": False}})
    return Chart(title="Dendrogram", spec=spec, note=note, holds="figures")


def consensus_tree(tree: Tree, key: Key, *, note: str) -> Chart:
    # How many forks lie below each node, so that all the leaves line up.
    levels = np.zeros(tree.root + 1)
    for node, children in tree.children.items():
        levels[node] = levels[children].max() + 1
    if tree.leaves <= MOST_AROUND:
        spec = _around(tree, key, levels)
    else:
        spec = _in_rows(tree, key, levels, {"axis": None, "scale": {"reverse": True, "nice": False}})
        spec["width"] = max(WIDTH, int(levels.max()) * STEM)
    return Chart(title="Bootstrap consensus tree", spec=spec, note=note, holds="figures")


def _in_rows(tree: Tree, key: Key, across: np.ndarray, x_options: dict[str, Any]) -> dict[str, Any]:
    x, y = across.round(6).tolist(), tree.places.tolist()
    branches = []
    for node, children in tree.children.items():
        rows = [y[child] for child in children]
        branches.append({"x": x[node], "x2": x[node], "y": min(rows), "y2": max(rows)})
        branches += [{"x": x[node], "x2": x[child], "y": y[child], "y2": y[child]} for child in children]
    rows_scale = {"domain": [-0.8, tree.leaves - 0.5], "reverse": True, "nice": False, "zero": False}
    return _spec(
        tree,
        key,
        np.column_stack([x, y]).tolist(),
        branches,
        stems={node: [x[node] + 0.5, y[node]] for node in tree.support},
        labels=[{} for _ in key.names],
        text={"align": "left", "dx": 9},
        size=(WIDTH, tree.leaves * int(np.clip(900 // tree.leaves, 12, 22))),
        x=x_options,
        y={"axis": None, "scale": rows_scale},
    )


def _around(tree: Tree, key: Key, levels: np.ndarray) -> dict[str, Any]:
    def point(radius: float, angle: float) -> list[float]:
        return [round(radius * np.cos(angle), 4), round(-radius * np.sin(angle), 4)]

    angles = 2 * np.pi * tree.places / tree.leaves
    # The root is a small ring, so that unresolved texts do not crowd into one point.
    radius = max(tree.leaves * 13 / (2 * np.pi), STEM * levels.max() / 0.88, 150)
    radii = np.append(1 - levels[:-1] * STEM / radius, 0.12)
    points = [point(radius, angle) for radius, angle in zip(radii, angles, strict=True)]
    branches = []
    for node, children in tree.children.items():
        first, last = angles[children].min(), angles[children].max()
        arc = [point(radii[node], angle) for angle in np.linspace(first, last, int((last - first) * 10) + 2)]
        pieces = [*pairwise(arc), *((point(radii[node], angles[child]), points[child]) for child in children)]
        branches += [dict(zip(["x", "y", "x2", "y2"], [*one, *other], strict=True)) for one, other in pieces]
    degrees = np.degrees(angles[: tree.leaves]).round(1).tolist()
    side = 2 * round(radius + 12 + LETTER_WIDTH * max(map(len, short_names(key.names, LABEL_LENGTH))))
    square = {"axis": None, "scale": {"domain": [-side / 2 / radius, side / 2 / radius], "nice": False}}
    return _spec(
        tree,
        key,
        points,
        branches,
        stems={node: point(radii[node] - STEM / 2 / radius, angles[node]) for node in tree.support},
        labels=[
            {"turn": (angle - 180 * (90 < angle < 270)) % 360, "left": 90 < angle < 270} for angle in degrees
        ],
        text={
            "angle": {"expr": "datum.turn"},
            "align": {"expr": "datum.left ? 'right' : 'left'"},
            "dx": {"expr": "datum.left ? -9 : 9"},
        },
        size=(side, side),
        x=square,
        y=square,
    )


def _spec(
    tree: Tree,
    key: Key,
    points: list[list[float]],
    branches: list[dict[str, float]],
    *,
    stems: dict[int, list[float]],
    labels: list[dict[str, Any]],
    text: dict[str, Any],
    size: tuple[int, int],
    **axes: dict[str, Any],
) -> dict[str, Any]:
    places = [dict(zip("xy", point, strict=True)) for point in points]
    leaves = [
        {**key.datum(leaf), **places[leaf], **labels[leaf], "label": name}
        for leaf, name in enumerate(short_names(key.names, LABEL_LENGTH))
    ]
    forks = {
        "data": {
            "values": [
                # Rounded down, so that 100 means every tree.
                {
                    "x": x,
                    "y": y,
                    "support": tree.support[node],
                    "percent": int(round(100 * tree.support[node], 6)),
                }
                for node, (x, y) in stems.items()
            ]
        },
        "encoding": {"tooltip": [SUPPORT]},
        "layer": [
            {"mark": {"type": "point", "size": DISC**2, "opacity": 1, **OUTLINED}},
            {
                "mark": {"type": "text", "fontSize": 7.5, "color": "black", "aria": False},
                "encoding": {"text": {"field": "percent"}},
            },
        ],
    }
    return {
        "width": size[0],
        "height": size[1],
        "view": {"stroke": None},
        # Labels reach beyond the plot, and a legend beside it would lie on them.
        "config": {"legend": {"orient": "top", "columns": 5}},
        "data": {"values": leaves},
        "encoding": {
            axis: {"field": axis, "type": "quantitative", **options} for axis, options in axes.items()
        },
        "layer": [
            {
                "data": {"values": branches},
                "mark": {"type": "rule", "color": palette.NEUTRAL, "strokeCap": "round", "aria": False},
                "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
            },
            *([forks] if tree.support else []),
            {
                "mark": {"type": "point", "filled": True, "size": 70, "opacity": 1, "invalid": None},
                "encoding": {**key.marks(), "tooltip": TIPS},
            },
            {
                "mark": {"type": "text", "fontSize": 11, "aria": False, **text},
                "encoding": {"text": {"field": "label"}, "tooltip": TIPS},
            },
        ],
    }
