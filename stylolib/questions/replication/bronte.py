"""Hirst and Feiguina's tables and figures, computed afresh and set beside the published ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from stylolib.errors import Refusal
from stylolib.questions.base import Experiment, Study
from stylolib.questions.blockwise.base import BlockProtocol, Shuffles
from stylolib.questions.blockwise.controls import Controls
from stylolib.questions.blockwise.feature_grid import FeatureGrid, Grid, RowName, heading
from stylolib.questions.blockwise.learning_curve import LearningCurve
from stylolib.questions.blockwise.telling_bigrams import TellingBigrams
from stylolib.reports.schema import Block, Cell, Paragraph, Report, Section, Table
from stylolib.text.documents import Document
from stylolib.wording import listed

ANNE, CHARLOTTE = "Anne Brontë", "Charlotte Brontë"
# Each novel's author, and the letters by which its work or file name is known.
NOVELS = {
    "Villette": (CHARLOTTE, "villette"),
    "Agnes Grey": (ANNE, "agnesgr[ae]y"),
    "The Tenant of Wildfell Hall": (ANNE, "tenant|wildfell"),
    "Jane Eyre": (CHARLOTTE, "janeeyre"),
    "The Professor": (CHARLOTTE, "professor"),
    "Emma": ("Jane Austen", "emma"),
    "Sense and Sensibility": ("Jane Austen", "sensibility"),
    "David Copperfield": ("Charles Dickens", "copperfield"),
}
MAIN = ["Villette", "Agnes Grey", "The Tenant of Wildfell Hall"]
ADDED = ["Jane Eyre", "The Professor"]
PILOT = ["Emma", "Sense and Sensibility", "David Copperfield"]

PAPERS_BIGRAMS = 150
TABLE_1 = [480, 942, 2232]
# The paper's per cent on blocks of 1,000, 500 and 200 words.
TABLE_3: dict[RowName, list[float]] = {
    "label-bigrams": [99.0, 93.4, 84.9],
    "rules": [93.2, 93.4, 83.8],
    "rule-richness": [76.6, 76.7, 70.3],
    "bigrams-and-rules": [98.4, 95.8, 87.4],
    "syntactic": [99.5, 94.2, 87.5],
    "tags": [93.8, 93.4, 82.7],
    "graham": [97.5, 90.5, 85.6],
    "lexical": [98.9, 95.0, 89.5],
    "syntactic-and-lexical": [99.2, 96.8, 92.4],
}
TABLE_6: dict[RowName, list[float]] = {
    "bigrams-and-lexical": [99.0, 96.3, 90.7],
    "top-75-bigrams": [96.9, 94.2, 85.7],
    "top-75-and-lexical": [98.4, 96.6, 91.5],
}
TABLE_5 = ["cc c", "cma c", "prp cma", "vb nx", "name nnp", "uh c", "nx nn", "dtp nn", "cc vp"]
PILOT_ROWS: tuple[RowName, ...] = ("label-bigrams", "rules", "rule-richness", "letter-bigrams")


class Bronte(Experiment):
    """Hirst and Feiguina's experiments on Anne and Charlotte Brontë, or their pilot on Austen and Dickens."""

    name: ClassVar[str] = "bronte"
    question: ClassVar[str] = "Hirst and Feiguina's tables, replicated"

    shuffles: Shuffles = 5

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return True

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return [document for document in documents if _title(document)]

    def check(self, study: Study) -> None:
        found = [_title(document) for document in study.documents]
        if not (set(MAIN) <= set(found) or set(PILOT) <= set(found)):
            missing = min(([title for title in own if title not in found] for own in (MAIN, PILOT)), key=len)
            raise Refusal(
                f"The paper's novels are not all here: add {listed(missing)}, with the title in the file's name."
            )

    def report(self, study: Study) -> Report:
        novels = [
            replace(document, author=NOVELS[title][0], work=title)
            for document in study.documents
            if (title := _title(document))
        ]

        def part(titles: list[str], start: float, end: float) -> Study:
            texts = [novel for title in titles for novel in novels if novel.work == title]
            return Study(texts, study.between(start, end))

        if not set(MAIN) <= {novel.work for novel in novels}:
            return self._pilot(part(PILOT, 0, 0.7), part(PILOT, 0.7, 1))
        options: dict[str, Any] = {"protocol": "k-fold", "top_bigrams": PAPERS_BIGRAMS, "seed": self.seed}
        grid = self._grid(part(MAIN, 0, 0.6), "k-fold")
        held_out = self._grid(part(MAIN + ADDED, 0.6, 0.7), "work-held-out")
        bigrams = TellingBigrams(**options, top=8).report(part(MAIN, 0.7, 0.73))
        curves = LearningCurve(**options).report(part(MAIN, 0.73, 0.88))
        controls = self._controls(part(MAIN, 0.88, 1))
        return Report(
            answer=[
                f"Under the paper's protocol, on blocks of 1,000, 500 and 200 words, label bigrams score "
                f"{_figures(grid, 'label-bigrams')}. The paper's features together score "
                f"{_figures(grid, 'syntactic-and-lexical')}; with more bigrams and label unigrams, "
                f"{_figures(grid, 'all')}."
            ],
            sections=[
                Section(title="The paper's protocol", blocks=_papers_tables(grid)),
                Section(title="Whole novels held out", blocks=_held_out_tables(held_out)),
                Section(title="Table 5", blocks=[*bigrams.sections[0].blocks[:1], _overlap(bigrams)]),
                Section(title="Examples for Table 5", blocks=bigrams.sections[1].blocks, folded=True),
                Section(title="Figures 6 to 8", blocks=curves.sections[0].blocks),
                Section(title="The figures behind them", blocks=curves.sections[1].blocks, folded=True),
                *controls.sections,
            ],
            data=grid.data() | {"held_out": held_out.data()} | bigrams.data | curves.data | controls.data,
            holds="figures",
        )

    def _grid(self, study: Study, protocol: BlockProtocol) -> Grid:
        """The paper's rows with its 150 bigrams, and then all our features at their default sizes."""
        options: dict[str, Any] = {"protocol": protocol, "shuffles": self.shuffles, "seed": self.seed}
        papers = FeatureGrid(rows=(*TABLE_3, *TABLE_6), top_bigrams=PAPERS_BIGRAMS, **options)
        grid = papers.measure(Study(study.documents, study.between(0, 0.7)))
        ours = FeatureGrid(rows=("all",), **options)
        grid.scores.update(ours.measure(Study(study.documents, study.between(0.7, 1))).scores)
        grid.titles["all"] = f"All features, with {ours.top_bigrams} bigrams and label unigrams"
        return grid

    def _controls(self, study: Study) -> Report:
        report = Controls(top_bigrams=PAPERS_BIGRAMS, shuffles=self.shuffles, seed=self.seed).report(study)
        report.sections[0].title = "Section 4.1: variation within novels"
        return report

    def _pilot(self, study: Study, for_controls: Study) -> Report:
        grid = FeatureGrid(
            rows=PILOT_ROWS,
            protocol="k-fold",
            top_bigrams=PAPERS_BIGRAMS,
            shuffles=self.shuffles,
            seed=self.seed,
        ).measure(study)
        controls = self._controls(for_controls)
        note = Paragraph(text="The paper gives no figures for its pilot, only that the method did well.")
        return Report(
            answer=[
                "In the pilot study of Austen against Dickens, on blocks of 1,000, 500 and 200 words, "
                f"label bigrams score {_figures(grid, 'label-bigrams')}."
            ],
            sections=[
                Section(title="The pilot study", blocks=[grid.table("Under the paper's protocol"), note]),
                *controls.sections,
            ],
            data=grid.data() | controls.data,
            holds="figures",
        )


