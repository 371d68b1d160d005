"""Why a text got its answer: the words that weigh most, and whom each passage points to."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from stylolib.features.hashed import columns_of
from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, cut
from stylolib.methods.auto.calibration import Thresholds
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.measures import Measures
from stylolib.methods.auto.model import Model, levelled
from stylolib.methods.auto.streams import APOSTROPHE, NAME, NUMBER, Stream
from stylolib.methods.auto.views import LINES, WORDS_VIEW, words
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Section, Shading, Stretch, Table
from stylolib.text.samples import Sample, Samples

MOST_TEXTS = 40
MOST_TEXTS_UNFOLDED = 3
MOST_STRETCHES = 200
TERMS_FOR, TERMS_AGAINST = 10, 5
MASKS = {NAME: "[name]", NUMBER: "[number]"}


@dataclass(frozen=True)
class Evidence:
    """`thresholds` are those of one block, or None without calibration."""

    known: Known
    model: Model
    authors: list[str]
    thresholds: Thresholds | None

    def sections(self, questioned: Samples) -> list[Section]:
        texts = np.unique(questioned.texts)
        folded = len(texts) > MOST_TEXTS_UNFOLDED
        sections = [
            self._section(questioned.take(questioned.texts == text), folded) for text in texts[:MOST_TEXTS]
        ]
        if len(texts) > MOST_TEXTS:
            note = (
                f"The evidence is shown for the first {MOST_TEXTS} texts. To see another's, run it alone: "
                "its answer will be the same."
            )
            sections.append(
                Section(title="Evidence for the other texts", blocks=[Paragraph(text=note)], folded=True)
            )
        return sections

    def _section(self, text: Samples, folded: bool) -> Section:
        pieces, _ = cut(text)
        blocks = Blocks.count(pieces, self.known.preparation)
        measures = self.model.measure(blocks)
        parts: list[Block] = [self._shading(pieces, measures)]
        if WORDS_VIEW in self.model.regressions:
            parts.insert(0, self._terms(pieces, blocks, measures.by_group(np.zeros(len(pieces)))))
        return Section(title=f"Evidence for {pieces[0].document.title}", blocks=parts, folded=folded)

    def _terms(self, pieces: list[Sample], blocks: Blocks, whole: Measures) -> Table:
        best, second = np.argsort(-whole.scores[0], kind="stable")[:2].tolist()
        regression = self.model.regressions[WORDS_VIEW]
        lead = np.subtract(*whole.lines[0, LINES.index("vocabulary"), [best, second]])
        values = blocks.sizes @ blocks.views[WORDS_VIEW].with_terms(regression.terms) / blocks.sizes.sum()
        excess, weights = values - regression.means, levelled(regression.weights, regression.overlap)
        amounts = excess * (weights[:, best] - weights[:, second])
        order = np.argsort(-amounts, kind="stable")
        strongest = [n for n in order[:TERMS_FOR] if amounts[n] > 0]
        strongest += [n for n in order[::-1][:TERMS_AGAINST] if amounts[n] < 0]
        rows: list[list[Cell]] = []
        for column in strongest:
            term, amount = int(regression.terms[column]), float(amounts[column])
            here = self._link(term, pieces, blocks)
            if link := here or self._link(term, self.known.samples, self.known.blocks):
                use = "more" if excess[column] > 0 else "less" if here else "never"
                rows.append([link, use, self.authors[best if amount > 0 else second], abs(amount)])
        return Table(
            title=f"{self.authors[best]} or {self.authors[second]}: the words that weigh most",
            holds="quotations",
            columns=["Word", "Used here", "Points to", "Weight"],
            rows=rows,
            formats={"Weight": ".3f"},
            note="More or less than in the known texts. A word that this text never uses links to a known text "
            f"that does. A weight is what the word adds to, or takes from, {self.authors[best]}'s lead in "
            f"vocabulary, which is {lead:.3f}. The rest comes from thousands of lighter words.",
        )

    def _link(self, term: int, pieces: list[Sample], blocks: Blocks) -> Link | None:
        """The word as it stands in the block that uses it most, if any does."""
        counts = blocks.views[WORDS_VIEW]
        cells = np.flatnonzero(counts.values.indices == columns_of(np.array([term]), counts.terms)[0])
        if not len(cells):
            return None
        piece = pieces[
            np.searchsorted(counts.values.indptr, cells[counts.values.data[cells].argmax()], "right") - 1
        ]
        stream = Stream(piece, self.known.preparation)
        (runs,) = words(stream)
        found = runs.firsts[runs.hashes == term]
        return _spelt(piece, stream, found[0]) if len(found) else None

    def _shading(self, pieces: list[Sample], measures: Measures) -> Shading:
        groups = np.arange(len(pieces)) * min(len(pieces), MOST_STRETCHES) // len(pieces)
        scores = measures.by_group(groups).scores
        if self.thresholds:
            strengths = self.thresholds.probabilities(self.thresholds.inverse_temperature * scores).max(
                axis=1
            )
        else:
            strengths = np.diff(np.sort(scores)[:, -2:]).ravel() / max(np.ptp(scores), 1e-12)
        edges = np.searchsorted(groups, np.arange(len(scores) + 1))
        stretches = [
            Stretch(
                start=pieces[first].start,
                end=pieces[stop - 1].end,
                label=self.authors[best],
                strength=strength,
            )
            for (first, stop), best, strength in zip(
                pairwise(edges), scores.argmax(axis=1), strengths, strict=True
            )
        ]
        size = BLOCK_WORDS * round(len(pieces) / len(stretches))
        note = f"Passages of about {size:,} words; a paler one is a closer call. They err more often than the whole."
        return Shading(
            title="Whom each passage points to",
            document=pieces[0].document.id,
            stretches=stretches,
            note=note,
        )


def _spelt(piece: Sample, stream: Stream, token: int) -> Link:
    """A link to every occurrence, or to this one if no search would find the term."""
    document, start, end = piece.document, int(stream.starts[token]), int(stream.ends[token])
    (form,) = stream.words.values(token, token + 1)
    if form in MASKS:
        return Link(text=MASKS[form], document=document.id, start=start, end=end)
    # A search finds whole words as printed, and a term may be part of one, or its levelled spelling.
    term, word = form.replace(APOSTROPHE, "'"), document.text[start:end].lower()
    text = word if term == word.casefold() else f"{term} (as in {word})"
    return Link(text=text, document=document.id, search=word)
