"""Why a text got its answer: the words that weigh most, and whom each passage points to."""

from dataclasses import dataclass

import numpy as np

from stylolib.methods.auto.blocks import BLOCK_WORDS, Blocks, columns_of, cut
from stylolib.methods.auto.calibration import Standard
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.model import Model, levelled
from stylolib.methods.auto.views import APOSTROPHE, NAME, NUMBER, VIEWS, Stream, word_pairs, words
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Section, Shading, Stretch, Table
from stylolib.text.counts import Floats
from stylolib.text.samples import Sample, Samples

MOST_TEXTS = 40
MOST_TEXTS_UNFOLDED = 3
MOST_STRETCHES = 200
TERMS_FOR, TERMS_AGAINST = 10, 5
READABLE_VIEWS = [VIEWS.index(words), VIEWS.index(word_pairs)]
MASKS = {NAME: "[name]", NUMBER: "[number]"}
SEARCH_SIGNS = {"*", "|"}


@dataclass(frozen=True)
class Pull:
    """What one term adds to the best candidate's lead, by being used more or less than in the known texts."""

    view: int
    term: int
    amount: float
    more: bool


@dataclass(frozen=True)
class Evidence:
    """`standard` is that of one block, or None without calibration."""

    known: Known
    model: Model
    authors: list[str]
    standard: Standard | None

    def sections(self, questioned: Samples) -> list[Section]:
        texts = np.unique(questioned.texts)
        folded = len(texts) > MOST_TEXTS_UNFOLDED
        sections = [
            self._section(questioned.take(questioned.texts == text), folded) for text in texts[:MOST_TEXTS]
        ]
        if not self.known.scope.punctuation:
            note = "Some known texts have lost their punctuation, so it was ignored in every text."
            sections.insert(
                0, Section(title="What was left out", blocks=[Paragraph(text=note, caution=True)])
            )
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
        blocks = Blocks.count(pieces, self.known.scope)
        scores = self.model.scores(blocks)
        parts: list[Block] = [self._terms(pieces, blocks, scores), self._shading(pieces, scores)]
        return Section(title=f"Evidence for {pieces[0].document.title}", blocks=parts, folded=folded)

    def _terms(self, pieces: list[Sample], blocks: Blocks, scores: Floats) -> Table:
        means = np.average(scores, axis=0, weights=blocks.sizes)
        best, second = np.argsort(-means, kind="stable")[:2].tolist()
        pulls = sorted(self._pulls(blocks, best, second), key=lambda pull: -pull.amount)
        rows: list[list[Cell]] = []
        for pull in [p for p in pulls[:TERMS_FOR] if p.amount > 0] + [
            p for p in pulls[::-1][:TERMS_AGAINST] if p.amount < 0
        ]:
            here = self._link(pull, pieces, blocks)
            if link := here or self._link(pull, self.known.samples, self.known.blocks):
                use = "more" if pull.more else "less" if here else "never"
                rows.append([link, use, self.authors[best if pull.amount > 0 else second], abs(pull.amount)])
        return Table(
            title=f"{self.authors[best]} or {self.authors[second]}: the words that weigh most",
            columns=["Word or pair", "Used here", "Points to", "Weight"],
            rows=rows,
            formats={"Weight": ".3f"},
            note="More or less than in the known texts. A word that this text never uses links to a known text "
            f"that does. A weight is what the word adds to, or takes from, {self.authors[best]}'s lead of "
            f"{means[best] - means[second]:.3f}. The rest comes from thousands of lighter features, spelling "
            "among them.",
            holds="quotations",
        )

    def _pulls(self, blocks: Blocks, best: int, second: int) -> list[Pull]:
        pulls = []
        for view in self.model.regressions.keys() & READABLE_VIEWS:
            regression = self.model.regressions[view]
            values = blocks.sizes @ blocks.tables[view].with_terms(regression.terms) / blocks.sizes.sum()
            excess = values - regression.means
            pair = [best, second]
            weights = levelled(regression.weights[:, pair], self.model.overlap[np.ix_(pair, pair)])
            amounts = excess * (weights[:, 0] - weights[:, 1]) / len(self.model.regressions)
            order = np.argsort(-amounts, kind="stable")
            for column in np.union1d(order[:TERMS_FOR], order[-TERMS_AGAINST:]):
                pulls.append(
                    Pull(view, int(regression.terms[column]), float(amounts[column]), excess[column] > 0)
                )
        return pulls

    def _link(self, pull: Pull, pieces: list[Sample], blocks: Blocks) -> Link | None:
        """The term as it stands in the block that uses it most, if any does."""
        table = blocks.tables[pull.view]
        cells = np.flatnonzero(table.values.indices == columns_of(np.array([pull.term]), table.terms)[0])
        if not len(cells):
            return None
        piece = pieces[
            np.searchsorted(table.values.indptr, cells[table.values.data[cells].argmax()], "right") - 1
        ]
        stream = Stream(piece, self.known.scope)
        (runs,) = VIEWS[pull.view](stream)
        found = np.flatnonzero(runs.hashes == pull.term)
        return _spelt(piece, stream, runs.firsts[found[0]], runs.lasts[found[0]]) if len(found) else None

    def _shading(self, pieces: list[Sample], scores: Floats) -> Shading:
        stretches = []
        for rows in np.array_split(np.arange(len(pieces)), min(len(pieces), MOST_STRETCHES)):
            means = scores[rows].mean(axis=0)
            if self.standard:
                strength = self.standard.probabilities(means).max()
            else:
                strength = np.diff(np.sort(means)[-2:])[0] / max(np.ptp(scores), 1e-12)
            start, end = pieces[rows[0]].start, pieces[rows[-1]].end
            stretches.append(
                Stretch(start=start, end=end, label=self.authors[means.argmax()], strength=strength)
            )
        size = BLOCK_WORDS * round(len(pieces) / len(stretches))
        note = f"Passages of about {size:,} words; a paler one is a closer call. They err more often than the whole."
        return Shading(
            title="Whom each passage points to",
            document=pieces[0].document.id,
            stretches=stretches,
            note=note,
        )


def _spelt(piece: Sample, stream: Stream, first: int, last: int) -> Link:
    """A link to every occurrence, or to this one if no search would find the term."""
    document, start, end = piece.document, int(stream.starts[first]), int(stream.ends[last])
    forms = stream.words.values(first, last + 1)
    if not SEARCH_SIGNS.union(MASKS).isdisjoint(forms):
        text = " ".join(MASKS.get(form, form) for form in forms).replace(APOSTROPHE, "'")
        return Link(text=text, document=document.id, start=start, end=end)
    # A search finds whole words, and a term may be part of one: the "l" of "l'homme".
    tokens = document.words
    around = np.searchsorted(tokens.starts, [start, end - 1], "right") - 1
    term = " ".join(document.text[start:end].lower().split())
    phrase = " ".join(document.text[tokens.starts[around[0]] : tokens.ends[around[1]]].lower().split())
    return Link(
        text=term if term == phrase else f"{term} (as in {phrase})", document=document.id, search=phrase
    )
