"""Many settings in one job, and an honest estimate for the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, field_validator

from stylolib.errors import Refusal
from stylolib.features.options import CullingLevels, VectorOptions, WordCounts
from stylolib.features.sets import FeatureSet
from stylolib.methods.base import Method
from stylolib.methods.classifiers import Logistic, NaiveBayes, ShrunkenCentroids
from stylolib.methods.delta import Delta, Neighbours
from stylolib.methods.distances import TITLES, DistanceName, our_name
from stylolib.methods.nearest import Compare
from stylolib.methods.svm import Svm
from stylolib.questions.base import Experiment, Study
from stylolib.questions.groups import ByField
from stylolib.reports.charts import sweeps
from stylolib.reports.schema import Paragraph, Report, Section, Table
from stylolib.validation import reporting
from stylolib.validation.nested import FEWEST_FOLDS, Tuning, compare
from stylolib.wording import counted

MOST_SETTINGS = 1000
NESTED = (
    "For each group of held-out works, the whole sweep was run again without them; the setting that won there "
    "then attributed them."
)
SWEPT: dict[str, Any] = {m.name: m for m in (Delta, Neighbours, ShrunkenCentroids, NaiveBayes, Logistic, Svm)}


@dataclass(frozen=True)
class Setting:
    label: str
    options: dict[str, Any]
    method: Method

    def in_words(self) -> str:
        terms = "" if self.options.get("distance") == "labbe" else f" with {self.options['mfw']:,} terms"
        return (
            self.label
            + terms
            + (f", culled at {self.options['culling']}%" if self.options["culling"] else "")
        )


class Sweep(ByField, VectorOptions, Experiment):
    """Tries every combination of word counts, culling, distances and methods, and tests the choice of the best."""

    name: ClassVar[str] = "sweep"
    question: ClassVar[str] = "Which settings work best here?"

    # Here these two are lists of values to try.
    mfw: WordCounts = Field(  # type: ignore[assignment]
        (50, 100, 200, 500, 1000, 2000),
        min_length=1,
        title="Most frequent words",
        description="The word counts to try: a list, or a range with its step, as in 100-1000:100.",
    )
    culling: CullingLevels = Field(  # type: ignore[assignment]
        (0,), min_length=1, title="Culling", description="The levels to try, in per cent."
    )
    methods: tuple[Literal["delta", "knn", "nsc", "naive-bayes", "logistic", "svm"], ...] = Field(
        ("delta",), min_length=1, title="Methods", description="The methods to try."
    )
    distances: tuple[DistanceName, ...] = Field(
        ("burrows", "cosine-delta", "eder"),
        min_length=1,
        title="Distances",
        description="The distances to try, for delta and knn.",
    )
    compare: Compare = "profile"
    folds: int = Field(
        5, ge=FEWEST_FOLDS, le=20, title="Folds", description="Works are held out in this many groups."
    )

    @field_validator("distances", mode="before")
    @classmethod
    def _our_names(cls, names: object) -> object:
        return list(map(our_name, names)) if isinstance(names, list | tuple) else names

    def word_set(self) -> FeatureSet:
        """Only to tell which tokens the job waits for."""
        return FeatureSet(self.terms())

    def check(self, study: Study) -> None:
        self.classified(study).require_authors()
        number = len(self._labels()) * len(set(self.culling)) * len(set(self.mfw))
        if number > MOST_SETTINGS:
            raise Refusal(
                f"A sweep takes {MOST_SETTINGS:,} settings, and these lists make {number:,}: shorten them."
            )

    def report(self, study: Study) -> Report:
        known, settings = self.cut(self.classified(study).known), list(self._settings())
        # A fault that no setting causes is to be told as it is.
        Delta.like(self, mfw=1, culling=0).vectoriser().fit(known)
        found = compare(
            [setting.method for setting in settings],
            known,
            most_folds=self.folds,
            seed=self.seed,
            progress=study.progress,
        )
        results = [
            {**setting.options, "accuracy": None if np.isnan(accuracy) else accuracy}
            for setting, accuracy in zip(settings, found.accuracies.tolist(), strict=True)
        ]
        values = [
            {**result, "method": setting.label}
            for setting, result in zip(settings, results, strict=True)
            if result["accuracy"] is not None
        ]
        charts = [sweeps.curves(values)] if len(set(self.mfw)) > 1 else []
        return Report(
            answer=_in_words(settings, found),
            sections=[
                Section(title="The sweep", blocks=[*charts, sweeps.heat_map(values)]),
                Section(
                    title="The nested test", blocks=[Paragraph(text=NESTED), *reporting.details(found.nested)]
                ),
                Section(title="Every setting", blocks=[_table(settings, results, found)], folded=True),
                reporting.tables(found.nested),
            ],
            data={**found.nested.summary(), "best": results[found.best], "settings": results},
            holds="figures",
        )

    def _labels(self) -> dict[str, dict[str, str]]:
        labels: dict[str, dict[str, str]] = {}
        for name in self.methods:
            if "distance" not in SWEPT[name].model_fields:
                labels[SWEPT[name].title] = {"method": name}
                continue
            for distance in self.distances:
                title = TITLES[distance]
                label = title[0].upper() + title[1:] if name == "delta" else f"k-NN, {title}"
                labels[label] = {"method": name, "distance": distance}
        return labels

    def _settings(self) -> Iterator[Setting]:
        for (label, own), culling, mfw in product(
            self._labels().items(), sorted(set(self.culling)), sorted(set(self.mfw))
        ):
            options = {**own, "culling": culling, "mfw": mfw}
            changes = {key: value for key, value in options.items() if key != "method"}
            yield Setting(label, options, SWEPT[own["method"]].like(self, **changes))


def _in_words(settings: list[Setting], found: Tuning) -> list[str]:
    return [
        f"Of {counted(len(settings), 'setting')}, the best is {settings[found.best].in_words()}. "
        f"Expect it to be right about {found.nested.accuracy:.0%} of the time.",
        f"Chosen without the works that it was then tested on, {reporting.in_words(found.nested, 'the best setting')} "
        f"Cite that figure, not the top of the sweep ({found.accuracies[found.best]:.1%}).",
    ]


def _table(settings: list[Setting], results: list[dict[str, Any]], found: Tuning) -> Table:
    return Table(
        title="Accuracy with whole works held out",
        columns=["Method", "Terms", "Culling", "Accuracy", "Times chosen"],
        rows=[
            [setting.label, result["mfw"], result["culling"], result["accuracy"], found.chosen.count(number)]
            for number, (setting, result) in enumerate(zip(settings, results, strict=True))
        ],
        formats={"Accuracy": ".1%"},
        note="A setting with no accuracy left no term to count.",
        holds="figures",
    )