def _title(document: Document) -> str | None:
    for name in (document.work, document.name):
        letters = re.sub("[^a-z]", "", name.lower())
        for title, (_, pattern) in NOVELS.items():
            if re.search(pattern, letters):
                return title
    return None


def _figures(grid: Grid, row: str) -> str:
    return listed([f"{score.accuracy:.1%}" for score in grid.scores[row].values()])


def _papers_tables(grid: Grid) -> list[Block]:
    sizes: list[list[Cell]] = [
        [*ours, paper] for ours, paper in zip(grid.block_counts.items(), TABLE_1, strict=True)
    ]
    return [
        Table(title="Table 1: blocks", columns=["Block size", "Ours", "Paper"], rows=sizes, holds="figures"),
        _beside("Table 3: per cent right", grid, TABLE_3 | {"all": TABLE_3["syntactic-and-lexical"]}),
        grid.intervals("Table 4: intervals for the best", best_only=True),
        _beside("Table 6: reduced feature sets", grid, TABLE_6),
    ]


def _beside(title: str, grid: Grid, published: dict[RowName, list[float]]) -> Table:
    rows: list[list[Cell]] = []
    for name, figures in published.items():
        pairs = zip(grid.scores[name].values(), figures, strict=True)
        rows.append(
            [grid.titles[name], *(f"{100 * ours.accuracy:.1f} ({paper:.1f})" for ours, paper in pairs)]
        )
    columns = ["Features", *map(heading, grid.block_counts)]
    return Table(
        title=title, columns=columns, rows=rows, note="The paper's figures are in brackets.", holds="figures"
    )


def _held_out_tables(grid: Grid) -> list[Block]:
    validation = grid.scores["all"][1000].shuffles[0]
    tested = list(dict.fromkeys(block.document.work for block in validation.tested))
    blocks: list[Block] = [
        grid.table("Each novel held out whole: mean accuracy an author", per_author=True),
        Paragraph(text=f"Held out in turn: {listed(tested)}."),
    ]
    if validation.untested:
        text = f"Charlotte has only Villette here, so she is not tested. Add {listed(ADDED)} to test both."
        blocks.append(Paragraph(text=text, caution=True))
    return blocks


def _overlap(bigrams: Report) -> Paragraph:
    shared = [row["bigram"] for row in bigrams.data["bigrams"] if row["bigram"] in TABLE_5]
    return Paragraph(
        text=f"The paper lists {', '.join(TABLE_5)}. Ours include {', '.join(shared) or 'none of them'}."
    )
