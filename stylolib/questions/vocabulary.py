"""Each author's specific vocabulary (Savoy, section 4.4 and Table 5)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, zip_longest
from typing import ClassVar, Self

import numpy as np
from pydantic import Field

from stylolib.methods.zscore import Specificity, SpecificityOptions
from stylolib.questions.base import Experiment, Study
from stylolib.reports.schema import Block, Report, Section, Table
from stylolib.text.counts import Floats
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Samples
from stylolib.wording import listed

MOST_TOLD = 5


@dataclass(frozen=True)
class Profiles:
    """Each author's mean Z-score over their texts, for terms in order of frequency."""

    terms: list[str]
    scores: dict[str, Floats]

    @classmethod
    def of(cls, documents: Sequence[Document], options: SpecificityOptions) -> Self:
        samples = Samples.whole(documents)
        specificity = Specificity(options).fit(samples)
        authors = authors_of(documents)
        means = specificity.transform(samples).means((np.array(authors)[:, None] == samples.authors) * 1.0)
        return cls(specificity.terms_, dict(zip(authors, means.full(), strict=True)))

    def beyond(self, author: str, threshold: float, most: int) -> dict[str, float]:
        """The author's over-used terms or, for a negative threshold, the under-used; the strongest first."""
        strength = self.scores[author] * np.sign(threshold)
        order = [n for n in np.argsort(-strength, kind="stable")[:most] if strength[n] > abs(threshold)]
        return {self.terms[n]: float(self.scores[author][n]) for n in order}

    def table(self, authors: Sequence[str], top: int) -> Table:
        return Table(
            title="The commonest terms, and their Z-scores for each author",
            columns=["Term", *authors],
            rows=[
                [term, *(float(self.scores[a][n]) for a in authors)]
                for n, term in enumerate(self.terms[:top])
            ],
            formats=dict.fromkeys(authors, ".2f"),
            holds="words",
        )


class SpecificVocabulary(SpecificityOptions, Experiment):
    """The terms that each author uses far more, or far less, than the corpus as a whole."""

    name: ClassVar[str] = "vocabulary"
    question: ClassVar[str] = "Which words mark each author?"

    top: int = Field(15, ge=1, le=500, title="Terms", description="How many terms each list shows.")
    threshold: float = Field(
        2, gt=0, le=100, title="Threshold", description="The Z-score that makes a term specific."
    )

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        return self.terms().layer == "tagged"

    def check(self, study: Study) -> None:
        study.require_authors()

    def report(self, study: Study) -> Report:
        profiles = Profiles.of(study.known, self)
        specific = {
            author: {
                "over": profiles.beyond(author, self.threshold, self.top),
                "under": profiles.beyond(author, -self.threshold, self.top),
            }
            for author in profiles.scores
        }
        lists: list[Block] = [_lists(author, **own) for author, own in specific.items()]
        fragments = self._fragments(study, list({term for own in specific.values() for term in own["over"]}))
        sentences = [
            _sentence(author, [term for term in own["over"] if term not in fragments] or list(own["over"]))
            for author, own in specific.items()
        ]
        return Report(
            answer=[*sentences[:MOST_TOLD], "Names and topics count here as much as habits of style do."],
            sections=[
                Section(title="The commonest terms", blocks=[profiles.table(list(specific), self.top)]),
                Section(title="Specific vocabulary", blocks=lists),
            ],
            data={"specific": specific},
            holds="words",
        )

    def _fragments(self, study: Study, terms: list[str]) -> set[str]:
        """Those that mostly come of splitting a word at an apostrophe or hyphen, such as the t of don't."""
        if self.unit not in ("form", "lemma") or self.contractions != "split" or not terms:
            return set()
        split, whole = (
            Samples.whole(study.known).counts(extractor).select(terms).sum(axis=0)
            for extractor in (self.terms(), replace(self.terms(), contractions="keep", hyphens=True))
        )
        return set(compress(terms, 2 * whole < split))


def _sentence(author: str, terms: list[str]) -> str:
    if not terms:
        return f"{author} over-uses no term."
    return f"{author} most over-uses {listed([f'“{term}”' for term in terms[:MOST_TOLD]])}."


def _lists(author: str, over: dict[str, float], under: dict[str, float]) -> Table:
    pairs = zip_longest(over.items(), under.items(), fillvalue=(None, None))
    return Table(
        title=author,
        columns=["Over-used", "Z", "Under-used", "Z"],
        rows=[[*more, *less] for more, less in pairs],
        formats={"Z": ".2f"},
        holds="words",
    )
