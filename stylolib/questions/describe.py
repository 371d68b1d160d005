"""Corpus statistics and the lexical table (Savoy's Tables 1 and 2)."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.terms import TermOptions
from stylolib.questions.base import Experiment, Study
from stylolib.reports.schema import Cell, Report, Section, Table
from stylolib.text.counts import Counts
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Samples
from stylolib.wording import counted


class Describe(TermOptions, Experiment):
    """The size and vocabulary of the corpus, and each text's counts of the commonest terms."""

    name: ClassVar[str] = "describe"
    question: ClassVar[str] = "What is in this corpus?"

    top: int = Field(10, ge=1, le=500, title="Terms", description="How many terms the lexical table lists.")

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return self.terms().layer == "tagged"

    def report(self, study: Study) -> Report:
        counts = Samples.whole(study.documents).counts(self.terms())
        figures = statistics(study.documents, counts, min_texts=self.min_texts)
        terms = counts.most_frequent(self.top, min_samples=self.min_texts)
        summary = Table(
            title="Corpus statistics",
            columns=["Measure", "Value"],
            rows=[[name, value] for name, value in figures.items()],
            holds="words",
        )
        authors = counted(len(authors_of(study.documents)), "known author")
        return Report(
            answer=[
                f"The corpus has {counted(len(counts), 'text')} by {authors}: "
                f"{figures['Terms']:,} terms, {figures['Distinct terms']:,} of them distinct."
            ],
            sections=[
                Section(title="The corpus", blocks=[summary, lexical_table(study.documents, counts, terms)])
            ],
            data={"statistics": figures, "most_frequent": terms},
            holds="figures",
            data_holds=dict.fromkeys(("statistics", "most_frequent"), "words"),
        )


def statistics(documents: Sequence[Document], counts: Counts, *, min_texts: int) -> dict[str, Cell]:
    ranked, sizes = counts.ranked(), counts.totals
    if not len(ranked):
        raise Refusal("The texts have nothing to count with these options.")
    sums = counts.matrix.sum(axis=0)
    return {
        "Texts": len(documents),
        "Authors": len(authors_of(documents)),
        "Terms": int(sizes.sum()),
        "Most frequent term": f"{counts.terms[ranked[0]]} ({sums[ranked[0]]:,.0f})",
        "Distinct terms": len(ranked),
        "Terms that occur once": int((sums == 1).sum()),
        "Terms that occur twice": int((sums == 2).sum()),
        "Distinct terms left after pruning": len(counts.ranked(min_samples=min_texts)),
        "Mean terms a text": round(float(sizes.mean())),
        "Median terms a text": round(float(np.median(sizes))),
        "Standard deviation": f"{sizes.std(ddof=1):,.1f}" if len(sizes) > 1 else None,
        "Shortest text": f"{sizes.min():,} ({documents[int(sizes.argmin())].title})",
        "Longest text": f"{sizes.max():,} ({documents[int(sizes.argmax())].title})",
        "Mean distinct terms a text": round(counts.matrix.nnz / len(sizes)),
    }


def lexical_table(documents: Sequence[Document], counts: Counts, terms: list[str]) -> Table:
    cells = counts.select(terms).toarray().astype(int).tolist()
    return Table(
        title="The lexical table",
        columns=["Text", *terms],
        rows=[[document.title, *row] for document, row in zip(documents, cells, strict=True)],
        holds="words",
    )
