"""Features of verse and morphology: Cafiero and Camps's study of Molière, and whether they would help `auto`.

python -m benchmarks.plays [--only moliere | auto]
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.linear_model import RidgeClassifier
from tabulate import tabulate

from benchmarks.novels import add_corpora_argument
from benchmarks.scenes import load
from stylolib.features.options import VectorOptions
from stylolib.methods.auto import Auto
from stylolib.methods.distances import Metric
from stylolib.public.inputs import gathered
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples

# The paper's six kinds of feature, and two of ours. Every set has the same size, which was not tuned.
TERMS = 300
KINDS: dict[str, dict[str, Any]] = {
    "lemmas": {"unit": "lemma"},
    "rhyme lemmas": {"features": ["rhyme-words"], "unit": "lemma"},
    "word forms": {},
    "affixes": {"features": ["prefixes", "suffixes"]},
    "runs of three tags": {"unit": "tag", "ngram": 3},
    "function words": {"features": ["function-list"]},
    "line endings": {"features": ["line-endings"]},
    "line lengths": {"features": ["line-lengths"]},
}
# These are no comedies in verse.
OUTSIDE_THE_STUDY = ("avare.xml", "tite.xml")
ADDED = {
    "rhyme words": ["rhyme-words"],
    "line endings and lengths": ["line-endings", "line-lengths"],
    "affixes": ["prefixes", "suffixes"],
    "function words": ["function-list"],
}
WEIGHTS, PASSAGE = (0.1, 0.3), 500


def case(folder: Path) -> tuple[list[Document], list[Document]]:
    """The known plays, and the questioned ones by a candidate with their true authors."""
    truth = json.loads((folder / "truth.json").read_text())
    known, asked = load(folder / "known"), load(folder / "questioned", questioned=True)
    both = gathered([*known, *(replace(text, author=truth[text.name]) for text in asked if truth[text.name])])
    return both[: len(known)], both[len(known) :]


def clusters(folder: Path) -> Iterator[list[object]]:
    plays = Samples.whole(
        text for part in case(folder) for text in part if text.name not in OUTSIDE_THE_STUDY
    )
    authors, his = plays.authors, plays.authors == "Moliere"
    print(f"{len(plays)} comedies in verse, {his.sum()} of them Molière's")
    for title, options in KINDS.items():
        vectors = (
            VectorOptions(mfw=TERMS, top_endings=TERMS, **options).vectoriser().fit(plays).transform(plays)
        )
        row: list[object] = [title]
        for metric in (Metric("burrows").fit(vectors), Metric("minmax").fit(vectors)):
            distances = metric.between(*[metric.transform(vectors)] * 2)
            groups = fcluster(
                linkage(squareform(distances, checks=False), "ward"), len(set(authors)), "maxclust"
            )
            purity = sum(max(Counter(authors[groups == group]).values()) for group in set(groups)) / len(
                plays
            )
            nearest = authors[(distances + np.diag(np.full(len(plays), np.inf))).argmin(axis=1)]
            with_corneille = his & np.isin(groups, groups[authors == "PCorneille"])
            row += [f"{purity:.0%}", int((nearest[his] == "Moliere").sum()), int(with_corneille.sum())]
        yield row


def errors(folder: Path) -> dict[str, int]:
    """Of `auto` on passages, alone and with a ridge regression on each set added to its scores."""
    known, asked = case(folder)
    asked = [text for text in asked if text.structure.lines]
    blocks, passages = (
        Samples(part for text in texts for part in equal_parts(Sample.whole(text), PASSAGE))
        for texts in (known, asked)
    )
    auto = Auto().estimator().fit(whole := Samples.whole(known), whole.authors)
    scores = auto.decision_function(passages)

    def wrong(own: np.ndarray) -> int:
        return int((auto.classes_[own.argmax(axis=1)] != passages.authors).sum())

    found = {"passages": len(passages), "auto": wrong(scores)}
    for title, features in ADDED.items():
        vectoriser = VectorOptions(features=features).vectoriser().fit(blocks)
        training, tested = (np.sqrt(vectoriser.transform(own)) for own in (blocks, passages))
        mean, scale = training.mean(axis=0), training.std(axis=0) + 1e-9
        ridge = RidgeClassifier(alpha=len(blocks), class_weight="balanced").fit(
            (training - mean) / scale, blocks.authors
        )
        added = ridge.decision_function((tested - mean) / scale)
        added = added * scores.std(axis=1).mean() / added.std(axis=1).mean()
        found |= {f"with {title} at {weight}": wrong(scores + weight * added) for weight in WEIGHTS}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--only", choices=["moliere", "auto"])
    arguments = parser.parse_args()
    cases = arguments.corpora / "cases"
    if arguments.only != "auto":
        figures = ("purity", "Molière nearest himself", "Molière in a group with P. Corneille")
        headings = [f"{name}: {figure}" for name in ("Delta", "min-max") for figure in figures]
        print(tabulate(list(clusters(cases / "moliere")), ["features", *headings], "github"), end="\n\n")
    if arguments.only != "moliere":
        columns = {name: errors(cases / name) for name in ("henry8", "moliere", "genres-fr")}
        rows = [[key, *(own[key] for own in columns.values())] for key in columns["henry8"]]
        print(tabulate(rows, ["errors", *columns], "github"))


if __name__ == "__main__":
    main()
