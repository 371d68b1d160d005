"""A support vector machine on plain vectors, with its scaling."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.methods.linear_svm import LinearSvm, Singles
from stylolib.methods.nearest import NO_DIFFERENCE, Standardiser
from stylolib.options import Options
from stylolib.text.counts import Floats

# Training with a kernel takes time in the square of the number of blocks.
MOST_KERNEL_BLOCKS = 10_000
SHORT_LIST = 20
# With more features than this, or than twice the blocks, their products take longer than the steps that they save.
MOST_PRECONDITIONED = 1500


class MachineOptions(Options):
    kernel: Literal["linear", "polynomial", "radial"] = Field(
        "linear", title="Kernel", description="The shape of the boundary between authors."
    )
    cost: float = Field(
        0.5,
        ge=0.001,
        le=1000,
        title="Cost of errors",
        description="Higher values fit the known blocks more closely. It is scaled by the number of features.",
    )
    degree: int = Field(2, ge=2, le=5, title="Degree", description="For the polynomial kernel only.")


class Training:
    """The known blocks' z-scores, for any number of machines. Each author weighs the same, however much they wrote."""

    def __init__(self, vectors: Floats, authors: NDArray[np.str_]) -> None:
        self.classes, self.owners, sizes = np.unique(authors, return_inverse=True, return_counts=True)
        self.weights = len(self.owners) / len(sizes) / sizes[self.owners]
        self.scale = Standardiser().fit(vectors)
        # The origin lies midway between the authors, so the linear boundary needs no intercept.
        self.scale.mean_ = (self.weights @ vectors / len(vectors))[self.scale.varies_]
        self.scores = self.scale.transform(vectors).astype(np.float32)

    @cached_property
    def products(self) -> Singles | None:
        if self.scores.shape[1] > min(2 * len(self.scores), MOST_PRECONDITIONED):
            return None
        weighted = self.scores * np.sqrt(self.weights, dtype=np.float32)[:, None]
        return weighted.T @ weighted


class Machine:
    def __init__(self, options: MachineOptions) -> None:
        self.options = options

    def fit(self, training: Training, widths: Sequence[int], trust: NDArray | float = 1) -> Self:
        """`widths` says how many columns each feature set has. `trust` weighs each column, and 0 leaves it out."""
        self.classes_, self.scale_, cost = training.classes, training.scale, self.options.cost
        # Features from a long list count for less each, or they would drown those from a short one.
        emphasis = (trust * np.repeat(np.maximum(widths, SHORT_LIST) ** -0.25, widths))[self.scale_.varies_]
        self.used_ = used = np.flatnonzero(emphasis)
        if not len(used):
            raise Refusal(NO_DIFFERENCE)
        self.emphasis_ = (emphasis[used] / np.sqrt(np.mean(emphasis[used] ** 2))).astype(np.float32)
        scaled = self._emphasised(training.scores)
        if self.options.kernel == "linear":
            if (products := training.products) is not None:
                products = products[used].take(used, axis=1) * np.outer(self.emphasis_, self.emphasis_)
            # Dividing the cost makes one setting suit five features and five thousand.
            self.svm_ = LinearSvm(cost / len(used)).fit(scaled, training.owners, training.weights, products)
        elif len(scaled) > MOST_KERNEL_BLOCKS:
            raise Refusal(
                f"The {self.options.kernel} kernel takes at most {MOST_KERNEL_BLOCKS:,} blocks, and there are "
                f"{len(scaled):,}: choose longer blocks or the linear kernel."
            )
        else:
            from sklearn.svm import SVC

            kernel = "poly" if self.options.kernel == "polynomial" else "rbf"
            self.svm_ = SVC(C=cost, kernel=kernel, degree=self.options.degree, coef0=1)
            self.svm_.fit(scaled, training.owners, sample_weight=training.weights)
        return self

    def scores(self, vectors: Floats) -> Floats:
        scores = self.svm_.decision_function(self._emphasised(self.scale_.transform(vectors)))
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores

    def predict(self, vectors: Floats) -> NDArray[np.str_]:
        return self.classes_[self.scores(vectors).argmax(axis=1)]

    def weights(self) -> Floats:
        """Authors by features, for the linear kernel: what a standard deviation more adds to a score."""
        own = self.svm_.coef_ * self.emphasis_
        weights = np.zeros((len(self.classes_), len(self.scale_.varies_)))
        weights[:, np.flatnonzero(self.scale_.varies_)[self.used_]] = (
            np.vstack([-own, own]) if len(own) == 1 else own
        )
        return weights

    def _emphasised(self, scores: NDArray) -> NDArray:
        used = scores.take(self.used_, axis=1)
        return np.multiply(used, self.emphasis_, out=used)
