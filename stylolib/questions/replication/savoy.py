"""Savoy's tables and figures, computed afresh and set beside the published ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from stylolib.errors import Refusal
from stylolib.features.terms import TermOptions
from stylolib.methods.base import Method
from stylolib.methods.delta import Delta
from stylolib.methods.pca import Pca
from stylolib.methods.zscore import SpecificityOptions, ZScore
from stylolib.questions.base import Experiment, Study
from stylolib.questions.describe import lexical_table, statistics
from stylolib.questions.vocabulary import Profiles
from stylolib.reports.schema import Block, Cell, Report, Section, Table
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Samples
from stylolib.validation.cross_validation import validate
from stylolib.validation.splitting import Protocol


@dataclass(frozen=True)
class Column:
    title: str
    folder: str
    options: dict[str, Any]


def _columns(language: str, forms: str, lemmas: str, **options: Any) -> list[Column]:
    # The French lemmas come ready made, as a corpus of their own.
    lemmatised = {"unit": "lemma", "merge_pronouns": True} if forms == lemmas else {}
    return [
        Column(f"{language} forms", forms, options),
        Column(f"{language} lemmas", lemmas, options | lemmatised),
    ]


COLUMNS = [
    *_columns("English", "oxquarry", "oxquarry", punctuation=False, numbers=True, contractions="expand"),
    *_columns("French", "brunet", "brunet-lemmas", punctuation=True, numbers=True),
    *_columns("German", "german", "german", punctuation=True, numbers=True, contractions="expand"),
]

# For each table: its rows' names, methods and options, and the paper's per cent in the order of COLUMNS.
TABLES: dict[str, list[tuple[str, type[Method], dict[str, Any], list[float]]]] = {
    "Table 3: PCA with the nearest neighbour": [
        ("pca-50-2", Pca, {"mfw": 50, "axes": 2}, [48.1, 36.5, 34.1, 31.8, 22.0, 30.5]),
        ("pca-50-5", Pca, {"mfw": 50, "axes": 5}, [88.5, 86.5, 68.2, 68.2, 62.7, 62.7]),
        ("pca-100-2", Pca, {"mfw": 100, "axes": 2}, [61.5, 57.7, 45.4, 54.6, 32.2, 39.0]),
        ("pca-100-5", Pca, {"mfw": 100, "axes": 5}, [92.3, 92.3, 68.2, 70.4, 52.5, 66.1]),
        ("pca-150-2", Pca, {"mfw": 150, "axes": 2}, [63.5, 57.7, 43.2, 54.6, 35.6, 23.7]),
        ("pca-150-5", Pca, {"mfw": 150, "axes": 5}, [80.8, 84.6, 68.2, 68.2, 61.0, 69.5]),
    ],
    "Table 4: Delta against author profiles": [
        ("delta-50", Delta, {"mfw": 50}, [96.4, 98.1, 86.4, 86.4, 79.7, 81.4]),
        ("delta-100", Delta, {"mfw": 100}, [98.1, 96.2, 81.8, 90.9, 84.7, 88.1]),
        ("delta-150", Delta, {"mfw": 150}, [96.2, 98.1, 90.9, 93.2, 84.7, 88.1]),
    ],
    "Table 6: Z-score against the nearest text": [
        ("zscore", ZScore, {"level": False}, [100, 100, 100, 100, 83.1, 84.7]),
        ("zscore-levelled", ZScore, {}, []),
    ],
}
HELD_OUT = ("pca-100-5", "delta-150", "zscore", "zscore-levelled")
TABLE_5_AUTHORS = ("Goethe", "Nietzsche", "Kafka", "Hesse", "TMann")
TABLE_1: dict[str, list[Cell]] = {
    "Texts": [52, 44, 59],
    "Authors": [9, 11, 15],
    "Terms": [517_123, 439_532, 594_513],
    "Most frequent term": ["the (30,048)", "le (38,270)", ", (50,176)"],
    "Distinct terms": [20_400, 13_919, 31_725],
    "Distinct terms left after pruning": [7087, 5761, 8078],
    "Mean terms a text": [9948, 9989, 10_076],
    "Median terms a text": [9939, 10_022, 10_085],
    "Standard deviation": ["66.9", "145.4", "42.5"],
    "Shortest text": ["9,795 (1T)", "9,611 (23)", "9,999 (11)"],
    "Longest text": ["10,118 (2C)", "10,239 (29)", "10,149 (37)"],
    "Mean distinct terms a text": [1984, 1634, 1987],
    "Distinct word forms": [23_872, 25_841, 45_752],
}


class Savoy(Experiment):
    """Savoy's comparison of PCA, Delta and the Z-score on English, French and German excerpts."""

    name: ClassVar[str] = "savoy"
    question: ClassVar[str] = "Savoy's tables, replicated"
    folders: ClassVar[tuple[str, ...]] = tuple(dict.fromkeys(column.folder for column in COLUMNS))

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        lemmatised = {column.folder for column in COLUMNS if column.options.get("unit") == "lemma"}
        return [document for document in documents if document.corpus in lemmatised]

    def check(self, study: Study) -> None:
        if not _present(study):
            raise Refusal(
                f"None of the paper's corpora is here: expected folders named {', '.join(self.folders)}."
            )

    def report(self, study: Study) -> Report:
        present = _present(study)
        results: dict[str, dict[str, dict[str, Any]]] = {"leave-one-out": {}, "work-held-out": {}}
        for number, (column, documents) in enumerate(present):
            study.progress(number / len(present), column.title)
            samples = Samples.whole(documents)
            for name, method, options, _ in (row for rows in TABLES.values() for row in rows):
                protocols: list[Protocol] = (
                    ["leave-one-out", "work-held-out"] if name in HELD_OUT else ["leave-one-out"]
                )
                for protocol in protocols:
                    if validation := validate(method(**column.options, **options), samples, protocol):
                        results[protocol].setdefault(name, {})[column.title] = validation.summary()
        titles = [column.title for column, _ in present]
        paper: list[Block] = [
            _accuracies(title, titles, {row[0]: row[3] for row in rows}, results["leave-one-out"])
            for title, rows in TABLES.items()
        ]
        held_out = _accuracies(
            "The same, with whole works held out",
            titles,
            {name: [] for name in HELD_OUT},
            results["work-held-out"],
        )
        return Report(
            answer=[
                "Each cell gives our right answers and per cent, with the paper's per cent in brackets. "
                "A row is named for its method, number of terms and, for PCA, number of axes."
            ],
            sections=[
                Section(title="Accuracy", blocks=[*paper, held_out]),
                Section(title="The corpora", blocks=_corpora(present)),
            ],
            data={"accuracy": results},
            holds="figures",
        )


