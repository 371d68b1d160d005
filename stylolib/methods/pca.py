"""Principal component analysis with the nearest neighbour (Savoy, section 4.2)."""

from itertools import compress
from typing import Annotated, ClassVar, Literal

import numpy as np
import scipy
from pydantic import Field

from stylolib.features.options import MostFrequent, VectorOptions
from stylolib.methods.answers import Answer
from stylolib.methods.base import Method
from stylolib.methods.nearest import Nearest, Standardiser
from stylolib.reports.charts import palette, plane, text_map
from stylolib.reports.charts.key import Key
from stylolib.reports.schema import Block, Chart, Section
from stylolib.text.counts import Floats
from stylolib.text.samples import Samples

LEAST_VARIANCE = 0.05
LOADINGS_DRAWN = 80


PcaMatrix = Annotated[
    Literal["correlation", "covariance"],
    Field(
        title="PCA matrix",
        description="Correlation weighs all terms alike; covariance favours the commonest.",
    ),
]


class PcaAttributor(Nearest):
    def __init__(self, spec: Pca) -> None:
        self.spec = spec

    def _learn(self, samples: Samples) -> None:
        self.vectoriser_ = self.spec.vectoriser().fit(samples)
        vectors = self.vectoriser_.transform(samples)
        self.scale_ = Standardiser().fit(vectors)
        _, singular, components = np.linalg.svd(self._centred(vectors), full_matrices=False)
        self.components_ = text_map.with_fixed_signs(components)
        self.spreads_ = singular / np.sqrt(len(vectors) - 1)
        self.shares_ = singular**2 / (singular**2).sum()
        self.axes_ = self.spec.axes or max(int((self.shares_ > LEAST_VARIANCE).sum()), 1)

    def _centred(self, vectors: Floats) -> Floats:
        scores = self.scale_.transform(vectors)
        return scores if self.spec.pca_matrix == "correlation" else scores * self.scale_.deviation_ * 100

    def project(self, samples: Samples, axes: int) -> Floats:
        return self._centred(self.vectoriser_.transform(samples)) @ self.components_[:axes].T

    def transform(self, samples: Samples) -> Floats:
        return self.project(samples, self.axes_)

    def distances(self, these: Floats, those: Floats) -> Floats:
        return scipy.spatial.distance.cdist(these, those)

    def loadings(self) -> dict[str, list[float]]:
        """Each term's loadings on the first two axes: under correlation, its correlations with them."""
        terms = compress(self.vectoriser_.names_, self.scale_.varies_)
        return dict(zip(terms, (self.components_[:2].T * self.spreads_[:2]).round(6).tolist(), strict=True))

    def axis_titles(self) -> list[str]:
        return [
            f"Axis {n} ({share:.1%} of the variance)" for n, share in enumerate([*self.shares_, 0][:2], 1)
        ]

    def explain(self, questioned: Samples, answers: list[Answer]) -> list[Section]:
        blocks: list[Block] = [self.chart(self.known_, questioned), self.loadings_chart()]
        return [Section(title="A map of the texts", blocks=blocks)]

    def chart(self, *groups: Samples) -> Chart:
        samples = [sample for group in groups for sample in group]
        points = np.vstack([self.project(group, max(self.axes_, 2)) for group in groups])
        rows = text_map.drawable(samples)
        kept = points[rows, : self.axes_]
        return text_map.chart(
            Key(samples[row] for row in rows),
            points[rows],
            self.distances(kept, kept),
            title="The first two principal components",
            axes=self.axis_titles(),
            note=f"Nearness is measured on the first {kept.shape[1]} axes.{text_map.left_out(len(samples))}",
        )

    def loadings_chart(self) -> Chart:
        strongest = sorted(self.loadings().items(), key=lambda item: -np.hypot.reduce(item[1]))[
            :LOADINGS_DRAWN
        ]
        spec = plane.spec(
            [{"text": term, "loadings": ", ".join(f"{n:.2f}" for n in own)} for term, own in strongest],
            np.array([own for _, own in strongest]),
            marks={"color": {"value": palette.colour(0)}, "size": {"value": 18}},
            axes=self.axis_titles(),
        )
        note = (
            f"The {len(strongest)} terms that weigh most. Texts that lie in a term's direction use it more."
        )
        return Chart(title="Loadings: the terms behind the two axes", spec=spec, note=note, holds="words")


class Pca(VectorOptions, Method):
    """Places texts on the main axes along which word frequencies vary, and takes the nearest known text."""

    name: ClassVar[str] = "pca"
    title: ClassVar[str] = "PCA with nearest neighbour"
    scores_distance: ClassVar[bool] = True

    mfw: MostFrequent = 100
    axes: int = Field(
        5,
        ge=0,
        le=1000,
        title="Axes",
        description="How many axes to keep; 0 keeps all above 5% of the variance.",
    )
    pca_matrix: PcaMatrix = "correlation"

    def estimator(self, *, seed: int = 0) -> PcaAttributor:
        return PcaAttributor(self)
