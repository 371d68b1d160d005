"""Principal component analysis with the nearest neighbour (Savoy, section 4.2)."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from analysis.charts import text_map
from analysis.features.counts import Floats
from analysis.features.options import MostFrequent, VectorOptions
from analysis.methods.base import Method
from analysis.methods.nearest import Nearest, Standardiser
from analysis.report import Chart, Section
from analysis.samples import Samples

LEAST_VARIANCE = 0.05


class PcaAttributor(Nearest):
    def __init__(self, spec: "Pca") -> None:
        self.spec = spec

    def _learn(self, samples: Samples) -> None:
        self.vectoriser_ = self.spec.vectoriser().fit(samples)
        vectors = self.vectoriser_.transform(samples)
        self.scale_ = Standardiser().fit(vectors)
        _, singular, components = np.linalg.svd(self.scale_.transform(vectors), full_matrices=False)
        # An axis's sign is arbitrary; fixing it keeps the plot the same from machine to machine.
        signs = np.sign(components[np.arange(len(components)), np.abs(components).argmax(axis=1)])
        self.components_ = components * signs[:, None]
        self.shares_ = singular**2 / (singular**2).sum()
        self.axes_ = self.spec.axes or max(int((self.shares_ > LEAST_VARIANCE).sum()), 1)

    def project(self, samples: Samples, axes: int) -> Floats:
        return self.scale_.transform(self.vectoriser_.transform(samples)) @ self.components_[:axes].T

    def transform(self, samples: Samples) -> Floats:
        return self.project(samples, self.axes_)

    def distances(self, these: Floats, those: Floats) -> Floats:
        return cdist(these, those)

    def explain(self, questioned: Samples) -> list[Section]:
        return [Section(title="A map of the texts", blocks=[self.chart(self.known_, questioned)])]

    def chart(self, *groups: Samples) -> Chart:
        samples = [sample for group in groups for sample in group]
        points = np.vstack([self.project(group, max(self.axes_, 2)) for group in groups])
        rows = text_map.drawable(samples)
        kept = points[rows, : self.axes_]
        return text_map.chart(
            [samples[row] for row in rows],
            points[rows],
            self.distances(kept, kept),
            title="The first two principal components",
            axes=[
                f"Axis {n} ({share:.1%} of the variance)" for n, share in enumerate([*self.shares_, 0][:2], 1)
            ],
            note=f"Nearness is measured on the first {kept.shape[1]} axes.",
        )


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

    def estimator(self, *, seed: int = 0) -> PcaAttributor:
        return PcaAttributor(self)