def _present(study: Study) -> list[tuple[Column, list[Document]]]:
    columns = [(column, [text for text in study.known if text.corpus == column.folder]) for column in COLUMNS]
    return [(column, documents) for column, documents in columns if len(authors_of(documents)) > 1]


def _accuracies(title: str, titles: list[str], paper: dict[str, list[float]], ours: dict[str, Any]) -> Table:
    rows: list[list[Cell]] = []
    for name, figures in paper.items():
        published = dict(zip((column.title for column in COLUMNS), figures, strict=False))
        rows.append(
            [name, *(_cell(ours.get(name, {}).get(column), published.get(column)) for column in titles)]
        )
    return Table(title=title, columns=["Method", *titles], rows=rows, holds="figures")


def _cell(summary: dict[str, Any] | None, published: float | None) -> Cell:
    if summary is None:
        return None
    ours = f"{summary['correct']}/{summary['total']} {100 * summary['accuracy']:.1f}"
    return f"{ours} ({published:.1f})" if published else ours


def _corpora(present: list[tuple[Column, list[Document]]]) -> list[Block]:
    blocks: list[Block] = []
    forms: dict[int, Cell] = {}
    for column, documents in present:
        language, on_lemmas = divmod(COLUMNS.index(column), 2)
        samples = Samples.whole(documents)
        counts = samples.counts(TermOptions(**column.options).terms())
        if not on_lemmas:
            forms[language] = len(counts.ranked())
            continue
        ours = statistics(documents, counts, min_texts=3) | {"Distinct word forms": forms.get(language)}
        rows: list[list[Cell]] = [[name, ours[name], paper[language]] for name, paper in TABLE_1.items()]
        blocks.append(
            Table(
                title=f"Table 1: {column.title}",
                columns=["Measure", "Ours", "Paper"],
                rows=rows,
                holds="words",
            )
        )
        if column.folder == "oxquarry":
            first = sorted(range(len(documents)), key=lambda row: documents[row].title[-2:])[:7]
            table = lexical_table(
                [documents[row] for row in first], counts[np.array(first)], counts.most_frequent(10)
            )
            blocks.append(table.model_copy(update={"title": "Table 2: the ten most frequent English lemmas"}))
        if column.folder == "german":
            profiles = Profiles.of(documents, SpecificityOptions(**column.options))
            authors = [author for author in TABLE_5_AUTHORS if author in profiles.scores] or list(
                profiles.scores
            )
            blocks.append(
                profiles.table(authors, 15).model_copy(update={"title": "Table 5: Z-scores of German lemmas"})
            )
        chart = Pca(mfw=50, axes=2, **column.options).estimator().fit(samples, samples.authors).chart(samples)
        blocks.append(chart.model_copy(update={"title": f"Figure {language + 1}: PCA of 50 {column.title}"}))
    return blocks
