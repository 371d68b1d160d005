"""Whether the classic methods agree with the answer."""

import numpy as np

from stylolib.errors import Refusal
from stylolib.methods.base import Method
from stylolib.methods.delta import Delta
from stylolib.methods.zscore import ZScore
from stylolib.reports.schema import Block, Cell, Link, Section, Table
from stylolib.text.documents import Document
from stylolib.text.samples import Sample, Samples

# The Z-score holds a dense row for every text, so a large corpus is sampled, and questioned texts go in batches.
MOST_TEXTS = 600


def second_opinions(known: Samples, questioned: Samples, best: list[str], *, levelled: bool) -> Section:
    """`best` is the answer for each questioned text."""
    documents = _sampled(known).documents
    # Savoy keeps the terms found in 3 of some 60 texts; the same share bounds the vocabulary of more.
    z_score = ZScore(min_texts=max(3, len(documents) // 20))
    methods: dict[str, Method] = {"Delta": Delta(), "Z-score": z_score}
    texts = questioned.documents
    opinions = {name: _opinions(method, documents, texts) for name, method in methods.items()}
    rows: list[list[Cell]] = []
    for text, answer in zip(texts, best, strict=True):
        others = [opinion.get(text) for opinion in opinions.values()]
        agreeing = f"{others.count(answer)} of {len(others) - others.count(None)}"
        rows.append([Link.to(Sample.whole(text)), answer, *others, agreeing])
    note = (
        "These methods err more often, and each always names somebody. They do not count towards the verdict."
    )
    if levelled:
        note += " They read the texts as printed, so a difference between editions can mislead them."
    blocks: list[Block] = [
        Table(
            title="Each method's best candidate",
            columns=["Text", "Auto", *methods, "Agree"],
            rows=rows,
            note=note,
            holds="figures",
        )
    ]
    return Section(title="Do other methods agree?", blocks=blocks, folded=True)


def _opinions(method: Method, known: list[Document], texts: list[Document]) -> dict[Document, str]:
    samples = method.cut(known)
    try:
        estimator = method.estimator().fit(samples, samples.authors)
    except Refusal:
        return {}
    opinions: dict[Document, str] = {}
    for start in range(0, len(texts), MOST_TEXTS):
        batch = texts[start : start + MOST_TEXTS]
        opinions |= dict(
            zip(batch, (answer.author for answer in estimator.answers(method.cut(batch))), strict=True)
        )
    return opinions


def _sampled(known: Samples) -> Samples:
    if len(known) <= MOST_TEXTS:
        return known
    rows = [np.flatnonzero(known.authors == author) for author in np.unique(known.authors)]
    quota = max(MOST_TEXTS // len(rows), 1)
    return known.take(np.concatenate([own[:: -(-len(own) // quota)] for own in rows]))
