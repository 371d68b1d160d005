"""What a run would find in one language's texts, read a batch at a time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any, cast

import numpy as np
from scipy import sparse

from corpora.batching import batches
from corpora.binary_rows import raw_rows
from corpora.editions.surveys import Labels, TextRemoved
from corpora.models import Annotation
from corpora.search.phrases import MOST_TERMS, Phrase, term_of
from projects.jobs.runner import UnitContext
from stylolib.editions.levelling import LEAST_SHARE_LEFT
from stylolib.editions.marks import have_lost_punctuation
from stylolib.editions.survey import Survey, parts
from stylolib.editions.usage import Usage
from stylolib.errors import Refusal
from stylolib.text.counts import Counts
from stylolib.text.documents import Document, Layer, Store
from stylolib.text.tokens import Tokens

MOST_NAMED = 20
# What stands between the words in a convention's examples.
_BETWEEN_EXAMPLES = re.compile("(^such as |, | for | and )")


class _Reading:
    """A store of words that holds one batch of texts at a time. `stripped` are those without punctuation."""

    def __init__(self, context: UnitContext) -> None:
        self.context = context
        self.documents: list[Document] = []
        self.stripped: list[str] = []
        self._layers: dict[int, Tokens] = {}

    def tokens(self, document: Document, layer: Layer) -> Tokens:
        return self._layers[document.id]

    def summed(self, texts: Sequence[Labels]) -> Counts:
        """One row for all these texts together."""
        counts = Counts.joined(map(self._counts, batches(texts, lambda text: text.characters)))
        return _one_row(counts)

    def _counts(self, texts: Sequence[Labels]) -> Counts:

        self.context.heartbeat()
        layers = Annotation.objects.filter(layer="words", version__in=[text.version for text in texts])
        self._layers = {layer.version_id: layer.tokens() for layer in raw_rows(layers.defer("fingerprint"))}
        if len(self._layers) < len(texts):
            raise TextRemoved
        for language, author, name, pk, words, characters in texts:
            document = Document(pk, name, author, name, language, characters, words, False, cast(Store, self))
            self.documents.append(document)
            self.stripped += [name] * have_lost_punctuation([document])
        forms = (tokens["form"] for tokens in self._layers.values())
        return _one_row(Counts.joined(Counts.of_stream(own, [slice(None)]) for own in forms))


def _one_row(counts: Counts) -> Counts:
    row = sparse.csr_array(counts.matrix.sum(axis=0)[np.newaxis])
    return Counts(counts.vocabulary, row, counts.totals.sum(keepdims=True))


def surveyed(texts: list[Labels], context: UnitContext) -> dict[str, Any]:
    """The findings on texts of one language, which come in order of their authors."""

    reading = _Reading(context)
    by_author = {author: list(own) for author, own in groupby(texts, lambda text: text.author)}
    authors = [author for author in by_author if author is not None]
    counts = Counts.joined(map(reading.summed, by_author.values()))
    found = {
        "language": texts[0].language,
        "is_compared": len(authors) > 1,
        "stripped": reading.stripped[:MOST_NAMED],
        "stripped_count": len(reading.stripped),
        "ignores_punctuation": have_lost_punctuation([text for text in reading.documents if text.author]),
    }
    if len(authors) < 2:
        return found
    usage = Usage.of_counts(authors, counts[np.flatnonzero([author is not None for author in by_author])])
    survey = Survey.of(usage)
    conventions = survey.conventions()
    searches = _searches(usage.terms) if conventions else {}
    marks = {f"next to no “{missing.mark}”": missing.mark for missing in survey.missing_marks}
    return found | {
        "summary": survey.summary(),
        "too_little_left": survey.spelling.is_pervasive and survey.spelling.share_left < LEAST_SHARE_LEFT,
        "conventions": [
            {
                "authors": named,
                "description": description,
                "examples": [(examples, marks[description])]
                if description in marks
                else [
                    (piece, _search(searches.get(piece, ()))) for piece in _BETWEEN_EXAMPLES.split(examples)
                ],
            }
            for named, description, examples in conventions
        ],
    }


def _searches(forms: Sequence[str]) -> dict[str, list[str]]:
    """For each word as the survey spells it, the forms that are this word alone: “straße” for “strasse”."""

    found = defaultdict(list)
    for form in forms:
        if len(own := parts(form)) == 1:
            found[own[0]].append(term_of(form))
    return found


def _search(forms: Sequence[str]) -> str:
    """What to type to find these forms. Empty if no search does."""
    typed = "|".join(sorted(set(forms))[:MOST_TERMS])
    try:
        phrase = Phrase.parse(typed)
    except Refusal:
        return ""
    return typed if len(phrase) == 1 and phrase.slots[0].terms & set(forms) else ""
