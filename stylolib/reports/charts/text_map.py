"""Texts as labelled points in a plane, each with a line to its nearest neighbour (Savoy's figures)."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from stylolib.reports.charts import plane
from stylolib.reports.charts.key import Key
from stylolib.reports.schema import Chart
from stylolib.text.counts import Floats, Indices
from stylolib.text.samples import Sample

MOST_POINTS = 1000
HAIRLINE = 0.25


def drawable(samples: Sequence[Sample]) -> Indices:
    """The rows to draw: all of them or, past what a plot can hold, an even selection."""
    return np.unique(np.linspace(0, len(samples) - 1, min(len(samples), MOST_POINTS)).round().astype(np.intp))


def left_out(samples: int) -> str:
    return (
        f" Of {samples:,} samples, {MOST_POINTS:,} are drawn, evenly chosen." if samples > MOST_POINTS else ""
    )


def classical_scaling(distances: Floats) -> Floats:
    squared = distances**2
    centred = squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared - squared.mean()
    values, vectors = eigh(centred / 2, subset_by_index=[max(len(centred) - 2, 0), len(centred) - 1])
    return (with_fixed_signs(vectors.T).T * np.sqrt(np.maximum(values, 0)))[:, ::-1]


def with_fixed_signs(axes: Floats) -> Floats:
    """An axis's sign is arbitrary; fixing it keeps a plot the same from machine to machine."""
    return axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]


def of_distances(key: Key, distances: Floats) -> Chart:
    return chart(
        key,
        classical_scaling(distances),
        distances,
        title="The distances between texts, flattened to a plane",
        axes=["First dimension", "Second dimension"],
        note="The plane only approximates the distances (classical multidimensional scaling); the lines are exact.",
    )


def chart(
    key: Key, points: Floats, distances: Floats, *, title: str, axes: Sequence[str] | None, note: str
) -> Chart:
    questioned = np.array([sample.document.author is None for sample in key.samples])
    any_known = (~questioned).sum() > 1
    nearest = np.where(questioned & any_known | np.eye(len(points), dtype=bool), np.inf, distances).argmin(
        axis=1
    )
    spec = plane.spec(
        [{**key.datum(row), "nearest": key.names[other]} for row, other in enumerate(nearest)],
        points,
        marks=key.marks(),
        axes=axes,
        lines=[(row, other, HAIRLINE) for row, other in enumerate(nearest.tolist())],
    )
    lines = f"A line joins each text to its nearest {'known ' if any_known else ''}text."
    return Chart(title=title, spec=spec, note=f"{lines} {note}", holds="figures")
